package queue

import (
	"slices"
	"time"

	"retro/internal/store"
)

// snapshotTime is longer than it takes to read the logs for a snapshot.
const snapshotTime = 10 * time.Minute

// Finished is the end of a retro.
type Finished struct {
	Processed []store.Entry // none if no snapshot was open
	Remaining int           // how many of the project's sessions still wait
}

// Finish marks the sessions of the snapshot that is open in session id as
// processed. Its cost grows with them, and not with the store. Killed midway, it can be run again.
func (q Queue) Finish(id store.ID, root string, skipped bool, now time.Time) (Finished, error) {
	retro := q.store.Session(id)
	batch, err := q.markProcessed(retro, root, skipped, now)
	if err != nil {
		return Finished{}, err
	}
	if len(batch.Sessions) == 0 {
		remaining, err := q.Count(root)
		return Finished{Remaining: remaining}, err
	}
	// A session may have gone on, and even ended, since the snapshot. The disk may have a clock of its own.
	began := slices.MinFunc([]time.Time{batch.Opened, retro.BatchWritten()}, time.Time.Compare).Add(-snapshotTime)
	for _, e := range batch.Sessions {
		if q.store.Session(e.ID).LogWritten().Before(began) {
			continue
		}
		if err := q.Judge(e.ID, e.Project, now); err != nil {
			q.store.NoteFault(now, "mark_retro_done", err) // one bad log must not keep the retro open
		}
	}
	remaining, err := q.count(root, batch.Since)
	if err != nil {
		return Finished{}, err
	}
	return Finished{Processed: batch.Sessions, Remaining: remaining}, retro.CloseBatch()
}

func (q Queue) markProcessed(retro store.Session, root string, skipped bool, now time.Time) (store.Batch, error) {
	unlock, err := q.store.Lock(store.QueueLock, q.wait)
	if err != nil {
		return store.Batch{}, err
	}
	defer unlock()
	batch, err := retro.Batch()
	if err != nil || len(batch.Sessions) == 0 {
		return batch, err
	}
	table, err := q.reviews(batch.Since)
	if err != nil {
		return batch, err
	}
	var lines []store.Entry
	for _, e := range batch.Sessions {
		if p := table.Of(e.ID); !p.wasReviewed || p.Reviewed < e.Upto {
			lines = append(lines, store.Entry{Time: now, ID: e.ID, Project: e.Project, Upto: e.Upto, Skipped: skipped})
		}
	}
	if err := q.store.Processed().Append(lines...); err != nil {
		return batch, err
	}
	if err := q.store.Project(root).SaveStamps(store.Stamps{Retro: now}); err != nil {
		return batch, err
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
