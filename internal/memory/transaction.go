package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"retro/internal/atomicfile"
	"retro/internal/textfile"
)

// A transaction is a set of changes on its way to the disk. It is saved before
// the first write, and counts as done once its records are in the history.
type transaction struct {
	Seq     int       `json:"seq"`
	Writes  []write   `json:"writes"`
	Records []*record `json:"records"`
}

// A write replaces, makes or removes one file.
type write struct {
	Path   string   `json:"path"`
	Index  bool     `json:"index,omitempty"`
	Before *version `json:"before"`
	After  *version `json:"after"`
}

func (f Folder) pendingPath() string { return filepath.Join(f.Journal, pendingFile) }

// steps returns what committing tx does. Each step is atomic, and recoverLocked can
// take over after any of them.
func (f Folder) steps(tx *transaction) []func() error {
	steps := []func() error{func() error { return writeJSON(f.pendingPath(), tx) }}
	for _, w := range tx.Writes {
		steps = append(steps, w.do)
	}
	return append(steps, func() error { return writeJSON(f.appliedPath(tx.Seq), tx.Records) })
}

func (f Folder) commit(tx *transaction) error {
	if len(tx.Records) == 0 {
		return nil
	}
	for _, step := range f.steps(tx) {
		if err := step(); err != nil {
			if undoErr := f.recoverLocked(); undoErr != nil {
				return fmt.Errorf("%w; %w", err, undoErr)
			}
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	_ = os.Remove(f.pendingPath()) // if this fails, the next recovery removes it
	return nil
}

func (w write) do() error {
	now, err := readVersion(w.Path)
	if err != nil {
		return err
	}
	if now.sum() != w.Before.sum() {
		return fmt.Errorf("%s changed just now: apply again", w.Path)
	}
	return w.After.put(w.Path)
}

// Recover clears up after an Apply that was killed: the set of changes is
// undone unless it was complete, and its proposals can be applied again. What
// others wrote since is kept. With nothing to recover it writes nothing.
func (f Folder) Recover() error {
	if _, err := os.Stat(f.pendingPath()); f.Journal == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return f.recoverLocked()
}

// recoverLocked is Recover for a caller that holds the lock. It is safe to repeat.
func (f Folder) recoverLocked() error {
	removeTemps(f.Journal)
	var tx transaction
	if err := readJSON(f.pendingPath(), &tx); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil || slices.ContainsFunc(tx.Records, (*record).invalid) {
		return fmt.Errorf("the record of an interrupted memory change is damaged: look over %s, then delete %s", f.Dir, f.pendingPath())
	}
	if _, err := os.Stat(f.appliedPath(tx.Seq)); err != nil {
		if err := f.rollBack(&tx); err != nil {
			return fmt.Errorf("cannot undo an interrupted memory change, which is tried again at the next start: %w", err)
		}
	}
	return os.Remove(f.pendingPath())
}

func (f Folder) rollBack(tx *transaction) error {
	for _, w := range slices.Backward(tx.Writes) {
		removeTemps(filepath.Dir(w.Path))
		now, err := readVersion(w.Path)
		if errors.Is(err, textfile.ErrNotRegular) || errors.Is(err, textfile.ErrTooLarge) {
			continue // retro writes no such file, so someone else put it there
		} else if err != nil {
			return err
		}
		want := now
		if now.sum() == w.After.sum() {
			want = w.Before
		} else if w.Index && now != nil && now.sum() != w.Before.sum() {
			want = f.withoutEdits(now, tx)
		}
		if want.sum() != now.sum() {
			if err := want.put(w.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutEdits takes tx's edits out of an index that someone else has written
// to since. It may not have received them at all.
func (f Folder) withoutEdits(now *version, tx *transaction) *version {
	text, _ := now.decode()
	ix := parseIndex(text)
	for _, r := range slices.Backward(tx.Records) {
		file, _ := readVersion(f.path(r.Name + extension))
		if sum := file.sum(); sum != r.After && sum != r.Before.sum() {
			continue // the memory was edited too, so it stays and keeps its line
		}
		for _, e := range slices.Backward(r.Edits) {
			if ix.find(e.Old, e.At) < 0 {
				ix.undo(e)
			}
		}
	}
	return now.withText(ix.String())
}

func removeTemps(dir string) {
	entries, _ := os.ReadDir(dir) // a leftover that stays does no harm
	for _, entry := range entries {
		if atomicfile.IsTemp(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
