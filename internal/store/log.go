package store

import (
	"cmp"
	"io"
	"iter"
	"math"
	"os"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

func (s Session) logPath() string { return s.path("events-", ".jsonl") }

// Append adds steps to a session's log.
func (s Session) Append(steps ...session.Step) error {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.Line()
	}
	return s.store.appendLines(s.logPath(), lines...)
}

// HasLog reports whether the session has a log.
func (s Session) HasLog() bool { return exists(s.logPath()) }

// LogSize is the length of the session's log in bytes: 0 if there is none.
func (s Session) LogSize() int64 { return size(s.logPath()) }

// Log returns the size and time of the session's log, which are zero if there is none.
func (s Session) Log() Log { return Log{s.ID, modified(s.logPath()), s.LogSize()} }

// Steps returns a session's steps, numbered by line. No log gives none.
// Prefer Parts, whose memory does not grow with the log.
func (s Session) Steps() ([]session.Step, error) {
	steps, _, err := s.StepsFrom(1, math.MaxInt)
	return steps, err
}

// StepsFrom returns at most so many steps from number first on, and how many the whole log has.
func (s Session) StepsFrom(first, most int) (steps []session.Step, total int, err error) {
	_, err = eachLine(s.logPath(), 0, func(line string) {
		if total++; total >= first && len(steps) < most {
			step := session.ParseLine(line, s.store.dialects)
			step.N = total
			steps = append(steps, step)
		}
	})
	return steps, total, err
}

// LogHolds reports whether test passes on the session's log, or it cannot be read.
func (s Session) LogHolds(test func(io.Reader) bool) bool {
	f, err := os.Open(s.logPath())
	if err != nil {
		return true
	}
	defer f.Close()
	return test(f)
}

// Span returns the times of the first and last steps of a session's log. They are zero if it has none.
func (s Session) Span() (first, last time.Time) {
	f, err := os.Open(s.logPath())
	if err != nil {
		return first, last
	}
	defer f.Close()
	size, _ := f.Seek(0, io.SeekEnd) // on an error no time is found
	window := make([]byte, 2*(session.MaxLine+1))
	for _, offset := range [...]int64{0, max(size-int64(len(window)), 0)} {
		n, _ := f.ReadAt(window, offset)
		for line := range strings.Lines(string(window[:n])) {
			if at := session.ParseTime(rawjson.Value(line).Get("ts").Text()); !at.IsZero() {
				first, last = cmp.Or(first, at), at
			}
		}
	}
	return first, last
}

// Scan calls visit with each step of the log from a byte offset on, not numbered.
// It returns the offset that follows, and whether that is the start of a line,
// which it is not while a step is being written. The error can be [ErrShrunk].
func (s Session) Scan(offset int64, visit func(session.Step)) (next int64, whole bool, err error) {
	whole = true
	next, err = eachLine(s.logPath(), offset, func(line string) {
		whole = strings.HasSuffix(line, "\n")
		visit(session.ParseLine(line, s.store.dialects))
	})
	return next, whole, err
}

// A Tail is the end of a session's log, read only as far back as is needed.
type Tail struct {
	path     string
	dialects session.Dialects
	text     string
	whole    bool
}

// Tail returns the end of the session's log.
func (s Session) Tail() *Tail { return &Tail{path: s.logPath(), dialects: s.store.dialects} }

// Has reports whether the call is logged. To keep its cost flat it looks only
// at the last few dozen steps: sure is false if that was not the whole log and
// the call was not among them.
func (t *Tail) Has(callID string) (found, sure bool) {
	const first, last = 8 << 10, 128 << 10
	mark := session.IDMark(callID)
	for !strings.Contains(t.text, mark) {
		if t.whole || len(t.text) >= last {
			return false, t.whole
		}
		window := int64(first)
		if t.text != "" {
			window = last
		}
		text, start, err := readRange(t.path, func(size int64) int64 { return max(size-window, 0) })
		if err != nil {
			return false, false
		}
		t.text, t.whole = text, start == 0
	}
	return true, true
}

// Last returns the latest call with an id, or the zero Step if Has finds none.
func (t *Tail) Last(callID string) session.Step {
	if found, _ := t.Has(callID); !found {
		return session.Step{}
	}
	start := strings.LastIndexByte(t.text[:strings.LastIndex(t.text, session.IDMark(callID))], '\n') + 1
	line, _, _ := strings.Cut(t.text[start:], "\n")
	return session.ParseLine(line, t.dialects)
}

// LastSteps yields the last steps of a session's log, newest first and not
// numbered: at most n, and fewer if they are long. It yields none unless word
// occurs in them at least twice, which costs far less than reading them.
func (s Session) LastSteps(n int, word string) iter.Seq[session.Step] {
	const window = 24 << 10
	return func(yield func(session.Step) bool) {
		text, _, _ := readRange(s.logPath(), func(size int64) int64 { return max(size-window, 0) }) // a log that cannot be read shows no loop
		if strings.Count(text, word) < 2 {
			return
		}
		for ; n > 0 && text != ""; n-- {
			start := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
			if !yield(session.ParseLine(text[start:], s.store.dialects)) {
				return
			}
			text = text[:start]
		}
	}
}
