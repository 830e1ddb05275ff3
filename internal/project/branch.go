package project

import (
	"path/filepath"
	"strings"

	"retro/internal/textfile"
)

// Branch returns the branch that is checked out around dir: "detached" if
// there is none, and "" outside git.
func Branch(dir string) string {
	top, linked := find(dir)
	gitDir := filepath.Join(top, ".git")
	if linked {
		gitDir, _ = pointer(gitDir, "gitdir:")
	}
	head, err := textfile.Read(filepath.Join(gitDir, "HEAD"))
	if err != nil || gitDir == "" {
		return ""
	}
	switch branch, named := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); {
	case !named:
		return "detached"
	case branch == ".invalid": // the repository keeps its refs in a reftable, which only git reads
		return "unknown"
	default:
		return branch
	}
}
