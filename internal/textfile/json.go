package textfile

import "strings"

// PlainJSON replaces the comments and trailing commas in text with spaces.
// Everything else stays at its offset and on its line, so a parser's errors
// point at the right place. A block comment that is never closed stays too.
func PlainJSON(text string) string {
	out := []byte(text)
	comma := -1   // a comma that follows a value and that nothing has followed yet
	var last byte // the last byte outside comments and white space
	for i := 0; i < len(text); i++ {
		if n := commentLen(text[i:]); n > 0 {
			blank(out[i : i+n])
			i += n - 1
			continue
		}
		c := text[i]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			i = closingQuote(text, i)
		case '}', ']':
			if comma >= 0 {
				out[comma] = ' '
			}
		}
		comma = -1
		if c == ',' && last != ',' && last != '[' && last != '{' {
			comma = i
		}
		last = c
	}
	return string(out)
}

// commentLen returns the length of the comment that starts s, or 0.
func commentLen(s string) int {
	switch {
	case strings.HasPrefix(s, "//"):
		if end := strings.IndexByte(s, '\n'); end >= 0 {
			return end
		}
		return len(s)
	case strings.HasPrefix(s, "/*"):
		if end := strings.Index(s[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func closingQuote(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return len(text)
}

func blank(b []byte) {
	for i, c := range b {
		if c != '\r' && c != '\n' {
			b[i] = ' '
		}
	}
}
