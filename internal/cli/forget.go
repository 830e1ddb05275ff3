package cli

import (
	"context"

	"github.com/spf13/pflag"

	"retro/internal/english"
	"retro/internal/screen"
	"retro/internal/usecase/forget"
)

func (a App) forget(flags *pflag.FlagSet) func(context.Context) error {
	dir := flags.String("project", "", "erase the whole project whose root is `DIR`, which may be gone")
	return func(ctx context.Context) error {
		id := flags.Arg(0)
		if (id == "") == (*dir == "") {
			return usageError("forget takes either a session's id or --project DIR")
		}
		ws, err := a.workspace("")
		if err != nil {
			return err
		}
		var erased forget.Erased
		if id != "" {
			erased, err = forget.Session(ctx, ws, id)
		} else {
			erased, err = forget.Project(ctx, ws, *dir)
		}
		if err != nil {
			return err
		}
		page := a.page(a.Stdout)
		switch {
		case len(erased.Proposals) > 0:
			page.Text(screen.Plain, "Erased session %s, which retro will not record or import again. "+
				"These proposals for memory stay, since they do not say which session made them. Delete any that are its:", id)
			for _, path := range erased.Proposals {
				page.Hang(screen.Plain, "  ", path)
			}
		case id != "":
			page.Text(screen.Plain, "Retro keeps nothing of session %s, and will not record or import it again.", id)
		default:
			page.Text(screen.Plain, "Erased the project %s, with %s. New sessions there are recorded, unless its retro.config.json has \"enabled\": false.",
				erased.Root, english.Count(erased.Sessions, "session"))
		}
		a.printUntouched(page, erased)
		return page.Err
	}
}

func (a App) printUntouched(page *screen.Page, erased forget.Erased) {
	page.Blank()
	page.Text(screen.Plain, "Not touched: your agents' transcripts and memories, and the lessons in .retro/.")
	if erased.HasJournal {
		page.Text(screen.Plain, "The journal of approved changes to memory keeps their text, so that they can be undone.")
	}
	if erased.SharedMemory != "" {
		page.Text(screen.Plain, "Other proposals and the journal for %s stay, since another project uses that memory folder.", erased.SharedMemory)
	}
	for _, root := range erased.Earlier {
		page.Text(screen.Plain, "Another folder had this path before, and its sessions stay. To erase them too, give --project %q.", root)
	}
	if len(erased.Citing) > 0 {
		page.Text(screen.Plain, "These lesson files still cite what was erased, and may quote it:")
	}
	for _, path := range erased.Citing {
		page.Hang(screen.Plain, "  ", path)
	}
}
