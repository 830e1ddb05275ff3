package transcript

import (
	"bufio"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
)

// worktreesDir is where in a repository the host makes its worktrees.
const worktreesDir = "/.claude/worktrees/"

// ArchiveDir implements [host.Archive].
func (a Archive) ArchiveDir(root string) string {
	if root == "" {
		return a.Env.TranscriptsDir()
	}
	return a.Env.ProjectDir(root)
}

// List implements [host.Archive]. It looks at any depth, and passes over other programs' records.
func (Archive) List(dir string) (sources []host.Stored, skipped []host.Skip) {
	byID := map[string]*host.Stored{}
	// The separator makes the walk follow a dir that is itself a symbolic link.
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		dir += string(filepath.Separator)
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // faults go to skipped
		switch {
		case err != nil && (path != dir || !errors.Is(err, fs.ErrNotExist)):
			skipped = append(skipped, host.SkipFile(path, err))
		case err == nil && !entry.IsDir() && filepath.Ext(path) == ".jsonl":
			if err := add(byID, path); err != nil {
				skipped = append(skipped, host.SkipFile(path, err))
			}
		}
		return nil
	})
	for s := range maps.Values(byID) {
		if owner, _, ok := strings.Cut(s.Dir, filepath.FromSlash(worktreesDir)); ok {
			s.Owner = owner
		}
		sources = append(sources, *s)
	}
	slices.SortFunc(sources, func(a, b host.Stored) int {
		return cmp.Or(a.Began.Compare(b.Began), a.Modified.Compare(b.Modified), cmp.Compare(a.ID, b.ID))
	})
	return sources, skipped
}

// add files a transcript under its session, with the main file before those of subagents.
func add(byID map[string]*host.Stored, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	file, isForeign := peek(path)
	if isForeign {
		return nil
	}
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
	// A move to a worktree's folder can leave a part behind. The part that began first says where the session did.
	hasEarlier := len(s.Files) > 0 && !isSubagentFile(s.Files[0]) && s.Dir != "" && (file.Dir == "" || s.Began.Before(file.Began))
	if isSubagentFile(path) || hasEarlier {
		s.Files, s.Dir = append(s.Files, path), cmp.Or(s.Dir, file.Dir)
	} else {
		s.Files, s.Dir, s.Began = slices.Insert(s.Files, 0, path), cmp.Or(file.Dir, s.Dir), file.Began
	}
	s.Size += info.Size()
	if info.ModTime().After(s.Modified) {
		s.Modified = info.ModTime()
	}
	return nil
}

func isSubagentFile(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }

// peek reads a file up to the first record that names a working folder. It
// ignores faults, since [Archive.Read] reports them. A file is foreign if it has
// dated records, and none is of a session or a message as this host writes them.
func peek(path string) (s host.Stored, isForeign bool) {
	var isDated, isOwn bool
	readRecords(path, bufio.NewReaderSize(nil, 8<<10), 0, nil, func(r *record) bool {
		s.ID, s.Dir, s.Began = cmp.Or(strings.Clone(r.sessionID), s.ID), strings.Clone(r.cwd), session.ParseTime(r.time)
		isDated = isDated || r.time != ""
		isOwn = isOwn || r.sessionID != "" || r.uuid != "" || r.cwd != "" || r.message != ""
		return s.Dir == ""
	})
	return s, isDated && !isOwn
}

// Latest implements [host.Archive].
func (a Archive) Latest(folders ...string) (sessions []host.Stored) {
	for _, dir := range a.dirsOf(folders) {
		entries, _ := os.ReadDir(dir) // there may have been no session yet
		for _, entry := range entries {
			id, isTranscript := strings.CutSuffix(entry.Name(), ".jsonl")
			info, err := entry.Info()
			if isTranscript && !isSubagentFile(id) && err == nil && info.Mode().IsRegular() {
				sessions = append(sessions, host.Stored{ID: id, Files: []string{filepath.Join(dir, entry.Name())}, Modified: info.ModTime()})
			}
		}
	}
	slices.SortFunc(sessions, func(a, b host.Stored) int { return b.Modified.Compare(a.Modified) })
	seen := map[string]bool{}
	return slices.DeleteFunc(sessions, func(s host.Stored) bool {
		repeated := seen[s.ID]
		seen[s.ID] = true
		return repeated
	})
}

// dirsOf returns where the transcripts of the folders and of their worktrees
// are. A session that enters a worktree takes its transcript along.
func (a Archive) dirsOf(folders []string) (dirs []string) {
	all := subfolders(a.Env.TranscriptsDir())
	for _, folder := range folders {
		dirs = append(dirs, a.Env.ProjectDir(folder))
		for _, worktree := range project.Worktrees(folder) {
			dirs = append(dirs, a.Env.ProjectDir(worktree))
		}
		// Git forgets a worktree that was removed, but those that the host made are known by their place.
		made := a.Env.ProjectDir(folder + filepath.FromSlash(worktreesDir))
		for _, dir := range all {
			if strings.HasPrefix(dir, made) {
				dirs = append(dirs, dir)
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func subfolders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // there may have been no session yet
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// Open implements [host.Archive]. If the file is gone, it looks for the
// session's id in the folders of the other projects.
func (a Archive) Open(path string) host.Stored {
	if path == "" {
		return host.Stored{}
	}
	places := []string{path}
	if !isRegular(path) {
		for _, dir := range subfolders(a.Env.TranscriptsDir()) {
			if moved := filepath.Join(dir, filepath.Base(path)); isRegular(moved) {
				places = append(places, moved)
			}
		}
	}
	files := slices.DeleteFunc(slices.Clone(places), func(place string) bool { return !isRegular(place) })
	for _, place := range places {
		subagents, _ := a.List(filepath.Join(strings.TrimSuffix(place, ".jsonl"), "subagents"))
		for _, s := range subagents {
			files = append(files, s.Files...)
		}
	}
	stored := host.Stored{ID: strings.TrimSuffix(filepath.Base(path), ".jsonl"), Files: files}
	if len(files) > 0 {
		first, _ := peek(files[0])
		stored.Dir, stored.Began = first.Dir, first.Began
	}
	return stored
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
