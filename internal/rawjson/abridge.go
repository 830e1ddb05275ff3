package rawjson

import (
	"strings"
	"unicode/utf8"
)

const (
	// abridgedEnd is how many bytes Abridged keeps at each end. That is at least
	// 16 KB of text, even if every character takes a six-byte escape.
	abridgedEnd = 96 << 10
	// boundarySearch is how many bytes boundary tries before it gives up.
	boundarySearch = 16
)

// IsLong reports whether Abridged may have anything to leave out.
func (v Value) IsLong() bool { return len(v) > 3*abridgedEnd }

// Abridged returns a very long string with a newline in place of its middle,
// so that megabytes are not decoded only to be clipped. It returns any other
// value unchanged.
func (v Value) Abridged() Value {
	if !v.IsString() || !v.IsLong() {
		return v
	}
	head, tail := boundary(string(v), abridgedEnd), boundary(string(v), len(v)-abridgedEnd-boundarySearch)
	if head < 0 || tail < 0 {
		return v
	}
	return v[:head] + `\n` + v[tail:]
}

// boundary returns an index just after i that splits no character or escape, or -1.
func boundary(s string, i int) int {
	const longestEscape = len(`\u0000`)
	for end := i + boundarySearch; i < end; i++ {
		startsEscape := s[i] == '\\' && s[i-1] != '\\'
		if startsEscape || utf8.RuneStart(s[i]) && !strings.Contains(s[i-longestEscape:i], `\`) {
			return i
		}
	}
	return -1
}
