package forget

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/textfile"
	"retro/internal/workspace"
)

// eraseChronicles removes the chronicles of forgotten sessions. It goes by the
// id in each file, since a chronicle's name can pass to another session.
func (j job) eraseChronicles() error {
	st := j.ws.Store
	forgotten, err := st.Forgotten()
	if err != nil {
		return err
	}
	unlock, err := st.Lock(store.ChroniclesLock, workspace.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	for _, dir := range j.chronicleDirs() {
		entries, listErr := os.ReadDir(dir)
		if !errors.Is(listErr, fs.ErrNotExist) {
			err = errors.Join(err, listErr)
		}
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); forgotten.Has(chronicled(path)) {
				err = errors.Join(err, os.Remove(path))
			}
		}
	}
	return err
}

func (j job) chronicleDirs() (dirs []string) {
	if j.root != "" {
		for _, root := range j.places() {
			for _, h := range j.ws.Hosts {
				dirs = append(dirs, h.ChronicleDir(root))
			}
		}
	}
	for _, id := range j.ids {
		if info, err := j.ws.Store.Session(id).Info(); err == nil && info.Chronicle != "" {
			dirs = append(dirs, filepath.Dir(info.Chronicle))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// chronicled returns the session whose chronicle a file is, or "".
func chronicled(path string) store.ID {
	for line := range strings.Lines(textfile.Frontmatter(textOf(path)).Front) {
		if id, named := strings.CutPrefix(line, "session_id:"); named {
			return store.ID(strings.Trim(id, " \t\r\n\"'"))
		}
	}
	return ""
}

// textOf returns a file's text. One that cannot be read names no session.
func textOf(path string) string {
	raw, _ := textfile.Read(path)
	text, _ := textfile.Decode(raw)
	return text
}

// citing returns the lesson files that name any of the sessions, in every checkout that counts them.
func (j job) citing() (paths []string) {
	for _, root := range append(j.readers(), j.ws.Root) {
		for _, checkout := range append(project.Worktrees(root), root) {
			for _, folder := range lesson.Folders(checkout, j.ws.Config.Load(checkout, root).Dir) {
				paths = append(paths, j.citingIn(folder)...)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (j job) citingIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // most projects have none
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() {
			paths = append(paths, j.citingIn(path)...)
			continue
		}
		text := textOf(path)
		if slices.ContainsFunc(j.ids, func(id store.ID) bool { return store.Mentions(text, string(id)) }) {
			paths = append(paths, path)
		}
	}
	return paths
}
