package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// formatFile marks a folder that retro has opened before, and holds the
// version of its formats.
const (
	formatFile    = "format.txt"
	formatVersion = 1
)

// ErrLaterFormat means that a later release of retro has written the folder. Its
// files may mean something else by now, so this one must change none of them.
var ErrLaterFormat = errors.New("the data folder is from a later release of retro")

// IsInUse reports whether retro has opened dir as its data folder.
func IsInUse(dir string) bool { return dir != "" && exists(filepath.Join(dir, formatFile)) }

// checkFormat takes a file without a number in it for damage to our own.
func (s Store) checkFormat() error {
	text, err := readText(s.path(formatFile))
	if errors.Is(err, syscall.ENOTDIR) {
		return nil // there is no such folder, as the first write will say
	}
	if err != nil {
		return fmt.Errorf("the format of the data folder is unknown: %w", err)
	}
	text = strings.TrimLeft(text, "\uFEFFv")
	digits := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
	if version, _ := strconv.Atoi(digits); version > formatVersion {
		return fmt.Errorf("%w: %s has format %d, and this one knows only %d", ErrLaterFormat, s.dir, version, formatVersion)
	}
	return nil
}
