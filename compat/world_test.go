package compat

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/compat/fixture"
)

// A world is a scratch home folder and a project.
type world struct {
	t                                  *testing.T
	root, home, project, data, hostDir string
	memory                             string
	place                              fixture.Place
	env                                []string // all that its programs get
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	w := &world{t: t, root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "shop")}
	w.data = filepath.Join(w.home, ".claude", "plugins", "data", "retro-retro")
	w.place = fixture.Place{Root: root, Home: w.home}
	w.hostDir = w.place.HostDir()
	w.memory = filepath.Join(w.hostDir, "memory")
	temp := filepath.Join(root, "temp")
	w.env = []string{"HOME=" + w.home, "TMPDIR=" + temp, "TZ=UTC", "CLAUDE_PROJECT_DIR=" + w.project, "CLAUDE_PLUGIN_DATA=" + w.data}
	// Both are repositories of their own, so that no program takes one that
	// surrounds the test's folder for its project, and writes there.
	for _, dir := range []string{w.project, temp} {
		writeFile(t, filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/main\n")
	}
	check(t, os.MkdirAll(w.home, 0o700))
	return w
}

// files maps slash-separated paths to contents.
type files map[string]string

func readTree(t *testing.T, dir string) files {
	t.Helper()
	tree := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[path] = readFile(t, filepath.Join(dir, path))
		}
		return err
	}))
	return tree
}

// world returns a fresh copy of the release's world.
func (r release) world(t *testing.T) *world {
	t.Helper()
	return r.load(t, readTree(t, filepath.Join(r.dir, "world")))
}

func (r release) load(t *testing.T, stored files) *world {
	t.Helper()
	w := newWorld(t)
	w.place.Days = fixture.DaysSince(r.recorded)
	check(t, w.place.Write(stored))
	return w
}

// capture returns the world's files with placeholders. It leaves out cache/,
// whose byte offsets and binary records hold only where they were written.
func (w *world) capture() files {
	stored := files{}
	for path, text := range readTree(w.t, w.root) {
		if !strings.Contains(path, "/.git/") && !strings.Contains(path, "/cache/") {
			stored[w.place.Abstract(path)] = w.place.Abstract(text)
		}
	}
	return stored
}
