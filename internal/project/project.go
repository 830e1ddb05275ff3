// Package project finds the project that a folder belongs to, as Claude Code
// does when it picks a memory folder. It reads git's files and never runs git.
package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"retro/internal/textfile"
)

// Root returns the root of the main repository that holds dir. Subfolders and
// linked worktrees share it, a submodule is its own root, and a worktree of a
// bare repository belongs to the bare folder. Otherwise it is [Checkout].
func Root(dir string) string {
	root, _ := Around(dir)
	return root
}

// Around returns both the [Root] and the [Checkout] of dir.
func Around(dir string) (root, checkout string) {
	top, linked := find(dir)
	if linked {
		if root, ok := mainRoot(top); ok {
			return root, top
		}
	}
	return top, top
}

// Checkout returns the top of the work tree that holds dir, or dir itself
// outside git, as an absolute path with symbolic links resolved.
//
// A folder that is gone belongs to the work tree around its former place. A
// path that is neither absolute nor present, such as "" or one recorded on
// another operating system, is returned as it is.
func Checkout(dir string) string {
	top, _ := find(dir)
	return top
}

// find returns dir's checkout, and whether its .git is a file that points elsewhere.
func find(dir string) (top string, linked bool) {
	if !filepath.IsAbs(dir) {
		if _, err := os.Stat(dir); err != nil {
			return dir, false
		}
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return dir, false
	}
	dir = resolve(abs)
	for folder := dir; ; folder = filepath.Dir(folder) {
		if found, linked := isGit(filepath.Join(folder, ".git")); found {
			return folder, linked
		}
		if folder == filepath.Dir(folder) {
			return dir, false
		}
	}
}

// isGit reports whether a .git marks a repository, and whether it is a file that
// points elsewhere. An empty one, as a sandbox can leave, does not.
func isGit(dotGit string) (found, linked bool) {
	info, err := os.Stat(dotGit)
	if err != nil {
		return false, false
	}
	if !info.IsDir() {
		return info.Size() > 0, info.Size() > 0
	}
	_, err = os.Lstat(filepath.Join(dotGit, "HEAD"))
	return !errors.Is(err, fs.ErrNotExist), false
}

// mainRoot follows a linked worktree to its repository. The repository must
// point back, or any unpacked archive could claim another project's memory.
func mainRoot(worktree string) (string, bool) {
	dotGit := filepath.Join(worktree, ".git")
	gitDir, ok := pointer(dotGit, "gitdir:")
	if !ok {
		return "", false
	}
	common, ok := pointer(filepath.Join(gitDir, "commondir"), "")
	if !ok || filepath.Dir(gitDir) != filepath.Join(common, "worktrees") {
		return "", false
	}
	if back, _ := pointer(filepath.Join(gitDir, "gitdir"), ""); back != dotGit {
		return "", false
	}
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common), true
	}
	return common, true
}

// pointer returns the path that file holds after prefix. Git writes it either
// absolute or relative to the file's folder.
func pointer(file, prefix string) (string, bool) {
	raw, err := textfile.Read(file)
	if err != nil {
		return "", false
	}
	path, ok := strings.CutPrefix(string(raw), prefix)
	path = strings.TrimSpace(path)
	if !ok || path == "" {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolve(filepath.Clean(path)), true
}

// resolve follows the symbolic links in as much of path as still exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(resolve(parent), filepath.Base(path))
}

// Worktrees returns the folders that git lists as root's linked worktrees,
// among them any that were deleted and not yet pruned.
func Worktrees(root string) (dirs []string) {
	admin := filepath.Join(cmp.Or(gitDir(root), root), "worktrees") // a bare repository is git's folder itself
	entries, _ := os.ReadDir(admin)                                 // most repositories have none
	for _, entry := range entries {
		if dotGit, ok := pointer(filepath.Join(admin, entry.Name(), "gitdir"), ""); ok {
			dirs = append(dirs, filepath.Dir(dotGit))
		}
	}
	return dirs
}

// Inside returns the path that rel names in the project at root. It refuses
// a path that leaves the project through a symbolic link, since a cloned
// repository can bring such a link with it.
// An absolute rel was chosen by the person, and is returned as it is.
func Inside(root, rel string) (string, error) {
	if filepath.IsAbs(rel) {
		return rel, nil
	}
	path := filepath.Join(root, rel)
	if target, err := filepath.Rel(resolve(root), resolve(path)); err != nil || !filepath.IsLocal(target) {
		return "", errors.New(path + " leads outside the project, so retro does not use it")
	}
	return path, nil
}
