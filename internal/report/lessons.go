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
	Cited         *Cited
	Off           string // why it does not act on this machine
	Accepted      time.Time
	Outcome       *lesson.Outcome
	Meaning       string // of the verdict
	Effect        string // what it has done
	Before, After []lesson.Mark
}

var whyOff = map[lesson.State]string{
	lesson.SwitchedOff: "you switched it off",
	lesson.Changed:     "off where its file has changed, until you approve it in a retro",
	lesson.Unapproved:  "off until you approve it in a retro",
	lesson.Duplicate:   "off, since another lesson acts in its place",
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
		c := shownLesson{Lesson: l, Cited: p.cite(p.latest(l.Evidence), "", nil), Off: whyOff[set.State(l)]}
		if l.InForce() {
			c.Accepted, c.Outcome = set.AcceptedAt(l).At, new(set.Outcome(l))
			c.Before, c.After = lastMarks(c.Outcome.Marks, false), lastMarks(c.Outcome.Marks, true)
			c.Meaning, c.Effect = meaning(*c.Outcome), effect(l, *c.Outcome)
			p.Interventions += interventions(l, *c.Outcome)
		}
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
