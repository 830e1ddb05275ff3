package lesson

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/friction"
)

// A Sighting is evidence with the time of its last step.
type Sighting struct {
	friction.Evidence
	At time.Time
}

// Covers reports whether the lesson already cites all of these steps.
func (l *Lesson) Covers(e friction.Evidence) bool {
	return slices.ContainsFunc(l.Evidence, func(have friction.Evidence) bool {
		return have.Session == e.Session && have.Steps[0] <= e.Steps[0] && e.Steps[1] <= have.Steps[1]
	})
}

// Cite adds evidence, and reports whether any of it was new. Cost and
// recurrence grow by what was added, so that a figure set by hand stays in them.
// starts is as for Score.
func (l *Lesson) Cite(s Sighting, starts []time.Time) bool {
	if l.Covers(s.Evidence) {
		return false
	}
	l.noteEdit()
	steps, sessions := measure(l.Evidence)
	joined, at := s.Evidence, len(l.Evidence)
	var kept []friction.Evidence
	for _, have := range l.Evidence {
		if have.Session != joined.Session || have.Steps[1] < s.Steps[0] || have.Steps[0] > s.Steps[1] {
			kept = append(kept, have)
			continue
		}
		joined.Steps, at = [2]int{min(have.Steps[0], joined.Steps[0]), max(have.Steps[1], joined.Steps[1])}, len(kept)
	}
	l.Evidence = slices.Insert(kept, at, joined)
	stepsNow, sessionsNow := measure(l.Evidence)
	l.Cost += float64(stepsNow - steps)
	l.Recurrence += sessionsNow - sessions
	if steps == 0 || s.At.After(l.seenAt()) {
		l.LastSeenAt, l.LastSeen = s.At, Ordinal(starts, s.At)
	}
	return true
}

// measure counts the steps that evidence covers, each once, and its sessions.
func measure(evidence []friction.Evidence) (steps, sessions int) {
	sorted := slices.SortedFunc(slices.Values(evidence), func(a, b friction.Evidence) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), a.Steps[0]-b.Steps[0])
	})
	counted := 0
	for i, e := range sorted {
		if i == 0 || e.Session != sorted[i-1].Session {
			sessions, counted = sessions+1, e.Steps[0]-1
		}
		steps += max(e.Steps[1]-max(e.Steps[0]-1, counted), 0)
		counted = max(counted, e.Steps[1])
	}
	return steps, sessions
}
