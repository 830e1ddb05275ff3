package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/atomicfile"
	"retro/internal/session"
)

const (
	dirMode  = 0o700
	fileMode = 0o600
)

// ErrDamaged means that a file can be read, but is not what retro wrote.
var ErrDamaged = errors.New("the file is damaged")

// write runs change, and again after making path's folder if that was missing.
// Every write to the folder goes through here or through remove.
func (s Store) write(path string, change func() error) error {
	if s.refusal != nil {
		return s.refusal
	}
	err := change()
	for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < 3; tries++ {
		err = os.MkdirAll(filepath.Dir(path), dirMode)
		if err == nil {
			err = change()
		}
	}
	return err
}

// remove deletes a file, and reports whether it was there. Of several
// processes that remove one file, one is told so.
func (s Store) remove(path string) (existed bool, err error) {
	if s.refusal != nil {
		return false, s.refusal
	}
	err = os.Remove(path)
	return err == nil, unlessMissing(err)
}

// discard deletes those of the files that exist.
func (s Store) discard(paths ...string) (err error) {
	for _, path := range paths {
		_, removeErr := s.remove(path)
		err = errors.Join(err, removeErr)
	}
	return err
}

// replace writes a small file atomically, without waiting for the disk.
func (s Store) replace(path, text string) error {
	return s.write(path, func() error { return atomicfile.WriteFast(path, []byte(text), fileMode) })
}

// replaceDurably is replace for a file that must survive a power cut.
func (s Store) replaceDurably(path, text string) error {
	return s.write(path, func() error { return atomicfile.Write(path, []byte(text), fileMode) })
}

// replaceJSON is replace for a value.
func (s Store) replaceJSON(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.replace(path, string(data)+"\n")
}

// replaceJSONDurably is replaceDurably for a value.
func (s Store) replaceJSONDurably(path string, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.replaceDurably(path, string(data)+"\n")
}

// create writes a file unless it exists, and reports whether it did.
func (s Store) create(path, text string) (created bool, err error) {
	err = s.write(path, func() error {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
		if err != nil {
			return err
		}
		_, err = f.WriteString(text)
		return errors.Join(err, f.Close())
	})
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	return err == nil, err
}

// ensure is create for a file that must not be empty, as a kill or a full disk can leave it.
func (s Store) ensure(path, text string) error {
	if size(path) > 0 {
		return nil
	}
	created, err := s.create(path, text)
	if !created && err == nil && size(path) == 0 {
		return s.replace(path, text)
	}
	return err
}

// readText returns a small file's text, trimmed. A missing file is empty.
func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimSpace(string(data)), unlessMissing(err)
}

// readHint is readText for a cache or a flag, whose loss costs only time or one message.
func readHint(path string) string {
	text, _ := readText(path)
	return text
}

// readJSON decodes a file, and reports whether there is one.
func readJSON(path string, into any) (found bool, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return false, unlessMissing(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return true, damaged(path, err)
	}
	return true, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s: %w: %w", path, ErrDamaged, cause)
}

func readTime(path string) time.Time { return session.ParseTime(readHint(path)) }

// stamp is a time as the files have it: in UTC, to the second.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// names lists a folder, unsorted. A missing one is empty.
func names(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, unlessMissing(err)
	}
	defer f.Close()
	found, err := f.Readdirnames(-1)
	return found, unlessMissing(err) // it may have been removed since it was opened
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
