package queue

import (
	"time"

	"retro/internal/store"
)

// Finish marks the sessions of the snapshot that is open in session id as
// processed, and returns them: none if no snapshot is open. Killed midway, it
// can be run again.
func (q Queue) Finish(id store.ID, root string, skipped bool, now time.Time) ([]store.Entry, error) {
	retro := q.store.Session(id)
	batch, err := q.markProcessed(retro, root, skipped, now)
	if err != nil || len(batch) == 0 {
		return nil, err
	}
	// A session may have gone on, and even ended, since the snapshot.
	for _, e := range batch {
		if err := q.Judge(e.ID, e.Project, now); err != nil {
			q.store.NoteFault(now, "mark_retro_done", err) // one bad log must not keep the retro open
		}
	}
	return batch, retro.CloseBatch()
}

func (q Queue) markProcessed(retro store.Session, root string, skipped bool, now time.Time) ([]store.Entry, error) {
	unlock, err := q.store.Lock(store.QueueLock, q.wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	batch, err := retro.Batch()
	if err != nil || len(batch) == 0 {
		return nil, err
	}
	processed, err := q.store.Processed().Entries()
	if err != nil {
		return nil, err
	}
	table := newTable(processed, nil)
	var lines []store.Entry
	for _, e := range batch {
		if p := table.Of(e.ID); !p.wasReviewed || p.Reviewed < e.Upto {
			lines = append(lines, store.Entry{Time: now, ID: e.ID, Project: e.Project, Upto: e.Upto, Skipped: skipped})
		}
	}
	if err := q.store.Processed().Append(lines...); err != nil {
		return nil, err
	}
	if err := q.store.Project(root).SaveStamps(store.Stamps{Retro: now}); err != nil {
		return nil, err
	}
	return batch, retro.MarkRetro(now)
}

// Expire ends the wait of a session whose log of so many steps is about to be
// removed. It is no retro, and later work of the session can wait again.
func (q Queue) Expire(worthy store.Entry, steps int, now time.Time) error {
	unlock, err := q.store.Lock(store.QueueLock, q.wait)
	if err != nil {
		return err
	}
	defer unlock()
	return q.store.Processed().Append(store.Entry{Time: now, ID: worthy.ID, Project: worthy.Project, Upto: max(steps, worthy.Upto), Expired: true})
}
