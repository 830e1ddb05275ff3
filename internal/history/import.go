package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

const (
	// stillRunning is how long after a transcript's last change its last call
	// may get a result. A logged step cannot be changed, so that call waits.
	stillRunning = time.Hour
	lockWait     = 30 * time.Second
)

// Imported counts what an import did.
type Imported struct {
	Sessions  int `json:"sessions" jsonschema_description:"Sessions that got a log, or more steps in it"`
	Steps     int `json:"steps"`
	ToolCalls int `json:"tool_calls"`
	Unchanged int `json:"unchanged" jsonschema_description:"Imported before, with nothing new"`
	Captured  int `json:"captured" jsonschema_description:"Left alone, because the hooks logged them"`
	Swept     int `json:"swept" jsonschema_description:"Left alone, because their logs were removed"`
	Disabled  int `json:"disabled" jsonschema_description:"Left alone, because retro is switched off in their project"`
	Coverage
}

// Import turns the transcripts in scope into logs. It only ever appends to a
// log, so it can be repeated, also after a kill. It queues nothing.
func (h History) Import(ctx context.Context, scope Scope, now time.Time) (done Imported, err error) {
	unlock, err := h.Store.Lock(store.HistoryLock, lockWait)
	if err != nil {
		return done, err
	}
	defer unlock()
	done.Coverage, err = h.Walk(ctx, scope, func(s Session) error {
		fresh := s.Steps[len(s.Steps)-s.unlogged:]
		if now.Sub(s.modified).Abs() < stillRunning {
			fresh = fresh[:len(fresh)-s.running]
		}
		switch {
		case s.More, s.modified.IsZero(): // only the last part of a log with a transcript can have more
		case s.swept:
			done.Swept++
		case s.captured:
			done.Captured++
		case !h.isEnabled(s):
			done.Disabled++
		case len(fresh) == 0:
			done.Unchanged++
			return h.noteImported(s, 0) // in case the last import was killed before it could
		default:
			if err := h.append(s, fresh); err != nil {
				return fmt.Errorf("importing %s: %w", s.Transcript, err)
			}
			done.Sessions++
			done.Steps += len(fresh)
			done.ToolCalls += session.Count(fresh).Calls
		}
		return nil
	})
	return done, err
}

// append writes the Info first, since a log without one passes for
// session-retro's, and the count last, since a count without a log means swept.
func (h History) append(s Session, steps []session.Step) error {
	files := h.Store.Session(s.ID)
	if err := h.noteImported(s, 0); err != nil {
		return err
	}
	if err := files.MarkStarted(s.Steps[0].Time); err != nil {
		return err
	}
	if err := files.Append(steps...); err != nil {
		return err
	}
	return errors.Join(h.noteImported(s, len(steps)), h.Store.Project(s.Project).FlagUnanalysed())
}

// noteImported records that the log has so many more steps than the walk found in it.
func (h History) noteImported(s Session, added int) error {
	_, err := h.Store.Session(s.ID).Update(lockWait, func(info *store.Info) error {
		if info.Origin == "" { // and otherwise it stays: the session may just have been resumed
			info.Project, info.Dir, info.Transcript, info.Origin = s.home, s.Dir, s.Transcript, store.Imported
			info.Host = s.Host
		}
		info.Imported = s.End - s.unlogged + added
		return nil
	})
	return err
}

// isEnabled reports whether retro is on where a session ran.
func (h History) isEnabled(s Session) bool {
	if root, checkout := project.Around(s.Dir); root == s.home {
		return h.Config.Load(checkout, root).Enabled
	}
	return h.Config.Load(s.home).Enabled
}
