package gitinfo

import (
	"context"
	"strings"
)

// Unmerged returns the last commit of each local branch, and of the stash, that holds work which HEAD lacks.
func Unmerged(ctx context.Context, dir string) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(objectname)", "refs/heads", "refs/stash"}
	if _, err := git(ctx, dir, "rev-parse", "--verify", "HEAD"); err == nil { // a new branch may have no commit
		args = append(args, "--no-merged=HEAD")
	}
	out, err := git(ctx, dir, args...)
	return strings.Fields(out), err
}

// Files returns the ids of the files that a commit has at or below any of the paths, by their paths.
func Files(ctx context.Context, dir, commit string, paths ...string) (map[string]string, error) {
	out, err := git(ctx, dir, append([]string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}, paths...)...)
	files := map[string]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			files[name] = fields[2]
		}
	}
	return files, err
}

// Text returns the content of a file that Files gave.
func Text(ctx context.Context, dir, id string) (string, error) {
	return git(ctx, dir, "cat-file", "blob", id)
}
