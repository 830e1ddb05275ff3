package lessons

import (
	"errors"
	"slices"

	"retro/internal/store"
	"retro/internal/workspace"
)

// Forget takes a session out of what this machine keeps about the project's
// lessons. Erase its log and digest first, or it will be seen again. Evidence
// that was recorded in the project's own files stays there.
func Forget(ws workspace.Workspace, session string) error {
	err := locked(ws, func() error { return errors.Join(forgetSeen(ws, session), forgetInApprovals(ws, session)) })
	if err != nil {
		return err
	}
	return Sync(ws) // what the hook is given comes from the logs too
}

func forgetSeen(ws workspace.Workspace, session string) error {
	seen, err := ws.Project().Seen()
	if err != nil {
		return err
	}
	for id, l := range seen.Lessons {
		l.Evidence = slices.DeleteFunc(l.Evidence, func(s store.Sighting) bool { return s.Session == session })
		l.Cited = slices.DeleteFunc(l.Cited, func(cited string) bool { return cited == session })
		for _, change := range l.Changes {
			delete(change.Upto, session)
		}
		seen.Lessons[id] = l
	}
	return ws.Project().SaveSeen(seen)
}

func forgetInApprovals(ws workspace.Workspace, session string) error {
	approvals, err := ws.Project().Approvals()
	if len(approvals) == 0 {
		return err
	}
	for _, approval := range approvals {
		delete(approval.Since.Upto, session)
		for _, off := range approval.Off {
			delete(off.From.Upto, session)
			delete(off.To.Upto, session)
		}
	}
	return ws.Project().SaveApprovals(approvals)
}
