package store

import (
	"errors"
	"os"
	"slices"
	"time"
)

// DropIdle removes the files of the sessions that have no log, and none of whose
// files has changed since t. One for which needsInfo is true keeps its Info and its start.
func (s Store) DropIdle(t time.Time, wait time.Duration, needsInfo func(Session) bool) error {
	byID, err := s.filesBySession()
	if err != nil {
		return err
	}
	for id, paths := range byID {
		session := s.Session(id)
		if slices.Contains(paths, session.logPath()) || changedSince(t, paths) {
			continue
		}
		if needsInfo(session) {
			paths = slices.DeleteFunc(paths, func(path string) bool { return path == session.infoPath() || path == session.startPath() })
		}
		if len(paths) == 0 {
			continue
		}
		if err := session.dropUnlessResumed(t, paths, wait); err != nil {
			return err
		}
	}
	return nil
}

// filesBySession returns the paths of the files and folders that are named after a session.
func (s Store) filesBySession() (map[ID][]string, error) {
	byID := map[ID][]string{}
	top, topErr := names(s.dir)
	for _, name := range top {
		if id, ok := ownerOf(name); ok {
			byID[id] = append(byID[id], s.path(name))
		}
	}
	advised, advisedErr := names(s.path("advised"))
	for _, name := range advised {
		if id, err := ParseID(name); err == nil {
			byID[id] = append(byID[id], s.Session(id).advisedDir())
		}
	}
	return byID, errors.Join(topErr, advisedErr)
}

func changedSince(t time.Time, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return !modified(path).Before(t) })
}

// dropUnlessResumed removes paths and the session's caches, unless it has come back to life since t.
func (s Session) dropUnlessResumed(t time.Time, paths []string, wait time.Duration) error {
	unlock, err := s.store.Lock(sessionsLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	if s.HasLog() || !s.InfoWritten().Before(t) {
		return nil
	}
	err = s.store.discard(s.cursorPath(), s.viewedPath())
	for _, path := range paths {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}
