package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const digestsFile = "retro-digests.jsonl"

// LogsUnchangedSince returns the logs that were last written before t.
func (s Store) LogsUnchangedSince(t time.Time) (logs []Log, err error) {
	logs, err = s.ListLogs()
	return slices.DeleteFunc(logs, func(log Log) bool { return !log.Written.Before(t) }), err
}

// Remove deletes a log of so many steps with its flags, unless it has grown
// since it was listed. The session's Info stays, so that no import brings it back.
func (s Store) Remove(log Log, steps int) error {
	id := log.ID
	if s.LogSize(id) != log.Size {
		return nil
	}
	info := s.Info(id)
	info.Swept = max(steps, 1)
	if err := s.SetInfo(id, info); err != nil {
		return err
	}
	var err error
	for _, path := range [...]string{
		s.flagPath(id), s.firedPath(id), s.compactedPath(id), s.startPath(id), s.batchPath(id), s.cursorPath(id),
		s.segmentPath(id), s.turnPath(id), s.advisedDir(id), s.logPath(id),
	} {
		err = errors.Join(err, os.RemoveAll(path))
	}
	return err
}

// Revive makes a swept session ready for more steps. Empty lines stand in for
// the old ones, because lessons and ledgers still use their numbers.
func (s Store) Revive(id ID, info *Info) (err error) {
	if info.Swept > 0 {
		_, err = create(s.logPath(id), strings.Repeat("{}\n", info.Swept))
		info.Swept = 0
	}
	return err
}

// AppendDigest keeps what is to outlive a log.
func (s Store) AppendDigest(line string) error { return appendLines(s.path(digestsFile), line) }

// DigestLines returns the whole lines that AppendDigest added after offset,
// and the offset that follows them. If the file has shrunk, that is 0.
func (s Store) DigestLines(offset int64) (lines string, next int64, err error) {
	text, err := readFrom(s.path(digestsFile), offset)
	if errors.Is(err, errShrunk) {
		return "", 0, nil
	}
	lines = text[:strings.LastIndexByte(text, '\n')+1]
	return lines, offset + int64(len(lines)), err
}

// DropLeftovers removes the proposals, applied or not, that were made before t,
// and the calls that began before t and never ended.
func (s Store) DropLeftovers(t time.Time) (err error) {
	for _, dir := range [...]string{s.path(proposalsDir), s.path(proposalsDir, appliedDir), s.path(callsDir)} {
		files, _ := names(dir) // what cannot be listed is left
		for _, name := range files {
			if info, statErr := os.Stat(filepath.Join(dir, name)); statErr == nil && !info.IsDir() && info.ModTime().Before(t) {
				err = errors.Join(err, unlessMissing(os.Remove(filepath.Join(dir, name))))
			}
		}
	}
	return err
}
