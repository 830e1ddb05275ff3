package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"retro/internal/textfile"
)

// How much of the index Claude Code loads. Its "25KB" is the length of a
// JavaScript string, so it counts UTF-16 units and not bytes.
const (
	maxIndexLines = 200
	maxIndexChars = 25000
)

// A load is what Claude Code makes of an index when a session starts.
type load struct {
	lines, chars int            // the size that is held against the limits
	loaded       map[*line]bool // the lines that are loaded whole, but for blank ones
	cut          int            // how many lines are past the limits
}

func (ix *index) load() load {
	shown := ix.shown()
	var lines []*line
	for _, l := range ix.lines {
		if text, ok := shown[l]; ok && (len(lines) > 0 || !isBlank(text)) {
			lines = append(lines, l)
		}
	}
	for len(lines) > 0 && isBlank(shown[lines[len(lines)-1]]) {
		lines = lines[:len(lines)-1]
	}

	result := load{lines: len(lines), loaded: map[*line]bool{}}
	for i, l := range lines {
		text := shown[l]
		if i == 0 {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		} else {
			result.chars++ // the "\n" before it
		}
		if i == len(lines)-1 {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		for _, r := range text {
			result.chars += utf16.RuneLen(r)
		}
		if i >= maxIndexLines || result.chars > maxIndexChars {
			result.cut++
		} else if !isBlank(text) {
			result.loaded[l] = true
		}
	}
	return result
}

// shown returns what is left of each line, up to its "\n", once Claude Code has
// taken out the frontmatter and the comments that start a line. A comment takes
// the blank lines after it along, and the "\r" of every other line.
func (ix *index) shown() map[*line]string {
	lines := ix.lines
	if doc := textfile.Frontmatter(ix.String()); doc.HasFront() {
		lines = lines[strings.Count(doc.Front, "\n")+2:]
	}

	shown := make(map[*line]string, len(lines))
	var code fence
	commented, closable := false, true
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if code.covers(l.text) || !closable || !strings.HasPrefix(l.text, "<!--") {
			shown[l] = l.text
			continue
		}
		length := slices.IndexFunc(lines[i:], func(l *line) bool { return strings.Contains(l.text, "-->") })
		if length < 0 {
			shown[l], closable = l.text, false
			continue
		}
		commented = true
		i += length
		if _, rest, _ := strings.Cut(lines[i].text, "-->"); !isBlank(rest) {
			shown[lines[i]] = rest
			continue
		}
		for i+1 < len(lines) && lines[i+1].text == "" {
			i++
		}
	}
	if !commented {
		for l := range shown {
			shown[l] += strings.TrimSuffix(l.eol, "\n")
		}
	}
	return shown
}

// missing returns those of the wanted lines that are in the index and do not load.
func (ix *index) missing(wanted map[*line]bool) []*line {
	loaded := ix.load().loaded
	var lines []*line
	for _, l := range ix.lines {
		if wanted[l] && !loaded[l] {
			lines = append(lines, l)
		}
	}
	return lines
}
