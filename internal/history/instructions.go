package history

import (
	"path/filepath"
	"slices"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
)

// A Visit is where a past session took place, as far as that is known.
type Visit struct {
	Root       string // the project
	Dir        string // where it started
	Transcript string
	Skills     []string
}

// Instructions returns the texts that told the agent what to run in the project
// at root, for a session that started in dir. They are as the session had them
// where its transcript says, and otherwise as they stand today.
func (h History) Instructions(root, dir, transcript string, work []session.Step) []friction.Instruction {
	files, ok := h.Host.(host.Instructions)
	if !ok {
		return nil
	}
	visit := Visit{Root: root, Dir: dir, Transcript: transcript, Skills: friction.Skills(work)}.forHost()
	for _, step := range work {
		if step.Outcome == session.Succeeded && (step.Op == session.Read || step.ChangedFile()) {
			visit.Files = append(visit.Files, step.Paths...)
		}
	}
	return files.Instructions(visit)
}

// Skills returns those that a session would have today, if it started in dir of the project at root.
func (h History) Skills(root, dir string) []host.Skill {
	files, ok := h.Host.(host.Instructions)
	if !ok {
		return nil
	}
	return files.Skills(Visit{Root: root, Dir: dir}.forHost())
}

func (v Visit) forHost() host.Visit {
	visit := host.Visit{Root: v.Root, Checkout: v.Root, Dir: v.Root, Transcript: v.Transcript}
	if v.Dir != "" && !isGone(v.Dir) && project.Root(v.Dir) == v.Root {
		visit.Checkout, visit.Dir = project.Checkout(v.Dir), v.Dir // a worktree has its own copies
	}
	visit.Skills = slices.DeleteFunc(slices.Clone(v.Skills), func(skill string) bool { return !filepath.IsLocal(skill) })
	return visit
}
