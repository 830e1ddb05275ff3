package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"retro/internal/atomicfile"
)

// The journal's folder holds:
//
//	lock                  held while the memory folder is being changed
//	pending.json          the transaction under way, or cut short
//	applied-000001.json   the records of each finished transaction
const (
	lockFile      = "lock"
	pendingFile   = "pending.json"
	appliedPrefix = "applied-"
	appliedSuffix = ".json"

	lockWait = 10 * time.Second
)

// A record is an applied change, with what it takes to undo it.
type record struct {
	ID       string    `json:"id"` // the proposal's
	Time     time.Time `json:"ts"`
	Action   string    `json:"action"`
	Name     string    `json:"name"`
	Evidence string    `json:"evidence,omitempty"`
	Undoes   string    `json:"undoes,omitempty"` // for a revert, the other record's ID

	Before     *version `json:"before,omitempty"`
	After      string   `json:"after,omitempty"` // the file's sum
	ContentSum string   `json:"gist,omitempty"`  // see memoryFile.contentSum
	Edits      []edit   `json:"index,omitempty"`
	OwnIndex   bool     `json:"own_index,omitempty"` // retro made MEMORY.md, so it goes with its last line
}

func newRecord(id string, c *change, now time.Time, ownIndex bool) *record {
	r := &record{
		ID: id, Time: now.UTC().Truncate(time.Second), Action: c.Action, Name: c.Name, Evidence: c.Evidence,
		Before: c.before, After: c.after.sum(), Edits: c.edits, OwnIndex: ownIndex,
	}
	if c.after != nil {
		r.ContentSum = newMemoryFile(c.Name, c.after).contentSum()
	}
	if c.undoes != nil {
		r.Undoes = c.undoes.ID
	}
	return r
}

// history is every change that was applied to a folder.
type history struct {
	records []*record // oldest first
	last    int       // the number of the last transaction
	damaged []string  // files that could not be read, whose changes cannot be reverted
}

func (f Folder) appliedPath(seq int) string {
	return filepath.Join(f.Journal, fmt.Sprintf("%s%06d%s", appliedPrefix, seq, appliedSuffix))
}

func (f Folder) readHistory() (history, error) {
	entries, err := os.ReadDir(f.Journal)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return history{}, fmt.Errorf("cannot read the memory journal: %w", err)
	}
	var h history
	for _, entry := range entries {
		number, ok := strings.CutPrefix(strings.TrimSuffix(entry.Name(), appliedSuffix), appliedPrefix)
		seq, err := strconv.Atoi(number)
		if !ok || err != nil {
			continue
		}
		h.last = max(h.last, seq)
		path := filepath.Join(f.Journal, entry.Name())
		var records []*record
		if readJSON(path, &records) != nil || slices.ContainsFunc(records, (*record).invalid) {
			h.damaged = append(h.damaged, path)
			continue
		}
		h.records = append(h.records, records...)
	}
	return h, nil
}

func (r *record) invalid() bool {
	return r == nil || !filepath.IsLocal(r.Name) || slices.ContainsFunc(r.Edits, func(e edit) bool { return e.At < 0 })
}

func (h history) has(id string) bool {
	return slices.ContainsFunc(h.records, func(r *record) bool { return r.ID == id })
}

func (h history) reverted(id string) bool {
	return slices.ContainsFunc(h.records, func(r *record) bool { return r.Undoes != "" && r.Undoes == id })
}

// undoable returns the change that a revert of name would undo, or nil. Reverts
// are passed over, so that each one goes a step further back.
func (h history) undoable(name string) *record {
	for _, r := range slices.Backward(h.records) {
		if r.Name == name && r.Action != ActionRevert && !h.reverted(r.ID) {
			return r
		}
	}
	return nil
}

func (h history) ownsIndex() bool {
	return len(h.records) > 0 && h.records[len(h.records)-1].OwnIndex
}

// lock keeps other retro processes out. Claude Code takes no lock, so each
// write also checks its file at the last moment.
func (f Folder) lock() (unlock func(), err error) {
	if err := os.MkdirAll(f.Journal, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the memory journal: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(f.Journal, lockFile), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another session is changing this memory folder: try again in a moment")
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock the memory journal: %w", err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func readJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, v)
}

func writeJSON(path string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
