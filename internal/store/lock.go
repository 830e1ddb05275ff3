package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/gofrs/flock"
)

// A Lock guards a change that takes more than one step. The system releases it if its holder dies.
type Lock string

// The locks. A holder of one may take only those below it.
const (
	HistoryLock    Lock = "history.lock"    // an import or a sweep; no hook waits for it
	LessonsLock    Lock = "lessons.lock"    // work on a project's lessons
	ChroniclesLock Lock = "chronicles.lock" // rewriting a chronicle
	QueueLock      Lock = "retro.lock"      // check-then-append on the ledgers and stamps
	sessionsLock   Lock = "sessions.lock"   // updating a session's Info
	registryLock   Lock = "projects.lock"   // updating the Registry
)

// ErrBusy means that another process holds a lock.
var ErrBusy = errors.New("try again")

// Lock takes a lock. After wait it gives up, with an error that wraps [ErrBusy].
func (s Store) Lock(name Lock, wait time.Duration) (unlock func(), err error) {
	const retry = 2 * time.Millisecond
	lock := flock.New(s.path(string(name)), flock.SetPermissions(fileMode))
	for waited := time.Duration(0); ; waited += retry {
		var locked bool
		err := s.write(lock.Path(), func() (err error) {
			locked, err = lock.TryLock()
			return err
		})
		switch {
		case err != nil:
			return nil, err
		case locked:
			return func() { _ = lock.Unlock() }, nil
		case waited >= wait:
			return nil, fmt.Errorf("another process has held %s for over %v: %w", lock.Path(), wait, ErrBusy)
		}
		time.Sleep(retry)
	}
}
