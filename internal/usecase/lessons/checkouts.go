package lessons

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/workspace"
)

// checkout is the work tree that the session runs in, where its lessons can be committed.
func checkout(ws workspace.Workspace) string { return project.Checkout(ws.WorkDir) }

// worktrees returns those of the known worktrees that are still the project's, and the session's own.
func worktrees(ws workspace.Workspace, known []string) []string {
	all := slices.DeleteFunc(append(slices.Clone(known), checkout(ws)), func(dir string) bool {
		return dir == ws.Root || project.Checkout(dir) != dir || project.Root(dir) != ws.Root
	})
	slices.Sort(all)
	return slices.Compact(all)
}

// openOthers reads the lessons of the project's checkouts other than the session's.
func openOthers(ws workspace.Workspace, known []string) (dirs []*lesson.Dir) {
	for _, dir := range append(worktrees(ws, known), ws.Root) {
		if dir != checkout(ws) {
			dirs = append(dirs, lesson.Open(dir, ws.Settings.Dir))
		}
	}
	return dirs
}

// stranded names lessons that a linked worktree lacks and git will not bring: those in a bare repository's
// own folder, and uncommitted ones in the main checkout. Release 0.1 put a worktree's lessons in those places.
func stranded(ws workspace.Workspace, here *lesson.Dir) []string {
	if checkout(ws) == ws.Root || filepath.IsAbs(ws.Settings.Dir) {
		return nil
	}
	dir, main := filepath.Join(ws.Root, ws.Settings.Dir), lesson.Open(ws.Root, ws.Settings.Dir).Lessons
	if _, err := os.Lstat(filepath.Join(ws.Root, ".git")); err != nil && len(main) > 0 {
		return []string{fmt.Sprintf("%s has lessons that cannot be committed there: move it into %s", dir, checkout(ws))}
	}
	if i := slices.IndexFunc(main, func(l *lesson.Lesson) bool { return here.Find(l.ID) == nil }); i >= 0 && !isTracked(main[i].Path()) {
		return []string{fmt.Sprintf("%s has lessons that are not committed, so this worktree does not list them: commit them there, and merge", dir)}
	}
	return nil
}
