package store

import (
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

func (s Session) segmentPath() string { return s.path("segment-", ".txt") }

// OpenSegment begins a segment with the next step to be logged, unless one is open.
func (s Session) OpenSegment(start time.Time) error {
	return s.store.ensure(s.segmentPath(), strconv.FormatInt(start.UnixMilli(), 10)+" "+strconv.FormatInt(s.LogSize(), 10))
}

// Segment returns the session's open segment. A damaged one began long ago.
func (s Session) Segment() (segment Segment, open bool) {
	text := readHint(s.segmentPath())
	start, offset, _ := strings.Cut(text, " ")
	millis, _ := strconv.ParseInt(start, 10, 64)
	segment.Start = time.UnixMilli(millis)
	segment.offset, _ = strconv.ParseInt(offset, 10, 64)
	return segment, text != ""
}

// CloseSegment ends the segment and returns its steps, not numbered. Of several
// processes that close one segment, only the first gets any.
func (s Session) CloseSegment(segment Segment, wait time.Duration) ([]session.Step, error) {
	unlock, err := s.store.Lock(QueueLock, wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if current, open := s.Segment(); !open || current != segment {
		return nil, nil
	}
	if err := s.DropSegment(); err != nil {
		return nil, err
	}
	var steps []session.Step
	_, _, err = s.Scan(max(segment.offset, 0), func(step session.Step) { steps = append(steps, step) })
	return steps, err
}

// DropSegment forgets the session's open segment.
func (s Session) DropSegment() error { return s.store.discard(s.segmentPath()) }
