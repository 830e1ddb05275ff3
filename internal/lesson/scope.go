package lesson

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"retro/internal/atomicfile"
	"retro/internal/friction"
	"retro/internal/project"
	"retro/internal/rule"
	"retro/internal/store"
)

// AddUser gives a project's set the person's own lessons, which act in all their
// projects. everywhere returns the sessions of all those, by which they are judged.
func (set *Set) AddUser(dir *Dir, seen store.Seen, approvals Approvals, everywhere func() *Sessions) {
	for _, l := range dir.Lessons {
		l.isUsers = true
	}
	user := NewSet(dir, seen, set.Sessions)
	user.Approvals, user.HalfLife, user.Now, user.judgedBy = approvals, set.HalfLife, set.Now, everywhere
	set.User = user
}

// home returns the set that a lesson belongs to.
func (set *Set) home(l *Lesson) *Set {
	if l.isUsers && set.User != nil {
		return set.User
	}
	return set
}

// All returns the project's lessons and then the person's own. Of two with one
// id, the project's stands only if this machine has approved it.
func (set *Set) All() []*Lesson {
	if set.User == nil || len(set.User.Lessons) == 0 {
		return set.Lessons
	}
	all := slices.DeleteFunc(slices.Clone(set.Lessons), func(l *Lesson) bool {
		_, acts := set.Approvals.Of(l)
		return !acts && set.User.Find(l.ID) != nil
	})
	for _, l := range set.User.Lessons {
		if find(all, l.ID) == nil {
			all = append(all, l)
		}
	}
	return all
}

// Approved is [Approvals.Of] for a lesson of either scope.
func (set *Set) Approved(l *Lesson) (rule.Rule, bool) { return set.home(l).Approvals.Of(l) }

// ScopeOf returns where a lesson acts, or else would. A scope that was changed
// in the file of an approved lesson counts only from its next acceptance.
func (set *Set) ScopeOf(l *Lesson) string {
	if _, acts := set.Approved(l); acts && !l.isUsers && l.Scope == rule.UserScope {
		return rule.ProjectScope
	}
	return l.Summary().Scope
}

// Unreadable returns the ids of the approved lessons whose files cannot be read.
func (set *Set) Unreadable() (ids []string) {
	for _, id := range slices.Sorted(maps.Keys(set.Approvals)) {
		if set.Approvals[id].Rule.Acts() && set.Dir.Blocked(id) != nil {
			ids = append(ids, id)
		}
	}
	if set.User != nil {
		ids = append(ids, set.User.Unreadable()...)
	}
	return ids
}

// Awaits is [Approvals.Awaits] for a lesson of either scope.
func (set *Set) Awaits(l *Lesson) bool { return set.home(l).Approvals.Awaits(l) }

// WasPut reports whether the person has answered a dialog on the lesson on this machine, and not with a rejection.
func (set *Set) WasPut(l *Lesson) bool {
	_, known := set.home(l).Approvals[l.ID]
	return known
}

// Decide applies a decision that the person made at the dialog, and saves the
// lesson, which it makes if there is none. An acceptance moves it to its scope.
// isTracked is as for Record: such a file stays, since it is the team's too.
func (set *Set) Decide(d rule.Decision, isTracked func(path string) bool) (*Lesson, error) {
	l, to := set.Find(d.ID), set
	scope := d.Scope
	if l != nil {
		scope = l.Summary().After(d).Scope
	}
	if scope == rule.UserScope {
		to = set.User
	}
	var err error
	switch {
	case l == nil:
		l = to.add(Lesson{ID: d.ID, Confidence: 1, isUsers: to != set})
		err = to.seed()
	case d.Decision != rule.Accept:
		to = set.home(l)
	case to != set.home(l):
		l, err = to.adopt(l, set.home(l), l.isUsers || !isTracked(l.Path()))
	}
	if err != nil {
		return nil, err
	}
	to.decide(l, d)
	return l, to.Save(l)
}

func (set *Set) seed() error {
	if set.judgedBy != nil { // the data folder is no repository
		return nil
	}
	return set.Dir.Seed()
}

// adopt copies another set's lesson into this one, with all that its file says.
// The evidence of a lesson of the person's stays out of its file, with what this
// machine has seen, where forgetting a session reaches it.
func (set *Set) adopt(l *Lesson, from *Set, removes bool) (*Lesson, error) {
	if err := set.seed(); err != nil {
		return nil, err
	}
	recorded, err := set.Dir.copy(l.recorded)
	if err != nil {
		return nil, err
	}
	recorded.isUsers = !l.isUsers
	recorded.Statement, recorded.Proposal = l.Statement, l.Proposal // as the dialog showed them, which may be an addition's
	recorded.Status, recorded.History = New, nil
	recorded.Evidence, recorded.Cost, recorded.Recurrence = []friction.Evidence{}, 0, 0
	delete(set.Seen.Lessons, l.ID)
	adopted := set.withSeen(recorded)
	for _, e := range l.Evidence {
		set.observe(adopted, []Sighting{{e, l.seenAt()}})
	}
	set.Lessons = append(slices.DeleteFunc(set.Lessons, func(old *Lesson) bool { return old.ID == l.ID }), adopted)
	delete(from.Approvals, l.ID)
	if !removes {
		return adopted, nil
	}
	delete(from.Seen.Lessons, l.ID)
	from.Lessons = slices.DeleteFunc(from.Lessons, func(old *Lesson) bool { return old == l })
	from.Dir.Lessons = slices.DeleteFunc(from.Dir.Lessons, func(old *Lesson) bool { return old == l.recorded })
	return adopted, os.Remove(l.Path())
}

// copy writes another folder's lesson into this one, in the place of any with its id.
func (d *Dir) copy(l *Lesson) (*Lesson, error) {
	path, err := project.Inside(d.root, filepath.Join(d.path, openDir, filepath.Base(l.Path())))
	if old := d.Find(l.ID); old != nil {
		path = old.Path()
	}
	if err != nil {
		return nil, err
	}
	data := l.file.encoding.Encode(l.file.doc.String())
	copied, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	d.Lessons = append(slices.DeleteFunc(d.Lessons, func(old *Lesson) bool { return old.ID == l.ID }), copied)
	return copied, atomicfile.WriteShared(path, data)
}
