package store

import (
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/atomicfile"
)

// formatFile marks a folder that retro has opened before, and holds the
// version of its formats.
const (
	formatFile    = "format.txt"
	formatVersion = "1"
)

// Adopt prepares a folder that retro opens for the first time, such as one
// left by session-retro. Call it before reading or writing the ledgers. It
// changes no line that is there, and is cheap when there is nothing to do.
func (s Store) Adopt(wait time.Duration) error {
	if s.adopted() {
		return nil
	}
	unlock, err := s.Lock(wait)
	if err != nil {
		return err
	}
	defer unlock()
	if s.adopted() {
		return nil
	}
	_ = os.Chmod(s.dir, dirMode) // the host makes it readable by all; some file systems have no modes
	worthy, err := s.Entries(Worthy)
	if err != nil {
		return err
	}
	if err := s.seedProcessed(worthy); err != nil {
		return err
	}
	if err := s.foldFlags(worthy); err != nil {
		return err
	}
	return replace(s.path(formatFile), formatVersion)
}

// adopted is false again when old files are copied into a folder already in
// use, since retro never has a last retro without a processed ledger.
func (s Store) adopted() bool {
	return exists(s.path(formatFile)) && (exists(s.path(string(Processed))) || !exists(s.path(lastRetroFile)))
}

// seedProcessed stands in for the ledger that early versions of session-retro
// lacked: they took every session before the last retro as done.
func (s Store) seedProcessed(worthy []Entry) error {
	path := s.path(string(Processed))
	if exists(path) || len(worthy) == 0 && !exists(s.path(lastRetroFile)) {
		return nil
	}
	lastRetro := readTime(s.path(lastRetroFile))
	var lines strings.Builder
	seen := map[ID]bool{}
	for _, e := range worthy {
		if !e.Time.IsZero() && !e.Time.After(lastRetro) && !seen[e.ID] {
			seen[e.ID] = true
			lines.WriteString(Entry{Time: lastRetro, ID: e.ID, Project: e.Project, Upto: e.Upto}.line() + "\n")
		}
	}
	return atomicfile.Write(path, []byte(lines.String()), fileMode)
}

// foldFlags queues the sessions that session-retro found worthy at a Stop but
// never logged, because no prompt followed.
func (s Store) foldFlags(worthy []Entry) error {
	files, err := names(s.dir)
	if err != nil {
		return err
	}
	slices.Sort(files)
	known := map[ID]bool{}
	for _, e := range worthy {
		known[e.ID] = true
	}
	for _, name := range files {
		if id, ok := idIn(name, "retro-nudge-", ".flag"); ok {
			if err := s.foldFlag(id, known[id]); err != nil {
				return err
			}
		}
	}
	return nil
}

// FoldFlag moves the reasons in one session's flag to the worthy ledger, if
// that is what the flag holds.
func (s Store) FoldFlag(id ID, wait time.Duration) error {
	unlock, err := s.Lock(wait)
	if err != nil {
		return err
	}
	defer unlock()
	lines, err := s.EntriesOf(Worthy, id)
	if err != nil {
		return err
	}
	return s.foldFlag(id, len(lines) > 0)
}

func (s Store) foldFlag(id ID, known bool) error {
	reasons := s.Flag(id)
	if strings.Contains(reasons, CompactImminent) {
		return nil
	}
	info, err := os.Stat(s.flagPath(id))
	if err != nil {
		return unlessMissing(err)
	}
	if reasons != "" && !known && !s.RanRetro(id) {
		e := Entry{Time: info.ModTime(), ID: id, Project: s.Info(id).Project, Upto: NoUpto, Reasons: reasons}
		if err := s.Record(Worthy, e); err != nil {
			return err
		}
	}
	return s.ClearFlag(id)
}

// StepsBeforeOldRetro returns how many of a session's steps came before a
// retro that it ran under session-retro, which left a time and no `upto`.
func (s Store) StepsBeforeOldRetro(id ID) (n int, err error) {
	if !s.RanRetro(id) {
		return 0, nil
	}
	fired := readTime(s.firedPath(id))
	steps, err := s.Steps(id)
	for n < len(steps) && (fired.IsZero() || !steps[n].Time.After(fired)) {
		n++
	}
	return n, err
}
