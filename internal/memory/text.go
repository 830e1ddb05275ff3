package memory

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"retro/internal/redact"
)

// hiddenAt reports whether the character at text[i] cannot be seen, or changes
// how its neighbors are shown. Joiners and emoji selectors pass where writing
// needs them, which is never in a run or in an ASCII word.
func hiddenAt(text string, i int) bool {
	r, size := utf8.DecodeRuneInString(text[i:])
	if r < utf8.RuneSelf {
		return r != '\t' && unicode.IsControl(r)
	}
	prev, _ := utf8.DecodeLastRuneInString(text[:i])
	next, _ := utf8.DecodeRuneInString(text[i+size:])
	wide := func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError && hasGlyph(r) }

	const keycap, textStyle, emojiStyle, nonJoiner, joiner = '\u20e3', '\ufe0e', '\ufe0f', '\u200c', '\u200d'
	switch r {
	case utf8.RuneError:
		return size == 1
	case textStyle, emojiStyle:
		return !wide(prev) && next != keycap
	case nonJoiner, joiner:
		return !wide(next) || !wide(prev) && prev != emojiStyle
	}
	return !hasGlyph(r)
}

func hasGlyph(r rune) bool {
	if 0x1f000 <= r && r <= 0x1faff { // emoji, some of them newer than Go's tables
		return true
	}
	return unicode.IsGraphic(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// visible spells out the hidden characters of text, line ends included, so
// that what others wrote in the folder cannot disguise a diff.
func visible(text string) string {
	var b strings.Builder
	for i, r := range text {
		switch {
		case !hiddenAt(text, i):
			b.WriteRune(r)
		case r == utf8.RuneError:
			fmt.Fprintf(&b, "<0x%02X>", text[i])
		default:
			fmt.Fprintf(&b, "<%U>", r)
		}
	}
	return b.String()
}

// brief makes text fit to quote: free of secrets, visible, and at most n
// characters before an ellipsis.
func brief(text string, n int) string {
	return clip(visible(redact.Text(text)), n)
}

func clip(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// cutEOL splits the line end off line.
func cutEOL(line string) (text, eol string) {
	text, ok := strings.CutSuffix(line, "\n")
	if ok {
		text = strings.TrimSuffix(text, "\r")
	}
	return text, line[len(text):]
}

// eolOf returns the line end that most of text uses.
func eolOf(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// some joins the first few items, and counts the rest.
func some(items []string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
}

// A fence follows Markdown's fenced code blocks from line to line. It holds
// the marker of the open block.
type fence string

// covers reports whether line, the next of the text, belongs to a code block.
func (f *fence) covers(line string) bool {
	line = strings.TrimSpace(line)
	if *f != "" {
		if strings.HasPrefix(line, string(*f)) && strings.Trim(line, string(*f)[:1]) == "" {
			*f = ""
		}
		return true
	}
	if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
		if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, "`") {
			*f = fence(line[:len(line)-len(info)])
		}
	}
	return *f != ""
}
