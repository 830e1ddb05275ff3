package rollout

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/project"
)

// ArchiveDir implements [host.Archive]. Codex keeps all projects' sessions together.
func (a Archive) ArchiveDir(string) string {
	if a.ConfigDir == "" {
		return ""
	}
	return filepath.Join(a.ConfigDir, "sessions")
}

// List implements [host.Archive]. Codex's own folder brings its archived sessions with it.
func (a Archive) List(dir string) ([]host.Stored, []host.Skip) {
	found, skipped := a.walk(dir)
	files, unreadable := identifyAll(found)
	return join(files), append(skipped, unreadable...)
}

// Latest implements [host.Archive]. Only its first record says where a session
// began, so it reads that of the files that were written last.
func (a Archive) Latest(folders ...string) (sessions []host.Stored) {
	const mostOpened = 200
	found, _ := a.walk(a.ArchiveDir(""))
	slices.SortFunc(found, func(a, b file) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	files, _ := identifyAll(found[:min(len(found), mostOpened)])
	roots := map[string]string{}
	for _, f := range files {
		if roots[f.Dir] == "" {
			roots[f.Dir] = project.Root(f.Dir)
		}
		if f.Agent == "" && (slices.Contains(folders, f.Dir) || slices.Contains(folders, roots[f.Dir])) {
			sessions = append(sessions, host.Stored{ID: f.ID, Files: []string{f.path}, Modified: f.info.ModTime()})
		}
	}
	return sessions
}

// BegunNear returns the folder of the session that began closest to a moment, if one did within the margin.
func (a Archive) BegunNear(moment time.Time, margin time.Duration) (dir string) {
	if a.ConfigDir == "" {
		return ""
	}
	found, _ := a.walk(filepath.Join(a.ArchiveDir(""), filepath.FromSlash(moment.Local().Format("2006/01/02"))))
	files, _ := identifyAll(slices.DeleteFunc(found, func(f file) bool { return f.info.ModTime().Before(moment.Add(-margin)) }))
	for _, f := range files {
		if apart := f.Began.Sub(moment).Abs(); apart < margin && f.Agent == "" {
			dir, margin = f.Dir, apart
		}
	}
	return dir
}

// Open implements [host.Archive]. A file keeps its name when it is archived, and gains a suffix when compressed.
func (a Archive) Open(path string) host.Stored {
	if path == "" {
		return host.Stored{}
	}
	found, _ := a.walk(a.ArchiveDir(""))
	given, _ := a.walk(path)
	name := strings.TrimSuffix(filepath.Base(path), ".zst")
	own, _ := identifyAll(append(given, slices.DeleteFunc(slices.Clone(found), func(f file) bool {
		return strings.TrimSuffix(f.info.Name(), ".zst") != name
	})...))
	if len(own) == 0 {
		return host.Stored{}
	}
	// Names start with the time, and a subagent starts while its session is being written.
	last := "rollout-" + own[0].info.ModTime().AddDate(0, 0, 2).Format(time.DateOnly)
	others, _ := identifyAll(slices.DeleteFunc(found, func(f file) bool { return f.info.Name() < name || f.info.Name() > last }))
	sessions := join(append(own, others...))
	if i := slices.IndexFunc(sessions, func(s host.Stored) bool { return s.ID == own[0].ID || s.ID == own[0].Parent }); i >= 0 {
		return sessions[i]
	}
	return host.Stored{}
}

// walk returns the regular files under dir, not yet identified.
func (a Archive) walk(dir string) (found []file, skipped []host.Skip) {
	if dir == "" {
		return nil, nil
	}
	tops := []string{dir}
	if filepath.Clean(dir) == a.ArchiveDir("") {
		tops = append(tops, filepath.Join(a.ConfigDir, "archived_sessions"))
	}
	for _, top := range tops {
		if info, err := os.Stat(top); err == nil && info.IsDir() {
			top += string(filepath.Separator) // so that a link to a folder is followed
		}
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				skipped = append(skipped, host.SkipFile(path, err))
			}
			if err == nil && !entry.IsDir() {
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
					found = append(found, file{path: path, info: info})
				}
			}
			return nil
		})
	}
	return found, skipped
}

func identifyAll(found []file) (files []file, skipped []host.Skip) {
	for _, f := range found {
		switch f, err := identify(f.path, f.info); {
		case err == nil:
			files = append(files, f)
		case !errors.Is(err, errForeign):
			skipped = append(skipped, host.SkipFile(f.path, err))
		}
	}
	return files, skipped
}

// join makes sessions of files, oldest first. Of two files of one thread, the later is read.
func join(files []file) (sessions []host.Stored) {
	threads := map[string]file{}
	for _, f := range files {
		if other, ok := threads[f.ID]; !ok || f.info.ModTime().After(other.info.ModTime()) {
			threads[f.ID] = f
		}
	}
	members := map[string][]file{}
	for _, f := range threads {
		id := f.ID
		for hops := 0; threads[id].Parent != "" && hops < len(threads); hops++ {
			id = threads[id].Parent
		}
		members[id] = append(members[id], f)
	}
	for id, files := range members {
		slices.SortFunc(files, func(a, b file) int {
			return cmp.Or(cmp.Compare(min(len(a.Parent), 1), min(len(b.Parent), 1)), a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID))
		})
		s := host.Stored{ID: id, Dir: files[0].Dir, Began: files[0].Began}
		for _, f := range files {
			s.Files, s.Size = append(s.Files, f.path), s.Size+f.info.Size()
			if f.info.ModTime().After(s.Modified) {
				s.Modified = f.info.ModTime()
			}
		}
		sessions = append(sessions, s)
	}
	slices.SortFunc(sessions, func(a, b host.Stored) int { return cmp.Or(a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID)) })
	return sessions
}
