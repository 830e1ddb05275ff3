package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"retro/internal/textfile"
)

// An Identity tells a project's folder from every other, wherever it is moved
// within its file system. A copy or a clone has its own. Each part is a file
// number with a time of birth, since the numbers alone are used again. It is
// zero if the folder is not there, or its file system keeps no such time.
type Identity struct {
	Folder string
	Repo   string // git's folder, if there is one
}

// Identify returns the identity of the project at root.
func Identify(root string) Identity {
	return Identity{Folder: mark(root), Repo: mark(gitDir(root))}
}

// Is reports whether both are known to be one project. A folder stays the same
// project when it becomes a repository, but not when it becomes another one.
func (id Identity) Is(other Identity) bool {
	if id.Repo != "" && other.Repo != "" {
		return id.Repo == other.Repo
	}
	return id.Folder != "" && id.Folder == other.Folder
}

// IsNot reports whether both are known to be different projects.
func (id Identity) IsNot(other Identity) bool {
	return id.Folder != "" && other.Folder != "" && !id.Is(other)
}

func mark(path string) string {
	number, born := birth(path)
	if born.IsZero() {
		return ""
	}
	return strconv.FormatUint(number, 36) + "." + strconv.FormatInt(born.UnixNano(), 36)
}

// Born returns when a folder was made, or the zero time if that is unknown.
func Born(dir string) time.Time {
	_, born := birth(dir)
	return born
}

// gitDir returns git's folder for the checkout at top, or "".
func gitDir(top string) string {
	dotGit := filepath.Join(top, ".git")
	found, linked := isGit(dotGit)
	if linked {
		dotGit, found = pointer(dotGit, "gitdir:")
	}
	if !found {
		return ""
	}
	return dotGit
}

// HasObjects reports whether root is a repository, bare or not, that can hold commits.
func HasObjects(root string) bool {
	git := cmp.Or(gitDir(root), root)
	return !IsGone(filepath.Join(git, "objects")) && !IsGone(filepath.Join(git, "HEAD"))
}

// IsGone reports whether a folder cannot be seen from here.
func IsGone(dir string) bool {
	_, err := os.Stat(dir)
	return err != nil
}

// IsSameDir reports whether two paths lead to one folder, also by way of a link.
func IsSameDir(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// IsWithin reports whether dir is the folder top or lies below it.
func IsWithin(dir, top string) bool {
	return dir == top || strings.HasPrefix(dir, top+string(filepath.Separator))
}

// Lineage returns what the repository at root has in common with its clones and
// copies: its own path, those of its remotes, and the first line of its reflog.
// It is empty outside git.
func Lineage(root string) (traits []string) {
	dir := gitDir(root)
	if dir == "" {
		return nil
	}
	traits = append(traits, root)
	settings, _ := textfile.Read(filepath.Join(dir, "config")) // each trait is only a hint
	for line := range strings.Lines(string(settings)) {
		if url, ok := strings.CutPrefix(strings.TrimSpace(line), "url = "); ok {
			traits = append(traits, strings.TrimRight(strings.TrimSuffix(url, ".git"), "/."))
		}
	}
	reflog, _ := textfile.Read(filepath.Join(dir, "logs", "HEAD"))
	if first, _, ok := strings.Cut(string(reflog), "\n"); ok {
		traits = append(traits, first)
	}
	return traits
}
