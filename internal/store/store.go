// Package store is the data folder: the only package that knows its file names
// and formats, which docs/files.md describes.
//
// Many processes use one folder at once. Logs and ledgers only grow, by one
// append a line; other files are replaced atomically; everything under cache/
// can be deleted at any time. The folder is made on the first write.
package store

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"retro/internal/atomicfile"
	"retro/internal/session"
)

const (
	dirMode  = 0o700
	fileMode = 0o600
	maxID    = 128
)

// A Store is a data folder.
type Store struct {
	dir      string
	dialects session.Dialects
}

// At returns the store in dir, without touching the disk. Its logs are read with the dialects.
func At(dir string, dialects ...session.Dialect) Store { return Store{dir, dialects} }

// Dir is the folder's path.
func (s Store) Dir() string { return s.dir }

// An ID names a session or a proposal. It becomes part of a file name, so make
// one from outside input with ParseID.
type ID string

// ParseID refuses an id that is not safe in a file name.
func ParseID(id string) (ID, error) {
	if id == "" {
		return "", errors.New("the id is empty")
	}
	safe := len(id) <= maxID && id[0] != '.' && !strings.ContainsFunc(id, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_' && r != '.'
	})
	if !safe {
		return "", fmt.Errorf("%.60q is not an id: expected up to %d letters, digits, dots, dashes and underscores", id, maxID)
	}
	return ID(id), nil
}

// Lock takes the lock that guards check-then-append on the ledgers and stamps.
// It gives up after wait. The system releases it if its holder dies.
func (s Store) Lock(wait time.Duration) (unlock func(), err error) {
	return s.lock("retro.lock", wait)
}

// LockHistory takes the lock that an import or a sweep holds while it works.
// No hook waits for it.
func (s Store) LockHistory(wait time.Duration) (unlock func(), err error) {
	return s.lock("history.lock", wait)
}

// LockChronicles takes the lock that guards rewriting a chronicle.
func (s Store) LockChronicles(wait time.Duration) (unlock func(), err error) {
	return s.lock("chronicles.lock", wait)
}

func (s Store) lock(name string, wait time.Duration) (unlock func(), err error) {
	const retry = 2 * time.Millisecond
	lock := flock.New(s.path(name), flock.SetPermissions(fileMode))
	for waited := time.Duration(0); ; waited += retry {
		var locked bool
		err := inFolder(lock.Path(), func() (err error) { locked, err = lock.TryLock(); return err })
		switch {
		case err != nil:
			return nil, err
		case locked:
			return func() { _ = lock.Unlock() }, nil
		case waited >= wait:
			return nil, fmt.Errorf("another process has held %s for over %v: try again", lock.Path(), wait)
		}
		time.Sleep(retry)
	}
}

func (s Store) path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// key turns any text into a file name.
func key(text string) string {
	h := fnv.New64a()
	h.Write([]byte(text))
	return strconv.FormatUint(h.Sum64(), 36)
}

// inFolder runs write, and again after making path's folder if that was missing.
func inFolder(path string, write func() error) error {
	err := write()
	for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < 3; tries++ {
		if err = os.MkdirAll(filepath.Dir(path), dirMode); err == nil {
			err = write()
		}
	}
	return err
}

// replace writes a small file atomically, without waiting for the disk.
func replace(path, text string) error {
	return inFolder(path, func() error { return atomicfile.WriteFast(path, []byte(text), fileMode) })
}

// create writes a file unless it exists, and reports whether it did.
func create(path, text string) (created bool, err error) {
	err = inFolder(path, func() error {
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
func ensure(path, text string) error {
	if size(path) > 0 {
		return nil
	}
	created, err := create(path, text)
	if !created && err == nil && size(path) == 0 {
		return replace(path, text)
	}
	return err
}

// readSmall returns a small file's text, or "" if it cannot be read.
func readSmall(path string) string {
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

func readTime(path string) time.Time { return session.ParseTime(readSmall(path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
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

// idIn returns the id in a file name of the form prefix + id + suffix.
func idIn(name, prefix, suffix string) (ID, bool) {
	name, hasPrefix := strings.CutPrefix(name, prefix)
	name, hasSuffix := strings.CutSuffix(name, suffix)
	if !hasPrefix || !hasSuffix {
		return "", false
	}
	id, err := ParseID(name)
	return id, err == nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
