package transcript

import (
	"bytes"
	"io"
	"os"
	"slices"
	"time"

	"retro/internal/host"
	"retro/internal/session"
)

// Holds implements [host.Glancer].
func (Archive) Holds(s host.Stored, test func(io.Reader) bool) bool {
	return slices.ContainsFunc(s.Files, func(path string) bool {
		f, err := os.Open(path)
		if err != nil {
			return true
		}
		defer f.Close()
		return test(f)
	})
}

// Ended implements [host.Glancer]. A file's own time will not do, since copying it changes that.
func (Archive) Ended(s host.Stored) time.Time {
	ended := s.Began
	for _, path := range s.Files {
		last, ok := lastTime(path)
		if !ok {
			return s.Modified
		}
		if last.After(ended) {
			ended = last
		}
	}
	return ended
}

// lastTime returns the latest time near the end of a file.
func lastTime(path string) (last time.Time, ok bool) {
	f, err := os.Open(path)
	if err != nil {
		return last, false
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	for window := int64(4 << 10); err == nil && window <= 1<<20; window *= 16 {
		tail := make([]byte, min(window, size))
		_, err = f.ReadAt(tail, size-int64(len(tail)))
		for _, part := range bytes.Split(tail, []byte(`"timestamp":"`))[1:] {
			text, _, _ := bytes.Cut(part, []byte(`"`))
			if at := session.ParseTime(string(text)); at.After(last) {
				last = at
			}
		}
		if !last.IsZero() {
			return last, true
		}
	}
	return last, false
}
