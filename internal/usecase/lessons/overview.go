package lessons

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retro/internal/english"
	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/lesson"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/workspace"
)

// An Overview is all of a project's lessons and the person's own, as they stand on this machine.
type Overview struct {
	Lessons  []Standing `json:"lessons"`
	Recall   bool       `json:"recall"` // without it nothing acts, whatever its state
	Problems []string   `json:"problems"`
}

// A Standing is a lesson with its state on this machine.
type Standing struct {
	ListedLesson
	State   lesson.State `json:"state"`
	Cited   []Citation   `json:"cited,omitempty"`   // only from Show
	Ignored string       `json:"ignored,omitempty"` // from Show: why a part of its file is ignored
}

// A Citation is a piece of evidence, with the first step of it.
type Citation struct {
	friction.Evidence
	Time  time.Time `json:"time,omitzero"` // zero if its log is not on this machine
	Step  string    `json:"step,omitempty"`
	Error string    `json:"error,omitempty"`
}

// reviewed is Review without saving anything.
func reviewed(ws workspace.Workspace) (*lesson.Set, error) {
	digests, err := ws.Digests()
	if err != nil {
		return nil, err
	}
	set := Read(ws, digests)
	set.NoteSwitches(recallOffSince(ws))
	set.Review()
	return set, nil
}

// All lists the lessons in force, then the open ones, then the rest. It changes nothing.
func All(ws workspace.Workspace) (Overview, error) {
	set, err := reviewed(ws)
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{Lessons: []Standing{}, Recall: ws.Settings.Recall, Problems: append([]string{}, set.Problems...)}
	ranked := set.Ranked(func(lesson.Status) bool { return true })
	group := func(l *lesson.Lesson) int { return slices.Index([]bool{l.InForce(), l.Status.IsOpen(), true}, true) }
	slices.SortStableFunc(ranked, func(a, b *lesson.Lesson) int { return group(a) - group(b) })
	for _, l := range ranked {
		overview.Lessons = append(overview.Lessons, Standing{ListedLesson: listed(set, l), State: set.State(l)})
	}
	return overview, nil
}

// Show returns one lesson with all its evidence, newest first. It changes nothing.
func Show(ws workspace.Workspace, id string) (Standing, error) {
	set, err := reviewed(ws)
	if err != nil {
		return Standing{}, err
	}
	l, err := named(set, id)
	if err != nil {
		return Standing{}, err
	}
	shown := Standing{ListedLesson: listed(set, l), State: set.State(l)}
	if l.Fault != nil {
		shown.Ignored = l.Fault.Error()
	}
	for _, e := range l.Evidence {
		shown.Cited = append(shown.Cited, cite(ws, e))
	}
	slices.SortStableFunc(shown.Cited, func(a, b Citation) int { return b.Time.Compare(a.Time) })
	return shown, nil
}

func cite(ws workspace.Workspace, e friction.Evidence) Citation {
	const most = 200
	cited := Citation{Evidence: e}
	id, err := store.ParseID(e.Session)
	if err != nil {
		return cited
	}
	steps, _, _ := ws.Store.Session(id).StepsFrom(e.Steps[0], 1) // what cannot be read is shown as not being here
	if len(steps) > 0 && steps[0].N == e.Steps[0] {
		step := steps[0]
		cited.Time, cited.Step = step.Time, session.Brief(step.Text, most)
		if step.Kind == session.Call {
			cited.Step = step.Describe(most)
		}
		if cause, failed := failure.Of(step); failed {
			cited.Error = session.Brief(cause.Line, most)
		}
	}
	return cited
}

func named(set *lesson.Set, id string) (*lesson.Lesson, error) {
	if l := set.Find(id); l != nil {
		return l, nil
	}
	if err := cmp.Or(set.Dir.Blocked(id), set.User.Dir.Blocked(id)); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("there is no lesson %q here: retro-mcp lessons lists them", id)
}

// SwitchOff stops a lesson from acting on this machine, and returns it as it stood before.
func SwitchOff(ws workspace.Workspace, id string) (was Standing, err error) {
	digests, err := ws.Digests()
	if err != nil {
		return was, err
	}
	err = update(ws, digests, func(set *lesson.Set) error {
		l, err := named(set, id)
		if err != nil {
			return err
		}
		if was = (Standing{ListedLesson: listed(set, l), State: set.State(l)}); was.State == lesson.Inert && !set.WasPut(l) {
			return nil
		}
		set.SwitchOff(l)
		return saveApprovals(ws, set)
	})
	return was, err
}

// changedNotice names the approved lessons that are off because their files have changed, or is "". Broken files come first.
func changedNotice(set *lesson.Set) string {
	const most = 3
	switch broken := set.Unreadable(); {
	case len(broken) == 1:
		return "retro: the lesson " + broken[0] + " is off, since its file cannot be read. `retro-mcp lessons` says why."
	case len(broken) > 1:
		return "retro: the lessons " + english.Some(broken, most) + " are off, since their files cannot be read. `retro-mcp lessons` says why."
	}
	var ids []string
	for _, l := range set.All() {
		if set.WasPut(l) && set.State(l) == lesson.Changed {
			ids = append(ids, l.ID)
		}
	}
	names := english.Some(ids, most)
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return "retro: the lesson " + names + " has changed since you approved it, and what changed is off. /retro shows it again."
	}
	return "retro: the lessons " + names + " have changed since you approved them, and what changed is off. /retro shows them again."
}
