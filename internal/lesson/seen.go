package lesson

import (
	"fmt"
	"slices"

	"retro/internal/friction"
	"retro/internal/store"
)

// shared returns a lesson as every clone has it: its file with its additions.
func (set *Set) shared(recorded *Lesson) *Lesson {
	l := recorded.clone()
	l.recorded = recorded
	var seen []Sighting
	for _, a := range recorded.additions {
		seen = append(seen, a.Evidence...)
		for _, p := range a.Alternatives {
			l.propose(p)
		}
	}
	for _, r := range recorded.rewordings() {
		l.reword(r)
	}
	slices.SortStableFunc(seen, func(a, b Sighting) int { return a.At.Compare(b.At) })
	l.Cite(set.Sessions.Starts, seen...)
	return l
}

// withSeen returns a lesson as this machine has it.
func (set *Set) withSeen(recorded *Lesson) *Lesson {
	l, here := set.shared(recorded), set.Seen.Lessons[recorded.ID]
	seen := make([]Sighting, len(here.Evidence))
	for i, s := range here.Evidence {
		seen[i] = Sighting{friction.Evidence{Session: s.Session, Steps: s.Steps}, s.At}
	}
	l.Cite(set.Sessions.Starts, seen...)
	for _, change := range here.Changes {
		if change.Basis == recorded.basis() {
			l.Set(Status(change.Status), change.Moment, change.Note)
		}
	}
	return l
}

// basis changes with each decision that reaches a lesson's file.
func (l *Lesson) basis() string { return fmt.Sprint(l.Status, " ", len(l.History)) }

// observe adds evidence on this machine only, and reports whether any was new.
func (set *Set) observe(l *Lesson, seen []Sighting) bool {
	added := l.Cite(set.Sessions.Starts, seen...)
	here := set.Seen.Lessons[l.ID]
	for _, s := range added {
		here.Evidence = append(here.Evidence, store.Sighting{Session: s.Session, Steps: s.Steps, At: s.At})
	}
	set.keep(l.ID, here)
	return len(added) > 0
}

// changeHere changes a lesson's status on this machine only.
func (set *Set) changeHere(l *Lesson, status Status, note string) {
	now, here := set.Sessions.Moment(set.Now), set.Seen.Lessons[l.ID]
	l.Set(status, now, note)
	here.Changes = append(here.Changes, store.StatusChange{Moment: now, Status: string(status), Note: note, Basis: l.recorded.basis()})
	set.keep(l.ID, here)
}

// change changes a lesson's status in its file, unless the file has that status already.
func (set *Set) change(l *Lesson, status Status, note string) {
	if l.recorded.Status == status {
		set.changeHere(l, status, note)
		return
	}
	l.Set(status, set.Sessions.Moment(set.Now), note)
	l.recordStatus()
}

// recordStatus gives the lesson's file its status, and the history that led there.
func (l *Lesson) recordStatus() {
	l.recorded.Status, l.recorded.History = l.Status, slices.Clone(l.History)
	for i := range l.recorded.History {
		if l.isUsers { // its file names no session
			l.recorded.History[i].Upto = nil
		}
	}
}

// NoteCited puts into Seen which sessions the open lessons cite. What it has
// of a lesson that is not in this checkout stays.
func (set *Set) NoteCited() {
	for _, l := range set.Lessons {
		here := set.Seen.Lessons[l.ID]
		here.Cited = nil
		if l.Status.IsOpen() {
			for _, e := range l.Evidence {
				here.Cited = append(here.Cited, e.Session)
			}
		}
		slices.Sort(here.Cited)
		here.Cited = slices.Compact(here.Cited)
		set.keep(l.ID, here)
	}
}

func (set *Set) keep(id string, here store.SeenLesson) {
	if len(here.Evidence)+len(here.Changes)+len(here.Cited) == 0 {
		delete(set.Seen.Lessons, id)
		return
	}
	set.Seen.Lessons[id] = here
}
