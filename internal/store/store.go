// Package store is the data folder: the only package that knows its file names
// and formats, which docs/files.md describes. It decides nothing.
//
// Many processes use one folder at once. Logs and ledgers only grow, by one
// append a line, and a line that is erased is overwritten where it stands; other
// files are replaced atomically; everything under cache/ can be deleted at any
// time. The folder is made on the first write.
//
// Files that every hook reads, or that have a line for each session, go through
// rawjson. The rest go through encoding/json.
package store

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"retro/internal/session"
)

const maxID = 128

// A Store is a data folder. [Session], [Project], [Ledger] and [Proposals] are its parts.
type Store struct {
	dir      string
	dialects session.Dialects
	refusal  error // why nothing may be written
	registry func() (Registry, error)
	here     Place
}

// Open returns the store in dir, whose logs are read with the dialects. It looks
// at the folder's format now, so a long-lived process opens it for each job.
func Open(dir string, dialects ...session.Dialect) Store {
	s := Store{dir: dir, dialects: dialects}
	s.refusal = s.checkFormat()
	s.registry = sync.OnceValues(s.ReadRegistry)
	return s
}

// Dir is the folder's path.
func (s Store) Dir() string { return s.dir }

// Writable returns the error that every write will give, or nil. It wraps
// [ErrLaterFormat] if a later release has taken the folder over.
func (s Store) Writable() error { return s.refusal }

// An ID names a session or a proposal. It becomes part of a file name, so make
// one from outside input with ParseID.
type ID string

// ParseID refuses an id that is not safe in a file name.
func ParseID(id string) (ID, error) {
	if id == "" {
		return "", errors.New("the id is empty")
	}
	isUnsafe := func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && r != '-' && r != '_' && r != '.'
	}
	if len(id) > maxID || id[0] == '.' || strings.ContainsFunc(id, isUnsafe) {
		return "", fmt.Errorf("%.60q is not an id: expected up to %d letters, digits, dots, dashes and underscores", id, maxID)
	}
	return ID(id), nil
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
