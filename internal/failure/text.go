package failure

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxLine = 400

// A line is a line of output, beside a lower-case copy with the same offsets.
type line struct{ text, low string }

// readLines returns the lines of output that say something, without colours.
func readLines(output string) []line {
	var lines []line
	for text := range strings.FieldsFuncSeq(withoutColours(output), func(r rune) bool { return r == '\n' || r == '\r' }) {
		text = prefixOf(strings.TrimSpace(text), maxLine)
		if text != "" && !strings.HasPrefix(text, "Exit code ") && !strings.HasPrefix(text, "$ ") && !strings.HasPrefix(text, "> ") {
			lines = append(lines, line{text, lower(text)})
		}
	}
	return lines
}

func withoutColours(s string) string {
	var plain strings.Builder
	for {
		before, sequence, found := strings.Cut(s, "\x1b[")
		if !found && plain.Len() == 0 {
			return s
		}
		if plain.WriteString(before); !found {
			return plain.String()
		}
		s = sequence[strings.IndexFunc(sequence, unicode.IsLetter)+1:]
	}
}

func (l line) has(phrases ...string) bool { return containsAny(l.low, phrases...) }

func (l line) starts(prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(l.low, prefix) {
			return true
		}
	}
	return false
}

// after returns what follows a phrase, or "" if the line lacks it.
func (l line) after(phrase string) string {
	i := strings.Index(l.low, phrase)
	if i < 0 {
		return ""
	}
	return strings.TrimLeft(l.text[i+len(phrase):], ": ")
}

// wordAfter returns the word after a phrase, without its quotes.
func (l line) wordAfter(phrase string) string {
	word, _, _ := strings.Cut(l.after(phrase), " ")
	return bare(word)
}

// wordBefore returns the word before a phrase, without its quotes.
func (l line) wordBefore(phrase string) string {
	before := strings.TrimRight(l.text[:max(strings.Index(l.low, phrase), 0)], ": ")
	return bare(before[strings.LastIndexByte(before, ' ')+1:])
}

// speaker is the program that a line such as "/bin/cat: …" says it is from.
func (l line) speaker() string {
	name, _, found := strings.Cut(l.text, ":")
	if !found || strings.Contains(name, " ") {
		return ""
	}
	return base(name)
}

func (l line) fromShell() bool {
	switch l.speaker() {
	case "bash", "-bash", "sh", "dash", "zsh", "(eval)", "fish":
		return true
	}
	return false
}

func bare(word string) string {
	return strings.TrimLeft(strings.TrimRight(word, "'\"`‘’“”()[],:;.?!"), "'\"`‘’“”([")
}

func base(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// lower folds only ASCII, so that offsets stay the same.
func lower(s string) string {
	folded := []byte(s)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// prefixOf cuts s to at most limit bytes, between characters.
func prefixOf(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}
