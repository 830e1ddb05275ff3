package session

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// The thresholds of worthiness.
const (
	minChanges       = 3
	minFiles         = 2
	minSpan          = 20 * time.Minute
	minTestedChanges = 2
	minActions       = 30
	minFailures      = 5
	minRefusals      = 2
)

// Counts are how much work a run of steps holds. Everything that counts a
// session has them from [Count].
type Counts struct {
	Prompts    int  `json:"prompts"`
	Calls      int  `json:"calls"`
	Edits      int  `json:"edits"`       // that went through
	Writes     int  `json:"writes"`      // that went through
	ShellCalls int  `json:"shell_calls"` // failed ones too, but none that were stopped
	Failures   int  `json:"failures"`
	Refusals   int  `json:"refusals"` // by the person
	Committed  bool `json:"committed,omitempty"`
}

// Plus returns the counts of two runs of steps together.
func (c Counts) Plus(more Counts) Counts {
	return Counts{
		Prompts: c.Prompts + more.Prompts, Calls: c.Calls + more.Calls,
		Edits: c.Edits + more.Edits, Writes: c.Writes + more.Writes, ShellCalls: c.ShellCalls + more.ShellCalls,
		Failures: c.Failures + more.Failures, Refusals: c.Refusals + more.Refusals, Committed: c.Committed || more.Committed,
	}
}

// A Tally is Counts, with what else decides whether the work deserves a retro.
type Tally struct {
	Counts
	Files    []string // changed, in the order first touched
	RanTests bool
	First    time.Time // of the calls that are not reads or searches
	Last     time.Time
}

// Count tallies steps.
func Count(steps []Step) Tally {
	var t Tally
	for _, s := range steps {
		t.Add(s)
	}
	return t
}

// Add counts one step.
func (t *Tally) Add(s Step) {
	if s.Kind == Prompt {
		t.Prompts++
	}
	if s.Kind != Call {
		return
	}
	t.Calls++
	if !s.OnlyReads() && !s.Time.IsZero() {
		if t.First.IsZero() || s.Time.Before(t.First) {
			t.First = s.Time
		}
		if s.Time.After(t.Last) {
			t.Last = s.Time
		}
	}
	switch {
	case s.Outcome.IsFailure():
		t.Failures++
	case s.RefusedByPerson():
		t.Refusals++
		return
	case s.Outcome.IsRefusal(), s.Outcome == Guarded:
		return
	}
	// An unknown outcome is not a failure, so it counts.
	done := !s.Outcome.IsFailure()
	switch {
	case s.Op == Shell:
		t.ShellCalls++
		t.RanTests = t.RanTests || s.RanTests && s.Outcome != Rejected
		t.Committed = t.Committed || s.Committed && done
	case s.Op == Edit && done:
		t.Edits++
		t.touch(s.Paths)
	case s.Op == Write && done:
		t.Writes++
		t.touch(s.Paths)
	}
}

func (t *Tally) touch(paths []string) {
	for _, path := range paths {
		if !slices.Contains(t.Files, path) {
			t.Files = append(t.Files, path)
		}
	}
}

// Reasons says why the work deserves a retro, or is empty if it does not.
func (t *Tally) Reasons() string {
	var reasons []string
	add := func(holds bool, reason string) {
		if holds {
			reasons = append(reasons, reason)
		}
	}
	n := strconv.Itoa
	changes, span := t.Edits+t.Writes, t.Last.Sub(t.First)
	broad := changes >= minChanges && len(t.Files) >= minFiles

	add(broad, n(changes)+" edits across "+n(len(t.Files))+" files")
	add(span >= minSpan, n(int(span.Minutes()))+" minutes of work")
	add(t.Committed, "committed during session")
	add(t.RanTests && changes >= minTestedChanges && !broad, "ran tests + "+n(changes)+" edits")
	add(changes+t.ShellCalls >= minActions, n(changes+t.ShellCalls)+" tool calls")
	add(t.Failures >= minFailures, n(t.Failures)+" failed calls")
	add(t.Refusals >= minRefusals, n(t.Refusals)+" refusals")
	return strings.Join(reasons, " + ")
}
