// Package queue keeps track of which sessions wait for a retro.
//
// A session waits when it has a worthy line that no processed line covers.
// That is decided by id and step number, never by time, so that sessions which
// overlap a retro are neither lost nor offered twice.
package queue

import (
	"time"

	"retro/internal/store"
)

// A Queue is the worthy and processed ledgers of a store.
type Queue struct {
	store store.Store
	wait  time.Duration
}

// Open returns the store's queue, adopting a folder that is new to retro. Its
// methods wait at most wait for another process.
func Open(st store.Store, wait time.Duration) (Queue, error) {
	return Queue{st, wait}, st.Adopt(wait)
}

// A Session is one that waits: its worthy line, and where its new steps begin.
type Session struct {
	store.Entry
	After int // the last step that an earlier retro covered
}

// In reports whether the session is offered in the project. One whose project
// is unknown is offered in all.
func (s Session) In(project string) bool { return s.Project == "" || s.Project == project }

// Waiting returns the sessions of all projects that wait, oldest first.
func (q Queue) Waiting() ([]Session, error) {
	worthy, err := q.store.Entries(store.Worthy)
	if err != nil {
		return nil, err
	}
	processed, err := q.store.Entries(store.Processed)
	return waiting(worthy, processed), err
}

// WaitingIn returns the sessions that wait in one project, oldest first.
func (q Queue) WaitingIn(project string) ([]Session, error) {
	all, err := q.Waiting()
	here := all[:0]
	for _, s := range all {
		if s.In(project) {
			here = append(here, s)
		}
	}
	return here, err
}

// Count is the number of sessions that wait in the project.
func (q Queue) Count(project string) (int, error) {
	return q.store.WaitingCount(project, func() (int, error) {
		here, err := q.WaitingIn(project)
		return len(here), err
	})
}

// Covered returns the last step of a session that a retro has covered, and
// whether the session waits.
func (q Queue) Covered(id store.ID) (upto int, waits bool, err error) {
	worthy, err := q.store.EntriesOf(store.Worthy, id)
	if err != nil {
		return 0, false, err
	}
	processed, err := q.store.EntriesOf(store.Processed, id)
	return coverage(processed)[id], len(waiting(worthy, processed)) > 0, err
}

func coverage(processed []store.Entry) map[store.ID]int {
	covered := make(map[store.ID]int, len(processed))
	for _, e := range processed {
		covered[e.ID] = max(covered[e.ID], e.Upto)
	}
	return covered
}

func waiting(worthy, processed []store.Entry) []Session {
	covered := coverage(processed)
	var sessions []Session
	at := map[store.ID]int{}
	for _, e := range worthy {
		after, wasProcessed := covered[e.ID]
		if e.Upto == store.NoUpto {
			e.Upto = 0 // any retro covers a line that does not say how far it saw
		}
		if wasProcessed && e.Upto <= after {
			continue
		}
		if i, listed := at[e.ID]; listed {
			sessions[i].Entry = e
		} else {
			at[e.ID] = len(sessions)
			sessions = append(sessions, Session{e, after})
		}
	}
	return sessions
}
