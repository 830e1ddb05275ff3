package store

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Adopt prepares a folder that retro opens for the first time, such as one
// left by session-retro. Call it before reading or writing the ledgers. It
// changes no line that is there, and is cheap when there is nothing to do.
func (s Store) Adopt(wait time.Duration) error {
	if s.adopted() {
		return nil
	}
	unlock, err := s.Lock(QueueLock, wait)
	if err != nil {
		return err
	}
	defer unlock()
	if s.adopted() {
		return nil
	}
	_ = os.Chmod(s.dir, dirMode) // the host makes it readable by all; some file systems have no modes
	worthy, err := s.Worthy().Entries()
	if err != nil {
		return err
	}
	if err := s.seedProcessed(worthy); err != nil {
		return err
	}
	if err := s.foldFlags(worthy); err != nil {
		return err
	}
	return s.replace(s.path(formatFile), strconv.Itoa(formatVersion))
}

// adopted is false again when old files are copied into a folder already in
// use, since retro never has a last retro without a processed ledger.
func (s Store) adopted() bool {
	return exists(s.path(formatFile)) && (exists(s.Processed().path) || !exists(s.path(lastRetroFile)))
}

// seedProcessed stands in for the ledger that early versions of session-retro
// lacked: they took every session before the last retro as done.
func (s Store) seedProcessed(worthy []Entry) error {
	path := s.Processed().path
	if exists(path) || len(worthy) == 0 && !exists(s.path(lastRetroFile)) {
		return nil
	}
	lastRetro := readTime(s.path(lastRetroFile))
	var lines strings.Builder
	seen := map[ID]bool{}
	for _, e := range worthy {
		if !e.Time.IsZero() && !e.Time.After(lastRetro) && !seen[e.ID] {
			seen[e.ID] = true
			lines.WriteString(Entry{Time: lastRetro, ID: e.ID, Project: s.nameOf(e.Project), Upto: e.Upto}.line() + "\n")
		}
	}
	return s.replaceDurably(path, lines.String())
}

// foldFlags queues the sessions that session-retro found worthy at a Stop but
// never logged, because no prompt followed.
func (s Store) foldFlags(worthy []Entry) error {
	files, err := names(s.dir)
	if err != nil {
		return err
	}
	slices.Sort(files)
	queued := map[ID]bool{}
	for _, e := range worthy {
		queued[e.ID] = true
	}
	for _, name := range files {
		if id, ok := idIn(name, "retro-nudge-", ".flag"); ok {
			if err := s.Session(id).foldFlag(queued[id]); err != nil {
				return err
			}
		}
	}
	return nil
}

// foldFlagIfOld is foldFlags for one session, whose flag may have come since the
// folder was adopted. It reports whether the flag is a compaction's instead.
func (s Session) foldFlagIfOld(wait time.Duration) (compacted bool, err error) {
	if flag := readHint(s.flagPath()); flag == "" || strings.Contains(flag, compactImminent) {
		return flag != "", nil
	}
	unlock, err := s.store.Lock(QueueLock, wait)
	if err != nil {
		return false, err
	}
	defer unlock()
	lines, _, err := s.store.Worthy().EntriesOf(s.ID, 0)
	if err != nil {
		return false, err
	}
	return false, s.foldFlag(len(lines) > 0)
}

func (s Session) foldFlag(queued bool) error {
	reasons, err := readText(s.flagPath())
	if err != nil || strings.Contains(reasons, compactImminent) {
		return err
	}
	if _, ranRetro := s.RanRetro(); reasons != "" && !queued && !ranRetro {
		info, _ := s.Info() // without a project it is offered in all
		e := Entry{Time: modified(s.flagPath()), ID: s.ID, Project: info.Project, Upto: NoUpto, Reasons: reasons}
		if err := s.store.Worthy().Append(e); err != nil {
			return err
		}
	}
	return s.store.discard(s.flagPath())
}
