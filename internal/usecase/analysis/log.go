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

// A Log is a logged session, as it was read.
type Log struct {
	ID    store.ID
	Info  store.Info
	Steps []session.Step // lean: see [session.ParseLean]
}

var errNoLog = errors.New("there is no log")

// OpenLog reads the session that a tool's argument names. Its errors are worded for the agent.
func OpenLog(ws workspace.Workspace, sessionID string) (Log, error) {
	log, err := findLog(ws, sessionID)
	if err == nil {
		log.Steps, err = ws.Store.Session(log.ID).LeanSteps()
	}
	return log, err
}

// findLog is OpenLog without the steps.
func findLog(ws workspace.Workspace, sessionID string) (Log, error) {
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
	return Log{ID: id, Info: info}, nil
}

// transcribed returns a session's steps as an import would number them, or none. It writes nothing.
func transcribed(ctx context.Context, ws workspace.Workspace, id store.ID) (steps []session.Step, err error) {
	for _, scope := range [...]history.Scope{{Root: ws.Root}, {Root: ws.Root, All: true}} {
		listing, err := ws.History().List(scope)
		if err == nil {
			err = listing.Read(ctx, []store.ID{id}, func(s history.Session) error {
				steps = s.Steps
				return nil
			})
		}
		if err != nil || steps != nil {
			return steps, err
		}
	}
	return nil, nil
}

// Signals finds the friction in some of a session's work.
func Signals(ws workspace.Workspace, info store.Info, work []session.Step) []friction.Signal {
	return friction.Find(work, ws.History().Instructions(history.VisitOf(ws.Root, info), work)).Signals
}
