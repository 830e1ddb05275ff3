package store

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"
	"unsafe"
)

// appendLines adds lines to a shared log in one write, after ending a last
// line that a crash left torn.
func (s Store) appendLines(path string, lines ...string) error {
	if len(lines) == 0 {
		return nil
	}
	return s.write(path, func() error {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, fileMode)
		if err != nil {
			return err
		}
		text := strings.Join(lines, "\n") + "\n"
		if isTorn(f) {
			text = "\n" + text
		}
		_, err = f.WriteString(text)
		return errors.Join(err, f.Close())
	})
}

// isTorn reports whether f ends in an unfinished line. Another process's
// append looks the same while it is under way, but that one finishes.
func isTorn(f *os.File) bool {
	const patience, pause = 25, 2 * time.Millisecond
	var last [1]byte
	for range patience {
		end, err := f.Seek(0, io.SeekEnd)
		if err != nil || end == 0 {
			return false
		}
		if _, err := f.ReadAt(last[:], end-1); err != nil || last[0] == '\n' {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// ErrShrunk means that a file is shorter than an offset saved for it.
var ErrShrunk = errors.New("the file was replaced by a shorter one")

// readFrom returns a file's text from offset on. A missing file is empty.
func readFrom(path string, offset int64) (string, error) {
	text, start, err := readRange(path, func(size int64) int64 { return min(offset, size) })
	if err == nil && start < offset {
		return "", ErrShrunk
	}
	return text, err
}

// readRange returns a file's text from the offset that from picks, given its size.
func readRange(path string, from func(size int64) int64) (text string, start int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", 0, unlessMissing(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", 0, err
	}
	start = from(info.Size())
	data := make([]byte, info.Size()-start)
	n, err := f.ReadAt(data, start)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	// Nothing else refers to data, and copying it would double the memory that a hook touches.
	return unsafe.String(unsafe.SliceData(data), n), start, err
}

// eachLine calls visit with each line that a file now has from offset on, and
// returns the offset that follows. It reads a block at a time, which a line that is
// kept keeps alive. A missing file is empty. The error can be [ErrShrunk].
func eachLine(path string, offset int64, visit func(line string)) (next int64, err error) {
	return eachLineWhile(path, offset, func(line string) bool {
		visit(line)
		return true
	})
}

// eachLineWhile is eachLine that stops at the first line that visit does not take, and returns that line's offset.
func eachLineWhile(path string, offset int64, visit func(line string) (taken bool)) (next int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		if err = unlessMissing(err); err == nil && offset > 0 {
			err = ErrShrunk
		}
		return offset, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return offset, err
	}
	end := info.Size()
	if end < offset {
		return offset, ErrShrunk
	}
	for block := int64(256 << 10); offset < end; {
		data := make([]byte, min(block, end-offset))
		n, err := f.ReadAt(data, offset)
		if errors.Is(err, io.EOF) {
			end = offset + int64(n)
		} else if err != nil {
			return offset, err
		}
		text := unsafe.String(unsafe.SliceData(data), n) // nothing else refers to data
		if offset+int64(n) < end {
			text = text[:strings.LastIndexByte(text, '\n')+1]
		}
		if text == "" {
			block *= 2 // for a line that is longer
		}
		for line := range strings.Lines(text) {
			if !visit(line) {
				return offset, nil
			}
			offset += int64(len(line))
		}
	}
	return offset, nil
}

// blankLine stands where a line of JSON was erased. Every reader passes over it.
const blankLine = "{}"

// overwriteLines puts what edit returns in place of each line of a shared log,
// padded with spaces. No byte moves, so offsets stay true, and a line that
// another process appends meanwhile is not lost. edit must not lengthen a line.
func (s Store) overwriteLines(path string, edit func(line string) string) error {
	if s.refusal != nil {
		return s.refusal
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return unlessMissing(err)
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	var offset int64
	var changed bool
	for line := range strings.SplitSeq(string(data), "\n") {
		if edited := edit(line); edited != line && len(edited) <= len(line) {
			changed = true
			// The start says whose line it is, so it goes last, in case of a kill between two pages.
			padded := edited + strings.Repeat(" ", len(line)-len(edited))
			head := min(len(line), 512)
			_, restErr := f.WriteAt([]byte(padded[head:]), offset+int64(head))
			_, headErr := f.WriteAt([]byte(padded[:head]), offset)
			err = errors.Join(err, restErr, headErr)
		}
		offset += int64(len(line)) + 1
	}
	if !changed {
		return nil
	}
	return errors.Join(err, f.Sync())
}
