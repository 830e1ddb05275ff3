package lesson

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/digest"
	"retro/internal/rule"
	"retro/internal/store"
)

// MaxOpen is how many lessons may be open before the lowest are evicted.
const MaxOpen = 30

// A Set is a checkout's lessons with what this machine knows of them. It applies
// the rules of a lesson's life in memory, and leaves saving to its caller.
type Set struct {
	Dir       *Dir
	Lessons   []*Lesson // those of Dir, each with what was seen since
	Seen      store.Seen
	Sessions  *Sessions
	Approvals Approvals
	HalfLife  int
	Now       time.Time
	// Elsewhere returns the lesson files of the project's other checkouts.
	Elsewhere func() []*Dir
	// Problems names each file that could not be read, with the cause, and each duplicate.
	Problems []string
	// User is the person's own set, or nil. Every method that takes or finds a lesson covers it.
	User *Set

	judgedBy func() *Sessions // of a User: the sessions of all projects
}

// NewSet joins the lessons in dir with what this machine has seen of them.
func NewSet(dir *Dir, seen store.Seen, sessions *Sessions) *Set {
	if seen.Lessons == nil {
		seen.Lessons = map[string]store.SeenLesson{}
	}
	set := &Set{Dir: dir, Seen: seen, Sessions: sessions, Elsewhere: func() []*Dir { return nil }}
	for _, recorded := range dir.Lessons {
		set.Lessons = append(set.Lessons, set.withSeen(recorded))
	}
	return set
}

// Find returns the lesson with an id, or nil.
func (set *Set) Find(id string) *Lesson { return find(set.All(), id) }

// Save writes what was recorded or decided of one lesson. The rest is in Seen.
func (set *Set) Save(l *Lesson) error {
	err := set.home(l).Dir.Save(l.recorded)
	l.file = l.recorded.file
	return err
}

// reopens reports whether any of the evidence is new, and from after the lesson was closed.
func (set *Set) reopens(l *Lesson, seen []Sighting) bool {
	if l.Status != Accepted && l.Status != Evicted {
		return false
	}
	closed := l.Last(Evicted).Moment()
	if l.Status == Accepted {
		closed = set.AcceptedAt(l)
	}
	return slices.ContainsFunc(seen, func(s Sighting) bool {
		if l.Covers(s.Evidence) || !closed.Precedes(s.Session, s.Steps[0], s.At) {
			return false
		}
		return l.Status == Evicted || !set.isExcused(l, s.Session, closed)
	})
}

// isExcused reports whether the lesson did its job in a session, or was off in it.
// Neither is a reason to reopen it.
func (set *Set) isExcused(l *Lesson, session string, accepted rule.Moment) bool {
	i := slices.IndexFunc(set.Sessions.Digests, func(d digest.Digest) bool { return d.ID == session })
	if i < 0 {
		return false
	}
	d := &set.Sessions.Digests[i]
	part := readSession(d, l, accepted)
	return wasOff(d, set.offPeriods(l)) || part.lackedSetUp || part.verdict() == Caught
}

// AcceptedAt is when the lesson took effect on this machine.
func (set *Set) AcceptedAt(l *Lesson) rule.Moment {
	accepted := l.Last(Accepted).Moment()
	if since := set.home(l).Approvals[l.ID].Since; since.At.After(accepted.At) || l.isUsers && !since.At.IsZero() {
		return since
	}
	return accepted
}

// Outcome says whether a lesson in force has held.
func (set *Set) Outcome(l *Lesson) Outcome {
	set = set.home(l)
	return set.judges().Outcome(l, set.AcceptedAt(l), set.offPeriods(l))
}

// judges returns the sessions in which the set's lessons act.
func (set *Set) judges() *Sessions {
	if set.judgedBy != nil {
		return set.judgedBy()
	}
	return set.Sessions
}

// Review brings lessons up to date with the failures logged since they were
// recorded, which may reopen them on this machine. An accepted lesson is only
// judged here once this machine has approved it.
func (set *Set) Review() {
	if set.User != nil {
		set.User.Review()
	}
	set.observeHabits()
	for _, l := range set.Lessons {
		note := ""
		switch _, approved := set.Approvals.Of(l); {
		case l.Status == Rejected, len(l.Signatures) == 0 && !approved:
		case l.Status != Accepted:
			seen := set.Sessions.sightings(l)
			if set.reopens(l, seen) {
				note = "seen again"
			}
			set.observe(l, seen)
		case approved:
			if o := set.Outcome(l); o.Verdict == Recurred {
				set.observe(l, set.judges().sightings(l))
				note = "recurred: " + o.String()
			}
		}
		if note != "" {
			set.changeHere(l, New, note)
		}
	}
}

// Cap evicts the lowest lessons beyond MaxOpen on this machine, but none marked later, and returns their ids.
func (set *Set) Cap() (evicted []string) {
	open := set.Ranked(Status.IsOpen)
	excess := len(open) - MaxOpen
	for _, l := range slices.Backward(open) {
		if len(evicted) < excess && l.Status != Later {
			set.home(l).changeHere(l, Evicted, "")
			evicted = append(evicted, l.ID)
		}
	}
	return evicted
}

// Score is the lesson's score in this project.
func (set *Set) Score(l *Lesson) float64 { return l.Score(set.Sessions.Starts, set.HalfLife) }

// Ranked returns the lessons whose status is wanted, best first.
func (set *Set) Ranked(wanted func(Status) bool) []*Lesson {
	ranked := slices.DeleteFunc(slices.Clone(set.All()), func(l *Lesson) bool { return !wanted(l.Status) })
	slices.SortFunc(ranked, func(x, y *Lesson) int {
		return cmp.Or(cmp.Compare(set.Score(y), set.Score(x)), y.seenAt().Compare(x.seenAt()), cmp.Compare(x.ID, y.ID))
	})
	return ranked
}
