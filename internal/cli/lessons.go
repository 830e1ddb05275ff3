package cli

import (
	"context"

	"github.com/spf13/pflag"

	"retro/internal/host"
	"retro/internal/screen"
	"retro/internal/usecase/lessons"
)

func (a App) lessons(flags *pflag.FlagSet) func(context.Context) error {
	project := flags.String("project", "", "those of the project around `DIR` (default: here)")
	asJSON := flags.Bool("json", false, "print them as JSON")
	return func(context.Context) error {
		verb, id := flags.Arg(0), flags.Arg(1)
		if flags.NArg() > 0 && (flags.NArg() != 2 || verb != "show" && verb != "off") {
			return usageError("lessons takes no arguments, or show ID, or off ID. To approve one, type " + host.Invocation(a.hostInUse(), "retro") + " in a session")
		}
		ws, err := a.workspace(*project)
		if err != nil {
			return err
		}
		switch verb {
		case "show":
			shown, err := lessons.Show(ws, id)
			return present(a, *asJSON, shown, err, (*screen.Page).Lesson)
		case "off":
			was, err := lessons.SwitchOff(ws, id)
			if err == nil && *asJSON {
				was, err = lessons.Show(ws, id)
			}
			return present(a, *asJSON, was, err, (*screen.Page).SwitchedOff)
		}
		all, err := lessons.All(ws)
		return present(a, *asJSON, all, err, (*screen.Page).Lessons)
	}
}

// hostInUse returns the first host that has retro, or nil. A terminal says no more of which one the person means.
func (a App) hostInUse() host.Host {
	for _, h := range a.Hosts {
		if installer, ok := h.(host.Installer); ok && installer.IsInstalled() {
			return h
		}
	}
	return nil
}

// present prints a result, unless it came with an error.
func present[T any](a App, asJSON bool, result T, err error, show func(*screen.Page, T)) error {
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(result)
	}
	page := a.page(a.Stdout)
	page.Host = a.hostInUse()
	show(page, result)
	return page.Err
}
