package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/atomicfile"
	"retro/internal/project"
	"retro/internal/redact"
)

// maxNewFile is about as much as a person will read in a dialog.
const maxNewFile = 8000

// A NewFile is a skill or a script that ends a chore. Retro writes it itself, so
// that it is exactly what the person read. It never replaces a file.
type NewFile struct {
	Path string // from the top of the checkout
	Text string
}

func (f NewFile) content() string {
	return strings.TrimRight(strings.ReplaceAll(f.Text, "\r\n", "\n"), "\n") + "\n"
}

func (f NewFile) isScript() bool { return strings.HasPrefix(f.Text, "#!") }

// place returns where the file goes, or why it cannot be written.
func (f NewFile) place(checkout string) (string, error) {
	isGits := slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(f.Path)), "/"), ".git")
	switch text := f.content(); {
	case !filepath.IsLocal(f.Path) || f.Path[0] == '~' || !strings.ContainsAny(f.Path, "/.") || isGits:
		return "", fmt.Errorf("text needs a target that is a new file's path in the project, such as scripts/release.sh, and %q is not", f.Path)
	case len(text) > maxNewFile:
		return "", fmt.Errorf("text is over %d bytes, which is too much to read in a dialog: shorten it", maxNewFile)
	case redact.Text(text) != text:
		return "", errors.New("text seems to hold a secret: read it from a variable instead")
	case slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return redact.Visible(line) != line }):
		return "", errors.New("text has hidden characters, which the dialog cannot show: take them out")
	}
	path, err := project.Inside(checkout, f.Path)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	if old, err := os.ReadFile(path); err != nil || string(old) != f.content() { // the same is a repeated call
		return "", fmt.Errorf("%s exists, and text is only for a new file: give the fix as change, and edit the file yourself afterwards", f.Path)
	}
	return path, nil
}

func (f NewFile) lines() []string {
	if f.Text == "" {
		return nil
	}
	lines := []string{"Retro creates " + f.Path + ":"}
	if f.isScript() {
		lines[0] = "Retro creates the program " + f.Path + ":"
	}
	for line := range strings.Lines(f.content()) {
		lines = append(lines, "+ "+strings.TrimSuffix(line, "\n"))
	}
	return lines
}

// Write creates the file. Call it from [Approved.Write].
func (f NewFile) Write(checkout string) error {
	path, err := f.place(checkout)
	if err == nil {
		err = atomicfile.WriteShared(path, []byte(f.content()))
	}
	if err != nil || !f.isScript() {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()|info.Mode()&0o444>>2) // whoever may read it may run it
}
