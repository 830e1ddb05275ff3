package queue

import (
	"errors"
	"time"

	"retro/internal/store"
)

// abandonedAfter is how long a turn may stand still before its session is
// taken to be dead.
const abandonedAfter = 24 * time.Hour

// Judge queues the session if its work since its last retro is worthy and it
// does not wait already. Its cost does not grow with the log or the ledgers.
func (q Queue) Judge(id store.ID, project string, now time.Time) error {
	cursor, err := q.store.Cursor(id)
	if err != nil {
		return err
	}
	if reasons := cursor.Stretch.Tally.Reasons(); reasons != "" && !cursor.Queued {
		line := store.Entry{Time: now, ID: id, Project: project, Upto: cursor.Stretch.Steps, Reasons: reasons}
		if cursor.Queued, err = q.enqueue(line, cursor.Stretch.After); err != nil {
			return err
		}
	}
	return q.store.SaveCursor(cursor)
}

// enqueue appends a worthy line for the stretch that follows step after, and
// reports whether the stretch now has one.
func (q Queue) enqueue(line store.Entry, after int) (queued bool, err error) {
	unlock, err := q.store.Lock(q.wait)
	if err != nil {
		return false, err
	}
	defer unlock()
	covered, waits, err := q.Covered(line.ID)
	if err != nil || waits || covered > after { // the last: a retro ended since the tally
		return waits, err
	}
	return true, q.store.Record(store.Worthy, line)
}

// JudgeOpenTurns judges the sessions that have not reached a Stop, among them
// those that were killed and never will.
func (q Queue) JudgeOpenTurns(except store.ID, now time.Time) error {
	turns, err := q.store.OpenTurns()
	for _, turn := range turns {
		if turn.ID == except {
			continue
		}
		judgeErr := q.Judge(turn.ID, q.store.Info(turn.ID).Project, now)
		if judgeErr == nil && now.Sub(turn.Changed) > abandonedAfter {
			judgeErr = q.store.DropTurn(turn.ID)
		}
		err = errors.Join(err, judgeErr)
	}
	return err
}

// Finish marks the sessions of the snapshot that is open in session id as
// processed, and returns them: none if no snapshot is open. Killed midway, it
// can be run again.
func (q Queue) Finish(id store.ID, project string, skipped bool, now time.Time) ([]store.Entry, error) {
	batch, err := q.markProcessed(id, project, skipped, now)
	if err != nil || len(batch) == 0 {
		return nil, err
	}
	// A session may have gone on, and even ended, since the snapshot.
	for _, e := range batch {
		if err := q.Judge(e.ID, e.Project, now); err != nil {
			q.store.NoteFault(now, "mark_retro_done", err) // one bad log must not keep the retro open
		}
	}
	return batch, q.store.CloseBatch(id)
}

func (q Queue) markProcessed(id store.ID, project string, skipped bool, now time.Time) ([]store.Entry, error) {
	unlock, err := q.store.Lock(q.wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	batch, err := q.store.Batch(id)
	if err != nil || len(batch) == 0 {
		return nil, err
	}
	processed, err := q.store.Entries(store.Processed)
	if err != nil {
		return nil, err
	}
	covered := coverage(processed)
	var lines []store.Entry
	for _, e := range batch {
		if upto, ok := covered[e.ID]; !ok || upto < e.Upto {
			lines = append(lines, store.Entry{Time: now, ID: e.ID, Project: e.Project, Upto: e.Upto, Skipped: skipped})
		}
	}
	if err := q.store.Record(store.Processed, lines...); err != nil {
		return nil, err
	}
	return batch, q.store.StampRetro(project, id, now)
}
