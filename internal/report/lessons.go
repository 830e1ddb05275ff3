package report

import (
	"slices"
	"time"

	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/memory"
)

const (
	maxLessons  = 100 // over all projects
	maxEvidence = 5
	maxMarks    = 30 // sessions on each side of a strip
	maxFaulty   = 50 // memories with problems, in one project
)

type project struct {
	Project
	Open, Decided []shownLesson
	Faulty        []memory.Memory
	MoreFaulty    int
}

// A shownLesson is a lesson as the page shows it.
type shownLesson struct {
	*lesson.Lesson
	Rank          float64
	Cited         []friction.Evidence
	Off           bool // it awaits approval on this machine
	Accepted      time.Time
	Outcome       *lesson.Outcome
	Before, After []lesson.Mark
}

func (p *Page) addProject(source Project) {
	added, shown := project{Project: source}, 0
	for _, earlier := range p.Projects {
		shown += len(earlier.Open) + len(earlier.Decided)
	}
	set := source.Lessons
	all := slices.Concat(
		set.Ranked(lesson.Status.IsOpen),
		set.Ranked(func(s lesson.Status) bool { return s == lesson.Accepted }),
		set.Ranked(func(s lesson.Status) bool { return s == lesson.Rejected || s == lesson.Evicted }))
	if len(p.Projects) > 0 && set.User != nil { // the person's own lessons are shown once
		all = slices.DeleteFunc(all, func(l *lesson.Lesson) bool { return slices.Contains(set.User.Lessons, l) })
	}
	for _, l := range keep(all, maxLessons-shown, &p.Omitted.Lessons) {
		c := shownLesson{Lesson: l, Rank: set.Score(l), Cited: p.latest(l.Evidence), Off: set.Awaits(l)}
		if l.InForce() {
			c.Accepted, c.Outcome = set.AcceptedAt(l).At, new(set.Outcome(l))
			c.Before, c.After = lastMarks(c.Outcome.Marks, false), lastMarks(c.Outcome.Marks, true)
		}
		p.cite(c.Cited)
		if l.Status.IsOpen() {
			added.Open = append(added.Open, c)
		} else {
			added.Decided = append(added.Decided, c)
		}
	}
	faulty := slices.DeleteFunc(slices.Clone(source.Memory.Memories), func(m memory.Memory) bool { return len(m.Problems) == 0 })
	added.Faulty = keep(faulty, maxFaulty, &added.MoreFaulty)
	p.Projects = append(p.Projects, added)
}

// latest returns the newest few pieces of evidence, those that can be opened first.
func (p *Page) latest(evidence []friction.Evidence) []friction.Evidence {
	began := func(e friction.Evidence) (t time.Time) {
		if r := p.rows[e.Session]; r != nil {
			t = r.Began
		}
		return t
	}
	sorted := slices.SortedStableFunc(slices.Values(evidence), func(a, b friction.Evidence) int { return began(b).Compare(began(a)) })
	return sorted[:min(len(sorted), maxEvidence)]
}

func lastMarks(marks []lesson.Mark, since bool) []lesson.Mark {
	marks = slices.DeleteFunc(slices.Clone(marks), func(m lesson.Mark) bool { return m.Since != since })
	return marks[max(len(marks)-maxMarks, 0):]
}
