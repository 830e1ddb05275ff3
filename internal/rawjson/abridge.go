package rawjson

import (
	"strings"
	"unicode/utf8"
)

// abridgedEnd is how many bytes Abridged keeps at each end: 16 KB of text or
// more, however it is escaped.
const abridgedEnd = 96 << 10

// IsLong reports whether Abridged may have anything to leave out.
func (v Value) IsLong() bool { return len(v) > 3*abridgedEnd }

// Abridged returns a very long string with a newline in place of its middle,
// which spares decoding megabytes to keep a line. Any other value is as it was.
func (v Value) Abridged() Value {
	if !v.IsString() || !v.IsLong() {
		return v
	}
	head, tail := boundary(string(v), abridgedEnd), boundary(string(v), len(v)-abridgedEnd-16)
	if head < 0 || tail < 0 {
		return v
	}
	return v[:head] + `\n` + v[tail:]
}

// boundary returns an index just after i that splits no character or escape, or -1.
func boundary(s string, i int) int {
	const longestEscape = len(`\u0000`)
	for end := i + 16; i < end; i++ {
		startsEscape := s[i] == '\\' && s[i-1] != '\\'
		if startsEscape || utf8.RuneStart(s[i]) && !strings.Contains(s[i-longestEscape:i], `\`) {
			return i
		}
	}
	return -1
}
