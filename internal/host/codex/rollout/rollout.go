// Package rollout turns Codex's own records of past sessions into the steps
// that the hooks would have logged.
//
// A call can be in a rollout as the model made it, as an item or event at its
// end, or both. Which of them are kept has changed with versions, so the reader
// takes the first record that says how a call ended, and passes over the rest.
package rollout

import (
	"cmp"
	"io"
	"os"
	"slices"
	"time"

	"retro/internal/host"
	"retro/internal/rawjson"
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

// Holds implements [host.Archive].
func (Archive) Holds(s host.Stored, test func(io.Reader) bool) bool {
	return slices.ContainsFunc(s.Files, func(path string) bool {
		passes := false
		err := withText(path, 0, func(text io.Reader, _ bool) error {
			passes = test(text)
			return nil
		})
		return passes || err != nil
	})
}

// Ended implements [host.Archive]. A file's own time will not do, since copying or compressing it changes that.
func (Archive) Ended(s host.Stored) time.Time {
	const tail = 64 << 10
	ended := s.Began
	for _, path := range s.Files {
		var last rawjson.Value
		readRecords(path, tail, func(r record) { last = cmp.Or(r.timestamp, last) })
		at := session.ParseTime(last.Text())
		if at.IsZero() {
			return s.Modified
		}
		if at.After(ended) {
			ended = at
		}
	}
	return ended
}
