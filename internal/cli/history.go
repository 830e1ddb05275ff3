package cli

import (
	"context"

	"github.com/spf13/pflag"

	"retro/internal/history"
	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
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

// leftOut gives the commands for what a scope leaves out the same --project as this one had.
func (f scopeFlags) leftOut(scope history.Scope, all []history.LeftOut) []history.LeftOut {
	if f.project != "" {
		for i := range all {
			all[i] = all[i].From(scope.Root)
		}
	}
	return all
}

func (a App) open(f scopeFlags) (workspace.Workspace, history.Scope, error) {
	if f.all && (f.project != "" || f.transcripts != "") {
		return workspace.Workspace{}, history.Scope{}, usageError("--all cannot be combined with --project or --transcripts")
	}
	// Reading makes much garbage and keeps little, so collecting less often is cheap in memory.
	paceCollector(400)
	ws, err := a.workspace(f.project)
	if err != nil {
		return workspace.Workspace{}, history.Scope{}, err
	}
	return ws, history.Scope{Root: ws.Root, All: f.all, Transcripts: f.transcripts}, nil
}

func (a App) scan(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	asJSON := flags.Bool("json", false, "print every finding as JSON")
	return func(ctx context.Context) error {
		ws, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(ws.History())
		found, err := h.Scan(ctx, scope, nil)
		clearProgress()
		if err != nil {
			return err
		}
		found.LeftOut = where.leftOut(scope, found.LeftOut)
		a.page(a.Stderr).Skipped(found.Coverage)
		if *asJSON {
			return a.printJSON(found)
		}
		page := a.page(a.Stdout)
		if found.Sessions == 0 {
			page.NoHistory(scope, found.Coverage)
			page.LeftOut(found.LeftOut)
			return page.Err
		}
		page.Findings(found)
		page.LeftOut(found.LeftOut)
		found.Findings = lessons.WithoutSettled(ws, found.Findings)
		page.Next(found.Lead(), found.Invocations)
		return page.Err
	}
}

func (a App) importHistory(flags *pflag.FlagSet) func(context.Context) error {
	var where scopeFlags
	where.declare(flags)
	asJSON := flags.Bool("json", false, "print the counts as JSON")
	return func(ctx context.Context) error {
		ws, scope, err := a.open(where)
		if err != nil {
			return err
		}
		h, clearProgress := a.withProgress(ws.History())
		done, err := h.Import(ctx, scope, a.Now())
		clearProgress()
		if err == nil && done.Sessions > 0 {
			err = ws.Register()
		}
		if err != nil {
			return err
		}
		done.LeftOut = where.leftOut(scope, done.LeftOut)
		a.page(a.Stderr).Skipped(done.Coverage)
		if *asJSON {
			return a.printJSON(done)
		}
		page := a.page(a.Stdout)
		if done.Sessions+done.Unchanged+done.Captured+done.Swept+done.Disabled == 0 {
			page.NoHistory(scope, done.Coverage)
		} else {
			page.Imported(done)
		}
		page.LeftOut(done.LeftOut)
		return page.Err
	}
}
