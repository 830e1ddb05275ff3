package simtest

import (
	"os"
	"path/filepath"

	"retro/internal/project"
)

// A folder inside a git repository is part of that project, so scratch folders
// there could be neither projects of their own nor outside git. If the temporary
// folder is such a one, every test that imports this package uses the system's.
func init() {
	for _, variable := range [...]string{"TMPDIR", "GOTMPDIR"} {
		if dir := os.Getenv(variable); dir == "" || !isInRepository(dir) {
			continue
		}
		for _, other := range [...]string{"/tmp", "/var/tmp"} {
			if _, err := os.Stat(other); err == nil && !isInRepository(other) {
				_ = os.Setenv(variable, other) // it fails only for a bad name
				break
			}
		}
	}
}

func isInRepository(dir string) bool {
	const scratch = "retro-scratch"
	dir, _ = filepath.Abs(dir) // without a working folder no test runs
	return filepath.Base(project.Checkout(filepath.Join(dir, scratch))) != scratch
}
