package project

import (
	"path/filepath"
	"strings"

	"retro/internal/textfile"
)

// Branch returns the branch that is checked out around dir: "detached" if
// there is none, and "" outside git.
func Branch(dir string) string {
	git := gitDir(Checkout(dir))
	if git == "" {
		return ""
	}
	head, err := textfile.Read(filepath.Join(git, "HEAD"))
	if err != nil {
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
