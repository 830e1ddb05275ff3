package secret

import (
	"strings"

	"retro/internal/shell"
)

// Package shell gives a command's words and their places. The methods here read
// what stands around those places, to tell where input comes from and output
// goes. Where a command has no place they assume the worst: it is printed.

// reach bounds each look around a command, which keeps the judging linear.
const reach = 512

// extent returns where the words of command i start and end.
func (j *judge) extent(i int) (start, end int, ok bool) {
	c := j.script[i]
	first, ok := c.Place(0)
	last, _ := c.Place(len(c.Words) - 1)
	return first.Start, last.End, ok
}

// redirections returns what follows the words of command i, up to the end of the command.
func (j *judge) redirections(i int) string {
	_, end, ok := j.extent(i)
	if !ok {
		return ""
	}
	rest := j.line[end:min(len(j.line), end+8*reach)]
	var quote byte
	depth := 0
	for n := 0; n < len(rest); n++ {
		switch c := rest[n]; {
		case c == '\\' && quote != '\'':
			n++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case depth > 0:
			if c == ')' {
				depth--
			}
		case c == '&' && (strings.HasSuffix(rest[:n], ">") || strings.HasPrefix(rest[n:], "&>")):
		case strings.IndexByte("|&;)`#\n", c) >= 0:
			return rest[:n]
		}
	}
	return rest
}

// isRedirected reports whether the output of command i goes to a file or is thrown away.
func (j *judge) isRedirected(i int) bool {
	redirected := false
	for rest := j.redirections(i); ; {
		before, after, found := strings.Cut(rest, ">")
		if !found {
			return redirected
		}
		rest = strings.TrimLeft(after, "> ")
		if !strings.HasSuffix(before, "2") && !strings.Contains(before, "<<<") {
			redirected = !hasAnyPrefix(rest, "&", "(", "/dev/std", "/dev/tty", "/dev/fd", "/proc/")
		}
	}
}

// input returns the here-string or here-document of command i as it is written, or "".
func (j *judge) input(i int) string {
	if !j.hasInput {
		return ""
	}
	start, end, ok := j.extent(i)
	if !ok {
		return ""
	}
	written := j.line[start:end] + j.redirections(i)
	_, after, found := strings.Cut(written, "<<")
	if !found {
		return ""
	}
	after, isString := strings.CutPrefix(after, "<")
	target := shell.Parse(": " + strings.TrimPrefix(after, "-"))[0]
	place, ok := target.Place(1)
	if !ok {
		return ""
	}
	if isString {
		return after[place.Start-len(": ") : min(len(after), place.End-len(": "))]
	}
	_, body, _ := strings.Cut(j.line[end:], "\n")
	length := 0
	for line := range strings.Lines(body[:min(len(body), maxDocument)]) {
		if strings.Trim(line, "\t\r\n)\"") == target.Words[1] {
			break
		}
		length += len(line)
	}
	return strings.TrimSpace(body[:length])
}

// maxDocument is how much of a here-document is read. No more of it could be logged.
const maxDocument = 64 << 10

// isInside reports whether command i runs inside a word of command outer.
func (j *judge) isInside(i, outer int) bool {
	start, _, ok := j.extent(i)
	_, end, outerOK := j.extent(outer)
	return ok && outerOK && outer < i && start < end+len(j.redirections(outer))
}

// nextInPipe returns the command that reads the output of command i, or -1.
func (j *judge) nextInPipe(i int) int {
	next := i + 1
	for next < len(j.script) && j.isInside(next, i) {
		next++
	}
	_, end, ok := j.extent(i)
	if !ok || next == len(j.script) || !j.script[next].Piped || !strings.HasPrefix(j.line[end+len(j.redirections(i)):], "|") {
		return -1
	}
	return next
}

// maxNeighbours bounds the search among the commands before one.
const maxNeighbours = 16

// enclosing returns the command in whose words command i runs, or -1.
func (j *judge) enclosing(i int) int {
	for outer := i - 1; outer >= max(0, i-maxNeighbours); outer-- {
		if j.isInside(i, outer) {
			return outer
		}
	}
	return -1
}

// substitution reports whether command i runs in $(…) or backquotes, and gives
// the variable that its output is assigned to, if there is one.
func (j *judge) substitution(i int) (variable string, ok bool) {
	start, _, ok := j.extent(i)
	if !ok {
		return "", false
	}
	before := j.line[max(0, start-reach):start]
	for n, depth := len(before)-1, 0; n >= 0; n-- {
		switch c := before[n]; {
		case c == ')':
			depth++
		case c == '(' && depth > 0:
			depth--
		case c == '(' && strings.HasSuffix(before[:n], "$"):
			return assigned(before[:n-1]), true
		case c == '`' && strings.Count(before, "`")%2 == 1:
			return assigned(before[:n]), true
		}
	}
	return "", false
}

// assigned returns NAME if text ends in NAME= and the start of its value.
func assigned(text string) string {
	equals := strings.LastIndexAny(text, "=;&|\n")
	if equals < 0 || text[equals] != '=' {
		return ""
	}
	start := equals
	for start > 0 && isIdent(text[start-1]) {
		start--
	}
	return text[start:equals]
}
