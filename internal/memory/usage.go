package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"retro/internal/host"
	"retro/internal/textfile"
)

// A usage is how much of an index Claude Code loads when a session starts.
type usage struct {
	lines, chars int            // the size that is held against the limits
	loaded       map[*line]bool // the lines that load whole and are not blank
	cut          int            // how many lines are past the limits
}

func (ix *index) usage() usage {
	shown := ix.stripped()
	var lines []*line
	for _, l := range ix.lines {
		if text, ok := shown[l]; ok && (len(lines) > 0 || !isBlank(text)) {
			lines = append(lines, l)
		}
	}
	for len(lines) > 0 && isBlank(shown[lines[len(lines)-1]]) {
		lines = lines[:len(lines)-1]
	}

	result := usage{lines: len(lines), loaded: map[*line]bool{}}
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
		if i >= host.MaxIndexLines || result.chars > host.MaxIndexChars {
			result.cut++
		} else if !isBlank(text) {
			result.loaded[l] = true
		}
	}
	return result
}

// stripped returns what is left of each line, up to its "\n", once Claude Code has
// taken out the frontmatter and the comments that start a line. The blank lines
// after a comment go with it. Once there is any comment, Claude Code also drops
// the "\r" of every line; otherwise each "\r" counts against the limit.
func (ix *index) stripped() map[*line]string {
	lines := ix.lines
	if doc := textfile.Frontmatter(ix.String()); doc.HasFront() {
		lines = lines[strings.Count(doc.Front, "\n")+2:]
	}

	shown := make(map[*line]string, len(lines))
	var code codeFence
	commented, closable := false, true
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if code.contains(l.text) || !closable || !strings.HasPrefix(l.text, "<!--") {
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
	loaded := ix.usage().loaded
	var lines []*line
	for _, l := range ix.lines {
		if wanted[l] && !loaded[l] {
			lines = append(lines, l)
		}
	}
	return lines
}
