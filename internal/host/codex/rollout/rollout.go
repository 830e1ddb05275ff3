// Package rollout turns Codex's own records of past sessions into the steps
// that the hooks would have logged.
//
// A call can be in a rollout as the model made it, as an item or event at its
// end, or both. Which of them are kept has changed with versions, so the reader
// takes the first record that says how a call ended, and passes over the rest.
package rollout

import (
	"cmp"
	"os"
	"slices"
	"time"

	"retro/internal/host"
	"retro/internal/session"
)

// Archive implements [host.Archive].
type Archive struct{ ConfigDir string }

// An entry is a step, with the time by which it is ordered among other files' steps.
type entry struct {
	step       session.Step
	ended      time.Time
	unanswered bool // it is a call that may yet get a result
}

// Read implements [host.Archive].
func (Archive) Read(source host.Stored, depth host.Depth) (t host.Transcript) {
	var entries, unanswered []entry
	ended := map[string]bool{}
	for _, path := range source.Files {
		var f file
		info, err := os.Stat(path)
		if err == nil {
			f, err = identify(path, info)
		}
		if err != nil {
			t.Skipped = append(t.Skipped, host.SkipFile(path, err))
			continue
		}
		r := reader{meta: f.Meta, depth: depth.Depth, ended: ended}
		t.Skipped = append(t.Skipped, readRecords(path, depth.Tail, r.take)...)
		t.Version = cmp.Or(t.Version, f.Version)
		for _, e := range r.finish() {
			if e.unanswered {
				unanswered = append(unanswered, e)
			} else {
				entries = append(entries, e)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.ended.Compare(b.ended) })
	for _, e := range append(entries, unanswered...) {
		t.Steps = append(t.Steps, e.step)
	}
	t.Running = len(unanswered)
	return t
}
