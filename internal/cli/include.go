package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/pflag"

	"retro/internal/project"
	"retro/internal/screen"
	"retro/internal/workspace"
)

func (a App) include(flags *pflag.FlagSet) func(context.Context) error {
	dir := flags.String("project", "", "the project around `DIR` (default: here)")
	undo := flags.Bool("undo", false, "count the other project's sessions apart again")
	return func(context.Context) error {
		ws, err := a.workspace(*dir)
		if err != nil {
			return err
		}
		other, err := otherProject(ws, flags.Arg(0))
		if err != nil {
			return err
		}
		if err := ws.Register(); err != nil {
			return err
		}
		if err := ws.Places().Share(ws.Root, other, !*undo); err != nil {
			return err
		}
		page := a.page(a.Stdout)
		if *undo {
			page.Text(screen.Plain, "The sessions of %s count on their own.", other)
		} else {
			page.Text(screen.Plain, "The sessions of %s and %s count together. Each keeps its own approvals.", ws.Root, other)
		}
		return page.Err
	}
}

// otherProject returns the root of the project that an argument names. That is
// tried as it stands first, since it may be a path of another system.
func otherProject(ws workspace.Workspace, given string) (string, error) {
	abs, err := filepath.Abs(given)
	if err != nil {
		return "", err
	}
	found, err := ws.Places().Find(project.Around(abs))
	if err != nil {
		return "", err
	}
	for _, root := range [...]string{given, found.Root} {
		if root != "" && root != ws.Root && ws.History().Knows(root) {
			return root, nil
		}
	}
	if found.Root == ws.Root {
		return "", fmt.Errorf("%s is this project already", given)
	}
	return "", fmt.Errorf("there are no sessions of %s: give a path as scan shows it", given)
}
