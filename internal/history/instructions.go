package history

import (
	"path/filepath"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
)

// Instructions returns the texts that told the agent what to run in the project
// at root, for a session that started in dir. They are as the session had them
// where its transcript says, and otherwise as they stand today.
func (h History) Instructions(root, dir, transcript string, work []session.Step) []friction.Instruction {
	files, ok := h.Host.(host.Instructions)
	if !ok {
		return nil
	}
	visit := host.Visit{Root: root, Checkout: root, Dir: root, Transcript: transcript}
	if dir != "" && !isGone(dir) && project.Root(dir) == root {
		visit.Checkout, visit.Dir = project.Checkout(dir), dir // a worktree has its own copies
	}
	for _, step := range work {
		if skill := friction.SkillOf(step); skill != "" && filepath.IsLocal(skill) {
			visit.Skills = append(visit.Skills, skill)
		}
		if step.Outcome == session.Succeeded && (step.Op == session.Read || step.ChangedFile()) {
			visit.Files = append(visit.Files, step.Paths...)
		}
	}
	return files.Instructions(visit)
}
