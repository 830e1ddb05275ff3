package lesson

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retro/internal/history"
)

// MaxOpen is how many lessons may be open before the lowest are archived.
const MaxOpen = 30

// A Book applies the rules of a lesson's life to a shelf. It changes lessons in
// memory, and leaves saving them to its caller.
type Book struct {
	*Shelf
	Past      *Past
	Approvals Approvals
	HalfLife  int
	Checkout  string // where fixes are made: the project's root or one of its worktrees
	Now       time.Time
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
func (b *Book) Record(report Lesson, seen []Sighting) (*Lesson, Effect) {
	l := b.Find(report.ID)
	for _, signature := range report.Signatures {
		l = cmp.Or(l, b.WithSignature(b.Past.withFormer(signature)...))
	}
	effect := Merged
	if l == nil {
		l, effect = &report, Made
		l.Status, l.RecordedAt = New, b.Now.UTC().Truncate(time.Millisecond)
		b.Lessons = append(b.Lessons, l)
	}
	changed := effect == Made
	for _, signature := range report.Signatures {
		if b.WithSignature(signature) == nil {
			l.Signatures, changed = append(l.Signatures, signature), true
		}
	}
	cited, reopens := b.cite(l, append(slices.Clone(seen), b.Past.sightings(l)...))
	if reopens {
		l.Set(New, b.Past.Moment(b.Now), "seen again")
		effect = Reopened
	}
	if proposed := l.propose(report.Proposal); !proposed && !cited && !changed {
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
func (b *Book) WithSignature(signatures ...string) *Lesson {
	for _, signature := range signatures {
		if i := slices.IndexFunc(b.Lessons, func(l *Lesson) bool { return slices.Contains(l.Signatures, signature) }); i >= 0 {
			return b.Lessons[i]
		}
	}
	return nil
}

// cite adds evidence, and reports whether some was new, and whether it reopens the lesson.
func (b *Book) cite(l *Lesson, seen []Sighting) (cited, reopens bool) {
	closed := l.Last(Evicted)
	if l.Status == Accepted {
		closed = b.AcceptedAt(l)
	}
	for _, s := range seen {
		if !l.Cite(s, b.Past.Starts) {
			continue
		}
		cited = true
		isLater := closed.Precedes(s.Session, s.Steps[0], s.At)
		reopens = reopens || isLater && (l.Status == Evicted || l.Status == Accepted && !b.wasCaught(l, s.Session, closed))
	}
	return cited, reopens
}

// wasCaught reports whether the lesson did its job in a session, which is no reason to reopen it.
func (b *Book) wasCaught(l *Lesson, session string, accepted Event) bool {
	i := slices.IndexFunc(b.Past.Digests, func(d history.Digest) bool { return string(d.ID) == session })
	return i >= 0 && readSession(&b.Past.Digests[i], l, accepted).verdict() == Caught
}

// AcceptedAt is when the lesson took effect on this machine.
func (b *Book) AcceptedAt(l *Lesson) Event {
	accepted := l.Last(Accepted)
	if approval := b.Approvals[l.ID]; approval.Since.At.After(accepted.At) {
		return approval.Since
	}
	return accepted
}

// Outcome says whether a lesson in force has held.
func (b *Book) Outcome(l *Lesson) Outcome { return b.Past.Outcome(l, b.AcceptedAt(l)) }

// Review brings lessons up to date with the failures logged since they were
// recorded, which may reopen them. An accepted lesson is only judged here once
// this machine has approved it.
func (b *Book) Review() {
	for _, l := range b.Lessons {
		note := ""
		switch _, approved := b.Approvals.Of(l); {
		case l.Status == Rejected, len(l.Signatures) == 0:
		case l.Status != Accepted:
			if _, reopens := b.cite(l, b.Past.sightings(l)); reopens {
				note = "seen again"
			}
		case approved:
			if o := b.Outcome(l); o.Verdict == Recurred {
				b.cite(l, b.Past.sightings(l))
				note = fmt.Sprintf("recurred: failed in %d of %d sessions since, recalled %d, guarded %d", o.SessionsSince, o.TotalSince, o.Recalled, o.Guarded)
			}
		}
		if note != "" {
			l.Set(New, b.Past.Moment(b.Now), note)
		}
	}
}

// Cap archives the lowest lessons beyond MaxOpen, but none marked later, and returns their ids.
func (b *Book) Cap() (evicted []string) {
	open := b.Ranked(Status.IsOpen)
	excess := len(open) - MaxOpen
	for _, l := range slices.Backward(open) {
		if len(evicted) < excess && l.Status != Later {
			l.Set(Evicted, b.Past.Moment(b.Now), "")
			evicted = append(evicted, l.ID)
		}
	}
	return evicted
}

// Score is the lesson's score in this project.
func (b *Book) Score(l *Lesson) float64 { return l.Score(b.Past.Starts, b.HalfLife) }

// Ranked returns the lessons whose status is wanted, best first.
func (b *Book) Ranked(wanted func(Status) bool) []*Lesson {
	ranked := slices.DeleteFunc(slices.Clone(b.Lessons), func(l *Lesson) bool { return !wanted(l.Status) })
	slices.SortFunc(ranked, func(x, y *Lesson) int {
		return cmp.Or(cmp.Compare(b.Score(y), b.Score(x)), y.seenAt().Compare(x.seenAt()), cmp.Compare(x.ID, y.ID))
	})
	return ranked
}
