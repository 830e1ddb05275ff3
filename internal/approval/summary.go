package approval

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"retro/internal/clip"
)

// summaryWidth is the most characters that a dialog shows on one line of an 80-column screen.
const summaryWidth = 68

// A summary ends a dialog. Its lines do not wrap, so that three changes fit on the smallest screen.
type summary struct {
	lines []string
	count int
}

// add names the next change. Its details share a line as far as they fit.
func (s *summary) add(change string, details []string) {
	s.count++
	s.lines = append(s.lines, shortLine(strconv.Itoa(s.count)+". "+change))
	for i, detail := range details {
		last := &s.lines[len(s.lines)-1]
		if joined := *last + "; " + detail; i > 0 && joined == shortLine(joined) {
			*last = joined
		} else {
			s.lines = append(s.lines, shortLine("   "+detail))
		}
	}
}

func (s *summary) String() string { return "IN SHORT, a yes means:\n" + strings.Join(s.lines, "\n") }

func shortLine(text string) string {
	if utf8.RuneCountInString(text) <= summaryWidth {
		return text
	}
	start := clip.Chars(text, summaryWidth-1)
	if i := strings.LastIndexByte(start, ' '); i > len(start)*3/4 { // some scripts have no spaces
		return start[:i] + "…"
	}
	return start
}
