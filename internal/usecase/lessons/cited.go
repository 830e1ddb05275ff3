package lessons

import (
	"slices"

	"retro/internal/lesson"
	"retro/internal/workspace"
)

// Cited returns a test for whether an open lesson of the project has a session
// as evidence. It covers evidence that only this machine knows, lessons on a
// branch that is not checked out, other worktrees, and broken files that may be
// open lessons. After an error, any session may be cited. It takes no lock.
func Cited(ws workspace.Workspace) (cites func(session string) bool, err error) {
	digests, err := ws.Digests()
	if err != nil {
		return nil, err
	}
	if _, err := ws.Project().Seen(); err != nil {
		return nil, err
	}
	set := Read(ws, digests)
	set.Review()
	set.NoteCited()
	cited := map[string]bool{}
	for _, seen := range set.Seen.Lessons {
		for _, session := range seen.Cited {
			cited[session] = true
		}
	}
	dirs := append([]*lesson.Dir{set.Dir}, set.Elsewhere()...)
	return func(session string) bool {
		return cited[session] || slices.ContainsFunc(dirs, func(dir *lesson.Dir) bool { return dir.Cites(session) })
	}, nil
}
