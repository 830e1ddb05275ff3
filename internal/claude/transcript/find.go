package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/session"
)

// A Source is the files of one session.
type Source struct {
	ID       string
	Cwd      string   // where it started; "" if no record says
	Files    []string // its own file, if that still exists, then its subagents'
	Size     int64
	Began    time.Time
	Modified time.Time
}

// Find returns the sessions under dir at any depth, oldest first, so that a
// session comes before its forks. A dir that does not exist has none.
func Find(dir string) (sources []Source, skipped []Skip) {
	byID := map[string]*Source{}
	// The separator makes the walk follow a dir that is itself a symbolic link.
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		dir += string(filepath.Separator)
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // faults go to skipped
		switch {
		case err != nil && (path != dir || !errors.Is(err, fs.ErrNotExist)):
			skipped = append(skipped, SkipFile(path, err))
		case err == nil && !entry.IsDir() && filepath.Ext(path) == ".jsonl":
			if err := add(byID, path); err != nil {
				skipped = append(skipped, SkipFile(path, err))
			}
		}
		return nil
	})
	for s := range maps.Values(byID) {
		sources = append(sources, *s)
	}
	slices.SortFunc(sources, func(a, b Source) int {
		return cmp.Or(a.Began.Compare(b.Began), a.Modified.Compare(b.Modified), cmp.Compare(a.ID, b.ID))
	})
	return sources, skipped
}

func add(byID map[string]*Source, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	file := peek(path)
	if !isSubagentFile(path) || file.ID == "" {
		file.ID = strings.TrimSuffix(filepath.Base(path), ".jsonl")
	}
	if before, _, nested := strings.Cut(filepath.ToSlash(path), "/subagents/"); nested && isSubagentFile(path) {
		file.ID = filepath.Base(before)
	}
	s := byID[file.ID]
	if s == nil {
		s = &file
		byID[s.ID] = s
	}
	if isSubagentFile(path) {
		s.Files, s.Cwd = append(s.Files, path), cmp.Or(s.Cwd, file.Cwd)
	} else {
		s.Files, s.Cwd, s.Began = slices.Insert(s.Files, 0, path), cmp.Or(file.Cwd, s.Cwd), file.Began
	}
	if s.Size += info.Size(); info.ModTime().After(s.Modified) {
		s.Modified = info.ModTime()
	}
	return nil
}

func isSubagentFile(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }

// peek reads a file as far as its first record with a folder. Read reports its faults.
func peek(path string) (s Source) {
	readRecords(path, 8<<10, 0, func(r *record) bool {
		s.ID, s.Cwd, s.Began = cmp.Or(strings.Clone(r.sessionID), s.ID), strings.Clone(r.cwd), session.ParseTime(r.time)
		return s.Cwd == ""
	})
	return s
}

// At returns the files of the session whose own transcript is at path.
func At(path string) Source {
	var files []string
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		files = append(files, path)
	}
	subagents, _ := Find(filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents"))
	for _, s := range subagents {
		files = append(files, s.Files...)
	}
	return Source{Files: files}
}
