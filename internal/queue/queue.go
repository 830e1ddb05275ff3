// Package queue keeps track of how far each session has been handled: which
// wait for a retro, and which for an analyst.
//
// A session waits when it has a worthy line that no processed line covers.
// That is decided by id and step number, never by time, so that sessions which
// overlap a retro are neither lost nor offered twice.
package queue

import (
	"errors"
	"time"

	"retro/internal/store"
)

// worthCaching is how many bytes must have been read before saving the result
// costs less than reading them again.
const worthCaching = 8 << 10

// A Queue is the ledgers of a store.
type Queue struct {
	store store.Store
	wait  time.Duration
}

// Open returns the store's queue, adopting a folder that is new to retro. Its
// methods wait at most wait for another process.
func Open(st store.Store, wait time.Duration) (Queue, error) {
	return Queue{st, wait}, st.Adopt(wait)
}

// Table returns the progress of every session, and of the prompts of the project at root.
func (q Queue) Table(root string) (Table, error) {
	table, err := q.reviews(store.Offsets{})
	analysed, analysedErr := q.store.Analysed().Entries()
	for _, e := range analysed {
		if e.ID != Prompts || e.Project == root {
			table.at(e.ID).addAnalysed(e)
		}
	}
	return table, errors.Join(err, analysedErr)
}

// reviews is Table without the analyses, and without the lines before since.
func (q Queue) reviews(since store.Offsets) (Table, error) {
	worthy, worthyErr := q.store.Worthy().EntriesFrom(since.Worthy)
	processed, processedErr := q.store.Processed().EntriesFrom(since.Processed)
	err := errors.Join(worthyErr, processedErr)
	if errors.Is(err, store.ErrShrunk) {
		return q.reviews(store.Offsets{})
	}
	return newTable(processed, worthy), err
}

// Review returns one session's progress without its analyses, and parses no other's lines.
func (q Queue) Review(id store.ID) (Progress, error) {
	worthy, _, worthyErr := q.store.Worthy().EntriesOf(id, 0)
	processed, _, processedErr := q.store.Processed().EntriesOf(id, 0)
	return newTable(processed, worthy).Of(id), errors.Join(worthyErr, processedErr)
}

// Count is the number of sessions that wait in the project at root.
func (q Queue) Count(root string) (int, error) {
	worthy := q.store.Worthy().Size()
	if worthy == 0 {
		return 0, nil
	}
	if worthy+q.store.Processed().Size() < worthCaching {
		return q.count(root, store.Offsets{})
	}
	project := q.store.Project(root)
	n, state, cached := project.WaitingCount()
	if cached {
		return n, nil
	}
	n, err := q.count(root, store.Offsets{})
	if err == nil {
		_ = project.SaveWaitingCount(n, state) // it can be counted again
	}
	return n, err
}

func (q Queue) count(root string, since store.Offsets) (int, error) {
	table, err := q.reviews(since)
	return len(table.WaitingIn(root)), err
}

// Claim records that an analyst has taken a session up to a step.
func (q Queue) Claim(id store.ID, root string, upto int, now time.Time) error {
	return q.store.Analysed().Append(store.Entry{Time: now, ID: id, Project: root, Upto: upto, Event: store.Handed})
}

// MarkAnalysed records a result for a session up to a step.
func (q Queue) MarkAnalysed(id store.ID, root string, upto int, now time.Time) error {
	return q.store.Analysed().Append(store.Entry{Time: now, ID: id, Project: root, Upto: upto, Event: store.Recorded})
}
