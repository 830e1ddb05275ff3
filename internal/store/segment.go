package store

import (
	"os"
	"strconv"
	"strings"
	"time"

	"retro/internal/session"
)

// A Segment is a session's work since its last check-in. It exists from its first call.
type Segment struct {
	Start  time.Time
	offset int64 // of that call in the log
}

func (s Store) segmentPath(id ID) string { return s.path("segment-" + string(id) + ".txt") }

// OpenSegment begins a segment with the next step to be logged, unless one is open.
func (s Store) OpenSegment(id ID, start time.Time) error {
	return ensure(s.segmentPath(id), strconv.FormatInt(start.UnixMilli(), 10)+" "+strconv.FormatInt(s.LogSize(id), 10))
}

// Segment returns the session's open segment. A damaged one began long ago.
func (s Store) Segment(id ID) (segment Segment, open bool) {
	text := readSmall(s.segmentPath(id))
	start, offset, _ := strings.Cut(text, " ")
	millis, _ := strconv.ParseInt(start, 10, 64)
	segment.Start = time.UnixMilli(millis)
	segment.offset, _ = strconv.ParseInt(offset, 10, 64)
	return segment, text != ""
}

// CloseSegment ends the segment and returns its steps, not numbered. Of several
// processes that close one segment, only the first gets any.
func (s Store) CloseSegment(id ID, segment Segment, wait time.Duration) ([]session.Step, error) {
	unlock, err := s.Lock(wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if current, open := s.Segment(id); !open || current != segment {
		return nil, nil
	}
	if err := os.Remove(s.segmentPath(id)); err != nil {
		return nil, err
	}
	text, err := readFrom(s.logPath(id), max(segment.offset, 0))
	var steps []session.Step
	for line := range strings.Lines(text) {
		steps = append(steps, session.ParseLine(line, s.dialects))
	}
	return steps, err
}

// DropSegment forgets the session's open segment.
func (s Store) DropSegment(id ID) error { return unlessMissing(os.Remove(s.segmentPath(id))) }
