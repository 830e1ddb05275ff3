package queue

import (
	"errors"
	"time"

	"retro/internal/session"
	"retro/internal/store"
)

// abandonedAfter is how long a turn may stand still before its session is
// taken to be dead.
const abandonedAfter = 24 * time.Hour

// Judge queues the session if its work since its last retro is worthy and it
// does not wait already. Its cost does not grow with the log or the ledgers.
func (q Queue) Judge(id store.ID, root string, now time.Time) error {
	files := q.store.Session(id)
	saved := files.Cursor()
	cursor := saved
	atLineStart, err := q.advance(files, &cursor)
	if errors.Is(err, store.ErrShrunk) {
		cursor = store.Cursor{}
		atLineStart, err = q.advance(files, &cursor)
	}
	if err != nil {
		return err
	}
	if reasons := cursor.Unreviewed.Tally.Reasons(); reasons != "" && !cursor.Queued {
		line := store.Entry{Time: now, ID: id, Project: root, Upto: cursor.Unreviewed.Steps, Reasons: reasons}
		cursor.Queued, err = q.enqueue(line, cursor.Unreviewed.After)
		if err != nil {
			return err
		}
	}
	if !atLineStart || !isWorthSaving(saved, cursor) {
		return nil
	}
	if cursor.Queued {
		cursor.Unreviewed.Tally = session.Tally{} // no longer needed, and its files can be many
	}
	return files.SaveCursor(cursor)
}

func isWorthSaving(saved, now store.Cursor) bool {
	wentBack := now.Log < saved.Log || now.Processed < saved.Processed || now.Unreviewed.After != saved.Unreviewed.After
	return wentBack || now.Queued != saved.Queued || now.Log-saved.Log+now.Processed-saved.Processed >= worthCaching
}

// advance brings a cursor up to date, and reports whether it stopped at the start
// of a line. Once the work is Queued its log is no longer read.
func (q Queue) advance(files store.Session, c *store.Cursor) (atLineStart bool, err error) {
	processed, next, err := q.store.Processed().EntriesOf(files.ID, c.Processed)
	if err != nil {
		return false, err
	}
	if reviewed := newTable(processed, nil).Of(files.ID).Reviewed; len(processed) > 0 && reviewed >= c.Unreviewed.After {
		*c = store.Cursor{Unreviewed: session.Unreviewed{After: reviewed}}
	}
	c.Processed = next
	if c.Queued || c.Unreviewed.After == store.NoUpto {
		return true, nil
	}
	if c.Log == 0 {
		c.Unreviewed.After, err = baseline(files, Progress{Reviewed: c.Unreviewed.After})
		if err != nil {
			return false, err
		}
	}
	c.Log, atLineStart, err = files.Scan(c.Log, c.Unreviewed.Add)
	return atLineStart, err
}

// baseline returns the last step that needs no retro. One that the session ran
// under session-retro left a time and no line in the ledger.
func baseline(files store.Session, p Progress) (int, error) {
	info, err := files.Info()
	if err != nil && !errors.Is(err, store.ErrDamaged) { // at worst its imported steps are offered too
		return 0, err
	}
	if retro, ran := files.RanRetro(); ran && p.Reviewed == 0 {
		steps, err := files.Steps()
		if err != nil {
			return 0, err
		}
		for p.Reviewed < len(steps) && (retro.IsZero() || !steps[p.Reviewed].Time.After(retro)) {
			p.Reviewed++
		}
	}
	return p.ReviewedWith(info.Imported), nil
}

// enqueue appends a worthy line for the work that follows step after, and
// reports whether that work now has one.
func (q Queue) enqueue(line store.Entry, after int) (queued bool, err error) {
	unlock, err := q.store.Lock(store.QueueLock, q.wait)
	if err != nil {
		return false, err
	}
	defer unlock()
	p, err := q.Review(line.ID)
	retroEndedMeanwhile := p.Reviewed > after
	if err != nil || p.Waits || retroEndedMeanwhile {
		return p.Waits, err
	}
	return true, q.store.Worthy().Append(line)
}

// JudgeOpenTurns judges the sessions that have not reached the end of a turn,
// among them those that were killed and never will.
func (q Queue) JudgeOpenTurns(except store.ID, now time.Time) error {
	turns, err := q.store.OpenTurns()
	for _, turn := range turns {
		if turn.ID == except {
			continue
		}
		files := q.store.Session(turn.ID)
		info, infoErr := files.Info() // without a project it is offered in all
		judgeErr := q.Judge(turn.ID, info.Project, now)
		if judgeErr == nil && now.Sub(turn.Changed) > abandonedAfter {
			judgeErr = files.DropTurn()
		}
		err = errors.Join(err, infoErr, judgeErr)
	}
	return err
}
