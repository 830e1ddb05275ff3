package redact

import "strings"

const (
	openers = "([{<"
	closers = ")]}>"
)

// closesBracket reports whether c closes a bracket that is open in text.
func closesBracket(text string, c byte) bool {
	kind := strings.IndexByte(closers, c)
	if kind < 0 || len(text) > valueSample {
		return false
	}
	return strings.Count(text, openers[kind:kind+1]) > strings.Count(text, closers[kind:kind+1])
}

// bracketEnd returns the index after the bracket that closes the one at s[i],
// or -1. It passes over strings in double quotes.
func bracketEnd(s string, i int) int {
	opener, closer := s[i], closers[strings.IndexByte(openers, s[i])]
	for depth, inString := 0, false; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == opener:
			depth++
		case c == closer && depth == 1:
			return i + 1
		case c == closer:
			depth--
		}
	}
	return -1
}

// hasStrayBracket reports whether v has a bracket that neither code nor a
// placeholder would have there, as the passwords Kx(9mQ and [Kx9]mQ do.
func (v value) hasStrayBracket(s string) bool {
	open := strings.IndexAny(v.text, openers)
	if open < 0 || len(v.text) < 4 || strings.ContainsAny(v.text[:open], `$%#\`) || strings.ContainsAny(v.text, " \"'`") ||
		strings.Contains(v.text, Marker) {
		return false
	}
	line := s[v.start:skip(s[:min(len(s), v.start+valueSample)], v.start, isInLine)]
	callee, inside := v.text[:open], v.text[open+1:]
	end := bracketEnd(line, open)
	for callee != "" && end >= 0 && oneOf(byteAt(line, end), openers) { // as in a[1][2]
		end = bracketEnd(line, end)
	}
	switch {
	case inside == "" || callee == "" && !hasLettersAndDigits(inside):
		return false
	case end < 0: // code would go on after a comma or another bracket
		return len(line) < valueSample && !oneOf(line[len(line)-1], ",>"+openers) && !strings.Contains(callee, ".")
	case isAlnum(byteAt(line, end)):
		return !v.quoted() || callee != "" || hasLettersAndDigits(line[end:skip(line, end, isAlnum)])
	}
	// After its brackets, code goes on with a method, a plain field or the next argument.
	tail := v.text[min(end, len(v.text)):]
	return callee != "" && len(callee) < 3 && has(callee, isUpper) || looksGenerated(tail) && !strings.ContainsAny(tail, "(,;")
}

// spanWithBrackets is span with the brackets at the end of a bare word too.
func (v value) spanWithBrackets(s string) span {
	sp := v.span(s)
	if !v.quoted() {
		sp.end = skip(s, sp.end, func(c byte) bool { return oneOf(c, closers) })
	}
	return sp
}
