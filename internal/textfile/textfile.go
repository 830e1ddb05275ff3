// Package textfile reads the small files that people edit by hand: settings,
// memories and lessons, in whatever form their editor saved them.
package textfile

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// MaxSize is the size in bytes of the largest file that Read accepts.
const MaxSize = 1 << 20

// The reasons for which Read refuses a file that exists.
const (
	ErrTooLarge   = refusalError("larger than 1 MiB")
	ErrNotRegular = refusalError("not a regular file")
)

type refusalError string

func (e refusalError) Error() string { return string(e) }

// Read returns the bytes of the regular file at path, following symbolic
// links. Every error is an [fs.PathError] that names path; it wraps
// [fs.ErrNotExist], [ErrTooLarge] or [ErrNotRegular] where those apply.
func Read(path string) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()

	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case info.Size() > MaxSize:
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}

	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, MaxSize+1)); err != nil {
		return nil, err
	}
	if buf.Len() > MaxSize { // it grew meanwhile
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return buf.Bytes(), nil
}
