package rig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

// sources are the parts of the checkout that building and installing read.
var sources = []string{
	".claude-plugin", ".codex-plugin", ".gitattributes", ".gitignore", ".mcp.json", "Makefile", "README.md", "go.mod", "go.sum",
	"agents", "bin", "cmd", "docs", "hooks", "internal", "opencode", "scripts", "skills",
}

// snapshot copies the sources once. Reading them in this process is also what
// tells go test that a cached result is out of date.
var snapshot = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(scratch, "source")
	return dir, copySources(dir, root)
})

var stage = sync.OnceValues(func() (string, error) {
	source, err := snapshot()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(scratch, "plugin")
	_, err = output(filepath.Join(source, "scripts", "stage.sh"), dir)
	return dir, err
})

// Plugin returns the folder of the complete plugin, with real programs in bin/.
// It is built once and shared, so tests must not change it.
func Plugin(t *testing.T) string {
	t.Helper()
	dir, err := stage()
	check(t, err)
	return dir
}

// Checkout returns a new copy of the plain repository, inside the home folder.
func (h *Home) Checkout(name string) string {
	h.t.Helper()
	Plugin(h.t) // fills Go's caches, since a Home cannot download modules
	source, err := snapshot()
	check(h.t, err)
	dir := filepath.Join(h.Dir, name)
	check(h.t, copySources(dir, source))
	return dir
}

func copySources(to, from string) error {
	defer holdForks()()
	if err := os.MkdirAll(to, 0o755); err != nil {
		return err
	}
	for _, name := range sources {
		if err := copyPath(filepath.Join(to, name), filepath.Join(from, name)); err != nil {
			return err
		}
	}
	return nil
}

// holdForks keeps parallel tests from starting processes while a script is
// written. A child would inherit the open file, and running the script would
// then fail with "text file busy".
func holdForks() (release func()) {
	syscall.ForkLock.RLock()
	return syscall.ForkLock.RUnlock
}

// copyPath copies a file or a folder, if it exists.
func copyPath(to, from string) error {
	info, err := os.Stat(from)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return os.CopyFS(to, os.DirFS(from))
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode())
}
