package analysis

import (
	"slices"

	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Known is what exists already, so that an analyst does not propose it again.
type Known struct {
	Lessons []KnownLesson `json:"lessons" jsonschema_description:"The project's lessons and the person's own, so that their ids are reused. Empty for a range"`
	Skills  []host.Skill  `json:"skills,omitempty" jsonschema_description:"The project's skills and commands, and then the person's own, as many as fit"`
}

// A KnownLesson is a lesson as an analyst needs to know it.
type KnownLesson struct {
	ID        string        `json:"id"`
	Status    lesson.Status `json:"status"`
	Statement string        `json:"statement"`
	Scope     string        `json:"scope,omitempty" jsonschema_description:"user for one of the person's own, which acts in all their projects"`
}

// known fills its share of a view's budget.
func known(ws workspace.Workspace, budget int) Known {
	return Known{Lessons: knownLessons(ws, budget/6), Skills: knownSkills(ws, budget/16)}
}

// knownLessons returns the lessons that fit in room, open ones first.
func knownLessons(ws workspace.Workspace, room int) []KnownLesson {
	seen, err := ws.Project().Seen()
	ws.NoteFault("lessons", err)
	usersSeen, err := ws.Store.User().Seen()
	ws.NoteFault("lessons", err)
	set := lesson.NewSet(lesson.Open(project.Checkout(ws.WorkDir), ws.Settings.Dir), seen, lesson.NewSessions(nil))
	set.AddUser(lesson.Open(ws.Store.UserLessonsDir(), ""), usersSeen, nil, nil)
	var open, closed []KnownLesson
	for _, l := range set.All() {
		k := KnownLesson{l.ID, l.Status, view.Plain(l.Statement, 160), l.Summary().Scope}
		if l.Status.IsOpen() {
			open = append(open, k)
		} else {
			closed = append(closed, k)
		}
	}
	all := slices.Concat(open, closed)
	return view.Within(view.First(all, len(all)), room)
}

// knownSkills returns the skills that fit in room. Their descriptions go before any of them does.
func knownSkills(ws workspace.Workspace, room int) []host.Skill {
	skills := ws.History().Skills(history.Visit{Root: ws.Root, Host: ws.Host.HostID(), Dir: ws.WorkDir})
	for i, s := range skills {
		skills[i] = host.Skill{File: view.Plain(s.File, 200), Description: view.Plain(s.Description, 120)}
	}
	for i := len(skills) - 1; i >= 0 && view.Size(skills) > room; i-- {
		skills[i].Description = ""
	}
	return view.Within(skills, room)
}
