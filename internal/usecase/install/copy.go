package install

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// pluginOf returns the built plugin in whose bin/ a program lies.
func pluginOf(program string) (string, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return "", fmt.Errorf("finding this program: %w", err)
	}
	dir, suffix := filepath.Dir(filepath.Dir(program)), filepath.Ext(program)
	for _, part := range []string{"bin/retro-mcp" + suffix, "bin/retro-hook" + suffix, "skills/retro"} {
		if _, err := os.Stat(filepath.Join(dir, part)); err != nil || filepath.Base(filepath.Dir(program)) != "bin" {
			return "", fmt.Errorf("%s is not part of a whole plugin: run bin/retro-mcp in an unpacked release zip, or make install in a checkout", program)
		}
	}
	return dir, nil
}

func stagingDir(dir string) string { return dir + ".new" }

// update makes dir a copy of source. Sessions may be running it, so it is never
// missing: all is copied beside it first, and then each file that differs is renamed into place.
func update(dir, source string) error {
	staged := stagingDir(dir)
	if err := os.RemoveAll(staged); err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	if err := os.CopyFS(staged, os.DirFS(source)); err != nil {
		return err
	}
	wanted := map[string]bool{}
	err := fs.WalkDir(os.DirFS(staged), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		wanted[name] = true
		return place(filepath.Join(dir, name), filepath.Join(staged, name), entry.IsDir())
	})
	if err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if wanted[name] || err != nil {
			return err
		}
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

// place puts a file at a path, or makes a folder there.
func place(to, from string, isFolder bool) error {
	if old, err := os.Lstat(to); err == nil && old.IsDir() != isFolder {
		if err := os.RemoveAll(to); err != nil {
			return err
		}
	}
	switch {
	case isFolder:
		return os.MkdirAll(to, 0o755)
	case isSame(to, from):
		return nil
	}
	return os.Rename(from, to)
}

func isSame(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || infoA.Mode() != infoB.Mode() {
		return false
	}
	dataA, errA := os.ReadFile(a)
	dataB, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(dataA, dataB)
}
