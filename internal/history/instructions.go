package history

import (
	"path/filepath"
	"slices"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

// A Visit is where a past session took place, as far as that is known.
type Visit struct {
	Root       string // the project
	Host       string // see [store.Info]
	Dir        string // where it started
	Transcript string
	Skills     []string
}

// Instructions returns the texts that told a session's agent what to run. They are
// as the session had them where its transcript says, and otherwise as they stand today.
func (h History) Instructions(v Visit, work []session.Step) []friction.Instruction {
	files, ok := h.hostOf(v.Host).(host.Instructions)
	if !ok {
		return nil
	}
	v.Skills = friction.Skills(work)
	visit := v.forHost()
	for _, step := range work {
		if step.Outcome == session.Succeeded && (step.Op == session.Read || step.ChangedFile()) {
			visit.Files = append(visit.Files, step.Paths...)
		}
	}
	return files.Instructions(visit)
}

// Skills returns those that such a session would have today.
func (h History) Skills(v Visit) []host.Skill {
	files, ok := h.hostOf(v.Host).(host.Instructions)
	if !ok {
		return nil
	}
	return files.Skills(v.forHost())
}

// VisitOf is where a logged session of the project at root took place.
func VisitOf(root string, info store.Info) Visit {
	return Visit{Root: root, Host: info.Host, Dir: info.Dir, Transcript: info.Transcript}
}

// Visit is where the session took place.
func (s Session) Visit() Visit {
	return Visit{Root: s.Project, Host: s.Host, Dir: s.Dir, Transcript: s.Transcript}
}

func (v Visit) forHost() host.Visit {
	visit := host.Visit{Root: v.Root, Checkout: v.Root, Dir: v.Root, Transcript: v.Transcript}
	if v.Dir != "" && !isGone(v.Dir) && project.Root(v.Dir) == v.Root {
		visit.Checkout, visit.Dir = project.Checkout(v.Dir), v.Dir // a worktree has its own copies
	}
	visit.Skills = slices.DeleteFunc(slices.Clone(v.Skills), func(skill string) bool { return !filepath.IsLocal(skill) })
	return visit
}
