// Package atomicfile replaces files so that a reader, or the run after a
// crash, sees the old content or the new and never a mixture.
package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix = ".retro-tmp-"

// Write replaces path with data and flushes it to the disk first, for files
// that must survive a power cut. A symbolic link at path is replaced, not
// followed.
func Write(path string, data []byte, mode fs.FileMode) error {
	return replace(path, data, mode, true)
}

// WriteFast is Write without the flush, which costs more than a whole hook
// run. It survives a killed process, but a power cut may leave the file empty.
func WriteFast(path string, data []byte, mode fs.FileMode) error {
	return replace(path, data, mode, false)
}

// WriteShared is Write for a file that people edit and commit. It makes the
// folders, and keeps the mode of the file that it replaces.
func WriteShared(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	} else if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return Write(path, data, mode)
}

// TempPattern is a glob that matches the same names as IsTemp.
const TempPattern = tempPrefix + "*"

// IsTemp reports whether name is that of an unfinished write, which only a
// killed process leaves behind.
func IsTemp(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// replace writes a temporary file beside path, and renames it to path.
func replace(path string, data []byte, mode fs.FileMode, flush bool) error {
	f, err := os.CreateTemp(filepath.Dir(path), tempPrefix)
	if err != nil {
		return named(err, path)
	}
	err = fill(f, data, mode, flush)
	if err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
		return named(err, path)
	}
	return nil
}

// fill writes data to the temporary file, and closes it.
func fill(f *os.File, data []byte, mode fs.FileMode, flush bool) error {
	_, err := f.Write(data)
	if err == nil && mode != 0o600 { // CreateTemp gave it 0600 already
		err = f.Chmod(mode)
	}
	if err == nil && flush {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// named reports err against the file that the caller knows, not the temporary one.
func named(err error, path string) error {
	if wrapper, ok := err.(interface{ Unwrap() error }); ok {
		err = wrapper.Unwrap()
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}
