package approval

import (
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

const (
	// summaryWidth is how many columns of text a dialog shows on an 80-column screen, beside a change's number.
	summaryWidth = 65
	// changeHeight is how many lines a change may fill, so that three fit on the smallest screen.
	changeHeight = 3
)

// A summary ends a dialog. It breaks its own lines, so that its height is known.
type summary struct {
	lines []string
	count int
}

// add names the next change. Its details share a line as far as they fit, and
// the change has the lines that they leave, or one.
func (s *summary) add(change string, details []string) {
	var packed []string
	for _, detail := range details {
		if last := len(packed) - 1; last >= 0 && fits(packed[last]+"; "+detail) {
			packed[last] += "; " + detail
		} else if len(details) == 1 { // what a yes does matters more than the rest of the change's name
			packed = wrap(detail, changeHeight-1)
		} else {
			packed = append(packed, wrap(detail, 1)...)
		}
	}
	s.count++
	lines := append(wrap(change, max(changeHeight-len(packed), 1)), packed...)
	s.lines = append(s.lines, strconv.Itoa(s.count)+". "+strings.Join(lines, "\n   "))
}

func (s *summary) String() string { return "IN SHORT, a yes means:\n" + strings.Join(s.lines, "\n") }

// wrap breaks text into at most height lines, and marks a cut with an ellipsis.
func wrap(text string, height int) (lines []string) {
	for !fits(text) {
		line := within(text, summaryWidth-1)
		if i := strings.LastIndexByte(line, ' '); i > len(line)*3/4 { // some scripts have no spaces
			line = line[:i]
		}
		if len(lines) == height-1 {
			return append(lines, line+"…")
		}
		lines, text = append(lines, line), strings.TrimLeft(text[len(line):], " ")
	}
	return append(lines, text)
}

func fits(text string) bool { return within(text, summaryWidth) == text }

// within returns as much of the start of text as fills so many columns.
func within(text string, columns int) string {
	for i, r := range text {
		columns--
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns--
		}
		if columns < 0 {
			return text[:i]
		}
	}
	return text
}
