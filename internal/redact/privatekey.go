package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	// armor starts and ends the BEGIN and END lines around a key.
	armor = "-----"

	// maxLabel bounds the text between the dashes of such a line.
	maxLabel = 48
	// A full line of a key has 64 to 76 characters.
	minEncodedLine = 48
	// maxGap is the room between two lines of a key for whatever a tool puts
	// there: line numbers, file names, quotes or encryption headers.
	maxGap = 256
	// maxShortLines is how many bytes of short lines may follow a key's last
	// full line. Further on, they are more likely a list of something else.
	maxShortLines = 1024
)

// privateKey matches a PEM, OpenSSH or PGP private key from either of its
// armor lines, so that one cut off at the other end is still found. An armor
// line with no key beside it, as in a parser's source, is left alone.
func privateKey(s string, at int) span {
	if body, ok := armorLine(s, at, "BEGIN "); ok {
		return keyAfter(s, at, body)
	}
	if end, ok := armorLine(s, at, "END "); ok {
		return keyBefore(s, at, end)
	}
	return span{}
}

// armorLine returns the end of the private key's armor line that starts at i.
func armorLine(s string, i int, verb string) (end int, ok bool) {
	label := min(len(s), i+len(armor))
	if !strings.HasPrefix(s[label:], verb) {
		return 0, false
	}
	name, _, closed := strings.Cut(s[label:min(len(s), label+maxLabel)], armor)
	return label + len(name) + len(armor), closed && strings.Contains(name, "PRIVATE KEY")
}

// keyAfter matches the key whose BEGIN line runs from start to body.
func keyAfter(s string, start, body int) span {
	next := len(s)
	if i := strings.Index(s[body:], armor); i >= 0 {
		// In a diff, a removed line starts with one more dash.
		next = skip(s, body+i, func(c byte) bool { return c == '-' }) - len(armor)
	}
	last := encodedEnd(s[:next], body)
	end, closed := armorLine(s, next, "END ")
	switch {
	case closed && next-last <= maxGap && (last > body || endsLine(s, body) && hasWords(s[body:next])):
		return span{start, end}
	case last > body:
		return span{start, last}
	}
	return span{}
}

// keyBefore matches the key whose END line runs from armorStart to end.
func keyBefore(s string, armorStart, end int) span {
	floor := strings.LastIndex(s[:max(0, armorStart-1)], armor) + 1
	before := s[floor:armorStart]
	if start := encodedStart(before, len(before)); start < len(before) {
		return span{floor + start, end}
	}
	return span{}
}

// isEncoded reports whether c can be in a line of a key. A backslash can, so
// that JSON's \n and \/ do not split a key.
func isEncoded(c byte) bool { return isBase64(c) || c == '\\' }

func isEncodedLine(s string) bool { return len(s) >= minEncodedLine && looksEncoded(s) }

// encodedEnd returns the end of the lines of base64 that come after s[from], or
// from if there are none.
func encodedEnd(s string, from int) int {
	end, full := from, from
	for i := from; i < len(s) && i-end <= maxGap; i++ {
		start := i
		i = skip(s, i, isEncoded)
		if isEncodedLine(s[start:i]) {
			end, full = i, i
		} else if i-full <= maxShortLines && isShortLine(s, span{start, i}, s[end:start]) {
			end = i
		}
	}
	return end
}

// encodedStart returns the start of the lines of base64 that come before s[to],
// or to if there are none.
func encodedStart(s string, to int) int {
	start, full := to, to
	for i := to; i > 0 && start-i <= maxGap; i-- {
		end := i
		i = skipBack(s, i, isEncoded)
		if isEncodedLine(s[i:end]) {
			start, full = i, i
		} else if full-i <= maxShortLines && isShortLine(s, span{i, end}, s[end:start]) {
			start = i
		}
	}
	return start
}

// isShortLine reports whether run, though too short to be known by its look,
// is a line of a key: the last one, or one cut off. It has to be alone on its
// line, with no words in the gap between it and the rest of the key.
func isShortLine(s string, run span, gap string) bool {
	text := s[run.start:run.end]
	for isEscapedSpace(text, 0) {
		text = text[2:]
	}
	if len(text) < 4 || !has(text, isUpper) && !hasLettersAndDigits(text) && !strings.HasSuffix(text, "=") {
		return false
	}
	next := byteAt(s, skip(s, run.end, isBlank))
	// A quote, "..." or a character such as "…" can follow a line that was cut off.
	return !hasWords(gap) && (!isInLine(next) || isQuote(next) || next == '.' || next >= utf8.RuneSelf)
}

// hasWords reports whether s has letters other than those of \n, \r and \t.
func hasWords(s string) bool {
	for i := range len(s) {
		if isLetter(s[i]) && !isEscapedSpace(s, i-1) {
			return true
		}
	}
	return false
}
