package rawjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescape decodes the inside of a string, copying the runs between escapes
// whole. An escape that JSON does not have gives its second character.
func unescape(s string) string {
	var text strings.Builder
	text.Grow(len(s))
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 || i == len(s)-1 {
			text.WriteString(s)
			return text.String()
		}
		text.WriteString(s[:i])
		s = s[i:]
		if r, ok := codeUnit(s); ok {
			s = s[len(`\u0000`):]
			if low, ok := codeUnit(s); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
				r, s = utf16.DecodeRune(r, low), s[len(`\u0000`):]
			}
			text.WriteRune(r) // half a pair becomes U+FFFD
			continue
		}
		c := s[1]
		if at := strings.IndexByte("ntrbf", c); at >= 0 {
			c = "\n\t\r\b\f"[at]
		}
		text.WriteByte(c)
		s = s[2:]
	}
}

// codeUnit reads the \uXXXX that s starts with.
func codeUnit(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
