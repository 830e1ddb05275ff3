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

// stranded names lessons that lie in a bare repository's own folder, where release 0.1 put them.
func stranded(ws workspace.Workspace) []string {
	_, err := os.Lstat(filepath.Join(ws.Root, ".git"))
	isBare := err != nil && checkout(ws) != ws.Root
	if !isBare || filepath.IsAbs(ws.Settings.Dir) || len(lesson.Open(ws.Root, ws.Settings.Dir).Lessons) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s has lessons that cannot be committed there: move it into %s", filepath.Join(ws.Root, ws.Settings.Dir), checkout(ws))}
}
