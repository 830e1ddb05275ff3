package store

import (
	"iter"
	"strings"

	"retro/internal/session"
)

func (s Store) logPath(id ID) string { return s.path("events-" + string(id) + ".jsonl") }

// Append adds steps to a session's log.
func (s Store) Append(id ID, steps ...session.Step) error {
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = step.Line()
	}
	return appendLines(s.logPath(id), lines...)
}

// HasLog reports whether the session has a log.
func (s Store) HasLog(id ID) bool { return exists(s.logPath(id)) }

// LogSize is the length of the session's log in bytes: 0 if there is none.
func (s Store) LogSize(id ID) int64 { return size(s.logPath(id)) }

// LogStart returns up to n bytes from the start of the session's log: none if it cannot be read.
func (s Store) LogStart(id ID, n int) string {
	text, _ := readFrom(s.logPath(id), 0)
	return text[:min(len(text), max(n, 0))]
}

// Steps returns a session's steps, numbered by line. No log gives none.
func (s Store) Steps(id ID) ([]session.Step, error) {
	text, err := readFrom(s.logPath(id), 0)
	steps := make([]session.Step, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		step := session.ParseLine(line, s.dialects)
		step.N = len(steps) + 1
		steps = append(steps, step)
	}
	return steps, err
}

// A Tail is the end of a session's log, read only as far back as is needed.
type Tail struct {
	path  string
	text  string
	whole bool
}

// Tail returns the end of the session's log.
func (s Store) Tail(id ID) *Tail { return &Tail{path: s.logPath(id)} }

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

// LastSteps yields the last steps of a session's log, newest first and not
// numbered: at most n, and fewer if they are long. It yields none unless word
// occurs in them at least twice, which costs far less than reading them.
func (s Store) LastSteps(id ID, n int, word string) iter.Seq[session.Step] {
	const window = 24 << 10
	return func(yield func(session.Step) bool) {
		text, _, _ := readRange(s.logPath(id), func(size int64) int64 { return max(size-window, 0) }) // unreadable is as good as empty
		if strings.Count(text, word) < 2 {
			return
		}
		for ; n > 0 && text != ""; n-- {
			start := strings.LastIndexByte(text[:len(text)-1], '\n') + 1
			if !yield(session.ParseLine(text[start:], s.dialects)) {
				return
			}
			text = text[:start]
		}
	}
}

// ParseLine reads a line of LogStart.
func (s Store) ParseLine(line string) session.Step { return session.ParseLine(line, s.dialects) }
