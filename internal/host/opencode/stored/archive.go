// Package stored turns OpenCode's own records of past sessions into the steps
// that the hooks would have logged. It reads the database, and the files of
// `opencode session export`, of versions 1 and 2.
package stored

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/project"
	"retro/internal/rawjson"
)

// Archive implements [host.Archive]. A file can hold many sessions, so each of
// a Stored's Files is an [opencode.Transcript].
type Archive struct{ Env opencode.Env }

// A header is what a file says of a session, apart from its messages.
type header struct {
	file, id, parent    string
	dir, agent, version string
	began, modified     time.Time
	size                int64
}

// A message is one of version 2, or one of version 1 with its parts.
type message struct {
	id, kind string
	data     rawjson.Value
	parts    []rawjson.Value
}

// A source is an open database or export.
type source interface {
	// headers returns all sessions, or the one with an id. Measuring them takes longer, and makes size and modified exact.
	headers(id string, measure bool) ([]header, error)
	// messages returns a session's in order: all, or if tail is set about so many bytes from its end.
	messages(id string, tail int64) ([]message, error)
	Close() error
}

// ArchiveDir implements [host.Archive]. It is the database itself, so that
// nothing looks at the credentials and snapshots beside it.
func (a Archive) ArchiveDir(string) string { return a.Env.Database() }

// List implements [host.Archive]. It passes over files that are not OpenCode's.
func (a Archive) List(dir string) (found []host.Stored, skipped []host.Skip) {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, nil
	}
	var all []header
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // it returns no error of its own
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // nothing says that it is OpenCode's
		}
		if path == root {
			path = dir
		}
		if path == a.Env.Database() || isOpenCodes(path) {
			headers, err := headersOf(path, true)
			if err != nil {
				skipped = append(skipped, host.SkipFile(path, err))
			}
			all = append(all, headers...)
		}
		return nil
	})
	return families(all), skipped
}

// Latest implements [host.Archive].
func (a Archive) Latest(folders ...string) []host.Stored {
	headers, _ := headersOf(a.Env.Database(), false) // List names a database that cannot be read
	places := slices.Clone(folders)
	for _, folder := range folders {
		places = append(places, project.Worktrees(folder)...)
	}
	latest := slices.DeleteFunc(families(headers), func(s host.Stored) bool { return !slices.Contains(places, s.Dir) })
	slices.SortStableFunc(latest, func(a, b host.Stored) int { return b.Modified.Compare(a.Modified) })
	return latest
}

// Open implements [host.Archive].
func (Archive) Open(transcript string) host.Stored {
	if file, id, ok := opencode.SplitTranscript(transcript); ok {
		headers, _ := headersOf(file, false) // a session that cannot be found has no files
		for _, s := range families(headers) {
			if s.ID == id {
				return s
			}
		}
	}
	return host.Stored{}
}

// families gives each session its subagents, and puts the oldest first. Of two copies of a session it takes the later.
func families(headers []header) (found []host.Stored) {
	byID := map[string]header{}
	for _, h := range headers {
		if old, ok := byID[h.id]; !ok || h.modified.After(old.modified) {
			byID[h.id] = h
		}
	}
	slices.SortStableFunc(headers, func(a, b header) int { return cmp.Or(a.began.Compare(b.began), cmp.Compare(a.id, b.id)) })
	at := map[string]int{} // where each session's family is in found
	for _, h := range headers {
		if _, seen := at[h.id]; seen || h != byID[h.id] {
			continue
		}
		i, isSubagent := at[h.parent]
		if !isSubagent {
			i, found = len(found), append(found, host.Stored{ID: h.id, Dir: h.dir, Began: h.began})
		}
		at[h.id] = i
		s := &found[i]
		s.Files, s.Size = append(s.Files, opencode.Transcript(h.file, h.id)), s.Size+h.size
		if h.modified.After(s.Modified) {
			s.Modified = h.modified
		}
	}
	return found
}

func headersOf(file string, measure bool) ([]header, error) {
	s, err := open(file)
	if err != nil {
		return nil, err
	}
	headers, err := s.headers("", measure)
	return headers, errors.Join(err, s.Close())
}

const sqliteMark = "SQLite format 3\x00"

// isOpenCodes reports whether a file starts as an export or a database does.
func isOpenCodes(path string) bool {
	start := startOf(path)
	return isExport(start) || bytes.HasPrefix(start, []byte(sqliteMark))
}

func open(file string) (source, error) {
	if _, err := os.Stat(file); err != nil {
		return nil, err
	}
	// Closing a file drops all of this process's locks on it, so a database that may be in use is left to its driver.
	if !hasJournal(file) && isExport(startOf(file)) {
		return openExport(file)
	}
	return openDatabase(file)
}

// startOf returns a file's first bytes, or none if it cannot be read.
func startOf(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	start := make([]byte, 128)
	n, _ := io.ReadFull(f, start)
	return start[:n]
}

func timeOf(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}
