package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retro/internal/digest"
	"retro/internal/rule"
)

// MaxOpen is how many lessons may be open before the lowest are archived.
const MaxOpen = 30

// A Set is a project's lessons with what this machine knows of them. It applies
// the rules of a lesson's life in memory, and leaves saving to its caller.
type Set struct {
	*Dir
	Sessions  *Sessions
	Approvals Approvals
	HalfLife  int
	Checkout  string // where fixes are made: the project's root or one of its worktrees
	Now       time.Time
	// Problems names each file that could not be read or saved, with the cause.
	Problems []string
}

// An Effect is what recording did to a lesson.
type Effect string

// The effects.
const (
	Made      Effect = "made"
	Merged    Effect = "merged"
	Reopened  Effect = "reopened"
	Unchanged Effect = "unchanged"
)

// Record files a report under the lesson that has its id or one of its
// signatures, or else as a new one. The words of a lesson that exists are the
// person's to change, so a report can only add to them.
func (set *Set) Record(report Lesson, seen []Sighting) (*Lesson, Effect) {
	l := set.Find(report.ID)
	for _, signature := range report.Signatures {
		l = cmp.Or(l, set.WithSignature(set.Sessions.withFormer(signature)...))
	}
	effect := Merged
	if l == nil {
		l, effect = &report, Made
		l.Status, l.RecordedAt = New, set.Now.UTC().Truncate(time.Millisecond)
		set.Lessons = append(set.Lessons, l)
	}
	changed := effect == Made
	for _, signature := range report.Signatures {
		if set.WithSignature(signature) == nil {
			l.Signatures, changed = append(l.Signatures, signature), true
		}
	}
	cited, reopens := set.cite(l, append(slices.Clone(seen), set.Sessions.sightings(l)...))
	if reopens {
		l.Set(New, set.Sessions.Moment(set.Now), "seen again")
		effect = Reopened
	}
	proposed := l.propose(report.Proposal)
	if !proposed && !cited && !changed {
		return l, Unchanged
	}
	return l, effect
}

// propose keeps a fix that an open lesson does not have yet, and reports whether it did.
func (l *Lesson) propose(p Proposal) bool {
	const maxAlternatives = 3
	isSame := func(known Proposal) bool { return known.Change == p.Change }
	switch {
	case l.Proposal.Change == "":
		l.Proposal = p
	case !l.Status.IsOpen() || isSame(l.Proposal) || slices.ContainsFunc(l.Alternatives, isSame) || len(l.Alternatives) >= maxAlternatives:
		return false
	default:
		l.Alternatives = append(l.Alternatives, p)
	}
	return true
}

// WithSignature returns the lesson that holds the first of the signatures that any does, or nil.
func (set *Set) WithSignature(signatures ...string) *Lesson {
	for _, signature := range signatures {
		if i := slices.IndexFunc(set.Lessons, func(l *Lesson) bool { return slices.Contains(l.Signatures, signature) }); i >= 0 {
			return set.Lessons[i]
		}
	}
	return nil
}

// cite adds evidence, and reports whether some was new, and whether it reopens the lesson.
func (set *Set) cite(l *Lesson, seen []Sighting) (cited, reopens bool) {
	closed := l.Last(Evicted).Moment()
	if l.Status == Accepted {
		closed = set.AcceptedAt(l)
	}
	for _, s := range seen {
		if !l.Cite(s, set.Sessions.Starts) {
			continue
		}
		cited = true
		isLater := closed.Precedes(s.Session, s.Steps[0], s.At)
		reopens = reopens || isLater && (l.Status == Evicted || l.Status == Accepted && !set.wasCaught(l, s.Session, closed))
	}
	return cited, reopens
}

// wasCaught reports whether the lesson did its job in a session, which is no reason to reopen it.
func (set *Set) wasCaught(l *Lesson, session string, accepted rule.Moment) bool {
	i := slices.IndexFunc(set.Sessions.Digests, func(d digest.Digest) bool { return d.ID == session })
	return i >= 0 && readSession(&set.Sessions.Digests[i], l, accepted).verdict() == Caught
}

// AcceptedAt is when the lesson took effect on this machine.
func (set *Set) AcceptedAt(l *Lesson) rule.Moment {
	accepted := l.Last(Accepted).Moment()
	if approval := set.Approvals[l.ID]; approval.Since.At.After(accepted.At) {
		return approval.Since
	}
	return accepted
}

// Outcome says whether a lesson in force has held.
func (set *Set) Outcome(l *Lesson) Outcome { return set.Sessions.Outcome(l, set.AcceptedAt(l)) }

// Review brings lessons up to date with the failures logged since they were
// recorded, which may reopen them. An accepted lesson is only judged here once
// this machine has approved it.
func (set *Set) Review() {
	for _, l := range set.Lessons {
		note := ""
		switch _, approved := set.Approvals.Of(l); {
		case l.Status == Rejected, len(l.Signatures) == 0:
		case l.Status != Accepted:
			_, reopens := set.cite(l, set.Sessions.sightings(l))
			if reopens {
				note = "seen again"
			}
		case approved:
			if o := set.Outcome(l); o.Verdict == Recurred {
				set.cite(l, set.Sessions.sightings(l))
				note = fmt.Sprintf("recurred: failed in %d of %d sessions since, recalled %d, guarded %d", o.SessionsSince, o.TotalSince, o.Recalled, o.Guarded)
			}
		}
		if note != "" {
			l.Set(New, set.Sessions.Moment(set.Now), note)
		}
	}
}

// Cap archives the lowest lessons beyond MaxOpen, but none marked later, and returns their ids.
func (set *Set) Cap() (evicted []string) {
	open := set.Ranked(Status.IsOpen)
	excess := len(open) - MaxOpen
	for _, l := range slices.Backward(open) {
		if len(evicted) < excess && l.Status != Later {
			l.Set(Evicted, set.Sessions.Moment(set.Now), "")
			evicted = append(evicted, l.ID)
		}
	}
	return evicted
}

// Score is the lesson's score in this project.
func (set *Set) Score(l *Lesson) float64 { return l.Score(set.Sessions.Starts, set.HalfLife) }

// Ranked returns the lessons whose status is wanted, best first.
func (set *Set) Ranked(wanted func(Status) bool) []*Lesson {
	ranked := slices.DeleteFunc(slices.Clone(set.Lessons), func(l *Lesson) bool { return !wanted(l.Status) })
	slices.SortFunc(ranked, func(x, y *Lesson) int {
		return cmp.Or(cmp.Compare(set.Score(y), set.Score(x)), y.seenAt().Compare(x.seenAt()), cmp.Compare(x.ID, y.ID))
	})
	return ranked
}
