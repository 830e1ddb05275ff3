package cli

import (
	"context"
	"runtime/debug"

	"github.com/spf13/pflag"

	"retro/internal/history"
	"retro/internal/retro"
	"retro/internal/screen"
)

// scopeFlags are the flags of the commands that read history.
type scopeFlags struct {
	project, transcripts string
	all                  bool
}

func (f *scopeFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.project, "project", "", "the project around `DIR`, which may be gone (default: here)")
	flags.BoolVar(&f.all, "all", false, "every project")
	flags.StringVar(&f.transcripts, "transcripts", "", "read the transcripts under `DIR`, all as this project's")
}

func (a App) open(f scopeFlags) (*retro.Service, history.Scope, error) {
	if f.all && (f.project != "" || f.transcripts != "") {
		return nil, history.Scope{}, usageError("--all cannot be combined with --project or --transcripts")
	}
	// Reading makes much garbage and keeps little, so collecting less often is cheap in memory.
	debug.SetGCPercent(200)
	svc, err := a.service(f.project)
	if err != nil {
		return nil, history.Scope{}, err
	}
	return svc, history.Scope{Root: svc.Root(), All: f.all, Transcripts: f.transcripts}, nil
}

func (a App) scan(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	asJSON := flags.Bool("json", false, "print every recurring failure as JSON")
	return func(ctx context.Context) error {
		svc, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(svc.History())
		found, err := h.Scan(ctx, scope, nil)
		if clearProgress(); err != nil {
			return err
		}
		a.page(a.Stderr).Skipped(found.Survey)
		if *asJSON {
			return a.printJSON(found)
		}
		page := a.page(a.Stdout)
		if found.Sessions == 0 {
			page.NoHistory(scope, found.Survey)
			return page.Err
		}
		if page.Findings(found); len(found.Recurring) > 0 && !found.Recurring[0].Noise {
			page.Text(screen.Plain, "To fix these, type /retro in Claude Code.")
		}
		return page.Err
	}
}

func (a App) importHistory(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	asJSON := flags.Bool("json", false, "print the counts as JSON")
	return func(ctx context.Context) error {
		svc, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(svc.History())
		done, err := h.Import(ctx, scope, a.Now())
		if clearProgress(); err != nil {
			return err
		}
		a.page(a.Stderr).Skipped(done.Survey)
		if *asJSON {
			return a.printJSON(done)
		}
		page := a.page(a.Stdout)
		if done.Sessions+done.Unchanged+done.Captured+done.Swept+done.Disabled == 0 {
			page.NoHistory(scope, done.Survey)
		} else {
			page.Imported(done)
		}
		return page.Err
	}
}
