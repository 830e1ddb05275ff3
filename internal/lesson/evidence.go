package lesson

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/friction"
)

// A Sighting is evidence with the time of its last step.
type Sighting struct {
	friction.Evidence `yaml:",inline"`
	At                time.Time `yaml:"at"`
}

// Covers reports whether the lesson already cites all of these steps.
func (l *Lesson) Covers(e friction.Evidence) bool {
	return slices.ContainsFunc(l.Evidence, func(have friction.Evidence) bool {
		return have.Session == e.Session && have.Steps[0] <= e.Steps[0] && e.Steps[1] <= have.Steps[1]
	})
}

// cites reports whether the lesson or one of its additions has a session as evidence.
func (l *Lesson) cites(session string) bool {
	for _, a := range l.additions {
		if slices.ContainsFunc(a.Evidence, func(s Sighting) bool { return s.Session == session }) {
			return true
		}
	}
	return slices.ContainsFunc(l.Evidence, func(e friction.Evidence) bool { return e.Session == session })
}

// Cite adds evidence, and returns as much of it as was new. Cost and recurrence
// grow by what was added, so that a figure set by hand stays in them. starts is
// as for Score.
func (l *Lesson) Cite(starts []time.Time, seen ...Sighting) (added []Sighting) {
	steps, sessions := measure(l.Evidence)
	for _, s := range seen {
		if l.Covers(s.Evidence) {
			continue
		}
		l.noteEdit()
		if len(l.Evidence) == 0 || s.At.After(l.seenAt()) {
			l.LastSeenAt, l.LastSeen = s.At, Ordinal(starts, s.At)
		}
		l.Evidence, added = join(l.Evidence, s.Evidence), append(added, s)
	}
	stepsNow, sessionsNow := measure(l.Evidence)
	l.Cost += float64(stepsNow - steps)
	l.Recurrence += sessionsNow - sessions
	return added
}

// join adds a range to evidence, as one with any that it overlaps.
func join(evidence []friction.Evidence, e friction.Evidence) []friction.Evidence {
	overlaps := func(have friction.Evidence) bool {
		return have.Session == e.Session && have.Steps[1] >= e.Steps[0] && have.Steps[0] <= e.Steps[1]
	}
	at := slices.IndexFunc(evidence, overlaps)
	if at < 0 {
		return append(evidence, e)
	}
	joined := e
	for _, have := range evidence[at:] {
		if overlaps(have) {
			joined.Steps = [2]int{min(have.Steps[0], joined.Steps[0]), max(have.Steps[1], joined.Steps[1])}
		}
	}
	return slices.Insert(slices.DeleteFunc(evidence, overlaps), at, joined)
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
