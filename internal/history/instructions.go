package history

import (
	"path/filepath"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
)

// Instructions returns the texts that told the agent what to run in the
// project at root, for a session that started in dir: the instruction files
// from there up, the person's own, and the skills that the work used.
// They are as they stand today, which is what can still be fixed.
func (h History) Instructions(root, dir string, work []session.Step) []friction.Instruction {
	files, ok := h.Host.(host.Instructions)
	if !ok {
		return nil
	}
	folders := []string{root}
	if dir != "" && !isGone(dir) && project.Root(dir) == root {
		root = project.Checkout(dir) // a worktree has its own copies
		folders = []string{root}
		for ; isWithin(dir, root) && dir != root; dir = filepath.Dir(dir) {
			folders = append(folders, dir)
		}
	}
	var skills []string
	for _, step := range work {
		if skill := friction.SkillOf(step); skill != "" && filepath.IsLocal(skill) {
			skills = append(skills, skill)
		}
	}
	return files.Instructions(root, folders, skills)
}
