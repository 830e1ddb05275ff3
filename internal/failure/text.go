package failure

import (
	"strings"

	"retro/internal/clip"
	"retro/internal/session"
)

const maxLine = 400

// A line is a line of output, beside a lower-case copy with the same offsets.
type line struct {
	text, low string
	weight    evidence
	pairs     *pairSet // speeds up has; nil for a line that is searched only a few times
}

// readLines returns the lines of output that say something and are wanted,
// without colours or labels.
func readLines(output string, wanted func(text string) bool) (lines []line) {
	output = strings.ReplaceAll(withoutColours(output), "\r", "\n")
	// gh prints its message straight after the body of the response.
	output = strings.ReplaceAll(output, "}gh: ", "}\ngh: ")
	for text := range strings.Lines(output) {
		text = clip.Start(strings.TrimSpace(withoutLabel(text)), maxLine)
		if text != "" && wanted(text) && !hasAnyPrefix(text, session.ExitLead, "$ ", "> ", session.Withheld) {
			lines = append(lines, newLine(text))
		}
	}
	return lines
}

func anyLine(string) bool { return true }

// withoutLabel drops what a task runner or a frame puts before each line of
// another program's output: "[lint] ", "web:build: ", "#12 3.4 " or "│ ".
func withoutLabel(text string) string {
	text = trimIndent(text)
	label, rest, _ := strings.Cut(text, " ")
	switch {
	case len(label) < 2 || strings.TrimSpace(rest) == "":
		return text
	case label[0] == '#' && isDigit(label[1]):
		if elapsed, message, _ := strings.Cut(rest, " "); strings.Trim(elapsed, "0123456789.") == "" {
			rest = message
		}
	case isBracketLabel(label), label == "│", isTaskLabel(label):
	default:
		return text
	}
	return trimIndent(rest)
}

// isBracketLabel recognises "[lint]", but not a log level such as "[error]".
// The label has two bytes or more.
func isBracketLabel(label string) bool {
	last := len(label) - 1
	return label[0] == '[' && label[last] == ']' && isSmall(label[1]) && !isLevel(label[1:last])
}

// isTaskLabel recognises "web:test:" and "@scope/web:build:".
func isTaskLabel(label string) bool {
	if !strings.HasSuffix(label, ":") {
		return false
	}
	_, task, _ := strings.Cut(label, ":")
	return hasAnyPrefix(task, "test", "build", "lint", "type", "check")
}

func trimIndent(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return strings.TrimPrefix(text, "\u2009") // pnpm pads its error codes with thin spaces
}

func withoutColours(s string) string {
	var plain strings.Builder
	for {
		before, sequence, found := strings.Cut(s, "\x1b[")
		if !found && plain.Len() == 0 {
			return s
		}
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		s = sequence[strings.IndexFunc(sequence, func(r rune) bool { return r >= '@' && r <= '~' })+1:]
	}
}

// has reports whether the line holds any of the phrases, which are in lower case.
func (l line) has(phrases ...string) bool {
	for _, phrase := range phrases {
		if l.pairs.mayHave(phrase) && strings.Contains(l.low, phrase) {
			return true
		}
	}
	return false
}

func (l line) starts(prefixes ...string) bool { return hasAnyPrefix(l.low, prefixes...) }

// after returns what follows a phrase, or "" if the line lacks it.
func (l line) after(phrase string) string {
	if !l.has(phrase) {
		return ""
	}
	return strings.TrimLeft(l.text[strings.Index(l.low, phrase)+len(phrase):], ": ")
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
	if !found || strings.Contains(strings.TrimSuffix(name, " "), " ") { // PowerShell has "cd : …"
		return ""
	}
	return strings.TrimSuffix(base(strings.TrimSpace(name)), ".exe")
}

func (l line) fromShell() bool { return isShell(l.speaker()) }

func isShell(program string) bool {
	switch program {
	case "bash", "-bash", "sh", "dash", "zsh", "(eval)", "fish":
		return true
	}
	return false
}

// bare returns a word without the quotes and punctuation around it.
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

// shown is the line of output that shows the cause, which may be empty.
func (c *Cause) shown() line {
	if c.Line == "" {
		return line{}
	}
	return newLine(c.Line)
}
