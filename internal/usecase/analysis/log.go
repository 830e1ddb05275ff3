package analysis

import (
	"context"
	"errors"
	"fmt"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/workspace"
)

// A Log is a logged session.
type Log struct {
	store.Session
	Info store.Info
}

var errNoLog = errors.New("there is no log")

// FindLog finds the session that a tool's argument names. Its errors are worded for the agent.
func FindLog(ws workspace.Workspace, sessionID string) (Log, error) {
	id, err := store.ParseID(sessionID)
	if err != nil {
		return Log{}, fmt.Errorf("session: %w", err)
	}
	files := ws.Store.Session(id)
	info, err := files.Info()
	switch {
	case err != nil && !errors.Is(err, store.ErrDamaged): // its steps can be read without
		return Log{}, err
	case info.Swept > 0:
		return Log{}, fmt.Errorf("there is no log of session %q any more: it was older than retention_days", id)
	case !files.HasLog():
		return Log{}, fmt.Errorf("%w of session %q: use a whole id from get_batch_snapshot", errNoLog, id)
	}
	return Log{Session: files, Info: info}, nil
}

// transcribed is [store.Session.StepsFrom] for a session's steps as an import would number them. It writes nothing.
func transcribed(ctx context.Context, ws workspace.Workspace, id store.ID, first, most int) (steps []session.Step, total int, err error) {
	for _, scope := range [...]history.Scope{{Root: ws.Root}, {Root: ws.Root, All: true}} {
		listing, err := ws.History().List(scope)
		if err == nil {
			err = listing.Read(ctx, []store.ID{id}, func(s history.Session) error {
				for _, step := range s.Steps {
					if step.N >= first && len(steps) < most {
						steps = append(steps, step)
					}
				}
				total = s.End
				return nil
			})
		}
		if err != nil || total > 0 {
			return steps, total, err
		}
	}
	return nil, 0, nil
}

// SignalFinder returns a function that finds the friction in each part of one session's work.
// It reads the session's instructions once, for the first part that has work.
func SignalFinder(ws workspace.Workspace, info store.Info) func(work []session.Step) []friction.Signal {
	var instructions []friction.Instruction
	wereRead := false
	return func(work []session.Step) []friction.Signal {
		if !wereRead && len(work) > 0 {
			instructions, wereRead = ws.History().Instructions(history.VisitOf(ws.Root, info), work), true
		}
		return friction.Find(work, instructions).Signals
	}
}
