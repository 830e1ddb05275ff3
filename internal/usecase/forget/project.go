package forget

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/workspace"
)

// Project erases the project whose root is dir, which may be gone, with all its
// sessions. Those of a project that only shares its history stay.
func Project(ctx context.Context, ws workspace.Workspace, dir string) (Erased, error) {
	j, err := findProject(ws, dir)
	if err != nil {
		return Erased{}, err
	}
	st := j.ws.Store
	registry, err := st.Registry()
	if err != nil {
		return Erased{}, err
	}
	erased := Erased{Root: j.root, Sessions: j.countNew(), Citing: j.citing()}
	erased.Earlier = displaced(registry, j.root)
	if len(erased.Earlier) > 0 { // they can be asked for only once the saved registry has them
		if _, err := j.ws.Places().Register(j.root, j.root); err != nil {
			return Erased{}, err
		}
	}
	var memories []string
	for _, path := range j.places() {
		j.paths = slices.Concat(j.paths, []string{path}, ws.History().ProjectDirs(path))
		for _, memory := range j.memoriesOf(path) {
			if j.isMemoryShared(memory, registry) {
				erased.SharedMemory = memory
			} else {
				memories = append(memories, memory)
			}
		}
	}
	return erased, j.run(ctx, func() error {
		files := st.Project(j.root)
		err := errors.Join(files.MarkForgotten(), files.Erase(workspace.LockWait))
		for _, memory := range memories {
			err = errors.Join(err, st.EraseMemory(memory))
		}
		if err != nil {
			return err // and the registry still says which project to finish
		}
		return j.ws.Places().Remove(files.Name())
	})
}

// findProject returns the job for the project that dir names. A subfolder or a
// worktree never stands for its repository, since less than all of that may be meant.
func findProject(ws workspace.Workspace, dir string) (job, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return job{}, err
	}
	root, checkout := project.Around(abs)
	roots := []string{dir, abs} // as it stands first, since it may be a path of another system
	found, err := ws.Places().Find(root, checkout)
	if err != nil {
		return job{}, err
	}
	isPart := !project.IsGone(abs) && !project.IsSameDir(abs, root)
	switch {
	case isPart: // which may have been a project of its own, before the repository was made
		resolved, err := filepath.EvalSymlinks(abs)
		if err != nil {
			return job{}, err
		}
		roots = []string{resolved, found.Root}
	case !project.IsGone(abs):
		roots = []string{found.Root}
	case project.IsGone(root):
		roots = append(roots, found.Root)
	}
	ws.Store = found.Store.At(store.Place{})
	saved, err := ws.Store.ReadRegistry()
	if err != nil {
		return job{}, err
	}
	current, _ := ws.Store.Registry() // Find has read it
	for _, root := range slices.Compact(roots) {
		all, err := ws.History().Catalogue(root)
		if err != nil {
			return job{}, err
		}
		delete(all.Projects, queue.Prompts)
		j := job{ws: ws, all: all, root: root}
		for _, id := range slices.Sorted(maps.Keys(all.Projects)) {
			if all.Projects[id] == root {
				j.ids = append(j.ids, id)
			}
		}
		files := ws.Store.Project(root)
		if len(j.ids) > 0 || saved.Named(files.Name()) != nil || files.HasFiles() || files.WasForgotten() || len(displaced(current, root)) > 0 {
			if isPart && root == found.Root {
				return job{}, fmt.Errorf("%s is only a part of the project %s, so nothing was erased. To erase all of that project, run: retro-mcp forget --project %s",
					abs, root, history.Quote(root))
			}
			return j, nil
		}
	}
	return job{}, fmt.Errorf("retro has nothing of a project at %s, so nothing was erased: give a path as scan --all shows it", abs)
}

// displaced returns the projects that lost a path to another folder, and have not turned up since.
func displaced(registry store.Registry, path string) (roots []string) {
	for _, k := range registry {
		if project.IsGone(k.Root) && slices.ContainsFunc(k.Former, func(f store.Former) bool { return f.Root == path }) {
			roots = append(roots, k.Root)
		}
	}
	return roots
}

// places returns the project's root, and the former ones that no other project has taken.
func (j job) places() []string {
	registry, _ := j.ws.Store.Registry() // without it no move is known
	paths := []string{j.root}
	if known := registry.At(j.root); known != nil {
		for _, former := range known.Former {
			if registry.At(former.Root) == nil {
				paths = append(paths, former.Root)
			}
		}
	}
	return paths
}

// memoriesOf returns the memory folders that the hosts give the project at root.
func (j job) memoriesOf(root string) (dirs []string) {
	for _, each := range j.ws.Hosts {
		if h, ok := each.(host.Memory); ok {
			if dir := h.Memory(root, root).Dir; dir != "" && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (j job) isMemoryShared(memory string, registry store.Registry) bool {
	return slices.ContainsFunc(registry, func(k *store.Known) bool { return k.Root != j.root && slices.Contains(j.memoriesOf(k.Root), memory) })
}
