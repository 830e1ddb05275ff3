package gitinfo

import "context"

// Tracks reports whether git's index has a file that matches a pattern, which is given from dir.
func Tracks(ctx context.Context, dir, pattern string) (bool, error) {
	files, err := git(ctx, dir, "ls-files", "--", pattern)
	return files != "", err
}
