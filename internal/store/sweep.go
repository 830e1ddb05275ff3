package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// RemoveLog deletes the session's log of so many steps, with its flags, unless
// it is no longer of the given size. Its Info stays, so that no import brings it back.
func (s Session) RemoveLog(size int64, steps int, wait time.Duration) error {
	var grew bool
	info, err := s.Update(wait, func(info *Info) error {
		grew = s.LogSize() != size
		if !grew {
			info.Swept = max(steps, 1)
		}
		return nil
	})
	if err != nil || grew {
		return err
	}
	if !info.Resumed { // whose start tells its own steps from those of its earlier part
		err = s.store.discard(s.startPath())
	}
	return errors.Join(err, os.RemoveAll(s.advisedDir()), s.store.discard(
		s.flagPath(), s.firedPath(), s.compactedPath(), s.batchPath(), s.cursorPath(), s.viewedPath(),
		s.segmentPath(), s.turnPath(), s.logPath()))
}

// RestartLog gives a swept session a log again. Empty lines stand in for the
// old steps, because lessons and ledgers still use their numbers.
func (s Session) RestartLog(swept int) error {
	_, err := s.store.create(s.logPath(), strings.Repeat("{}\n", swept))
	return err
}

// DropLeftovers removes the proposals, applied or not, that were made before t,
// and the calls that began before t and never ended.
func (s Store) DropLeftovers(t time.Time) (err error) {
	for _, dir := range [...]string{s.Proposals().pendingDir(), s.Proposals().appliedDir(), s.path(callsDir)} {
		files, listErr := names(dir)
		err = errors.Join(err, listErr)
		for _, name := range files {
			path := filepath.Join(dir, name)
			if info, statErr := os.Stat(path); statErr == nil && !info.IsDir() && info.ModTime().Before(t) {
				err = errors.Join(err, s.discard(path))
			}
		}
	}
	return err
}
