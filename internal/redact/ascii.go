package redact

import "strings"

// Classes of bytes, for skip, skipBack, all, has and count.

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(lower(c)) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isIdent(c byte) bool  { return isAlnum(c) || c == '_' }
func isWord(c byte) bool   { return isIdent(c) || c == '-' }
func isDotted(c byte) bool { return isWord(c) || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return c <= ' ' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isBare(c byte) bool   { return !isSpace(c) && !isQuote(c) }
func isInLine(c byte) bool { return c != '\n' && c != '\r' }

// lower returns an ASCII letter in lower case. It turns no other byte into a letter.
func lower(c byte) byte { return c | 0x20 }

// byteAt returns s[i]. Outside s it returns a newline, so that the ends of a
// text need no other handling than the ends of a line.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skip returns the end of the run of class that starts at i.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of class that ends at i.
func skipBack(s string, i int, class func(byte) bool) int {
	for i > 0 && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func count(s string, class func(byte) bool) int {
	n := 0
	for i := range len(s) {
		if class(s[i]) {
			n++
		}
	}
	return n
}

func has(s string, class func(byte) bool) bool { return count(s, class) > 0 }

// longestRun returns the longest run of letters and digits in s.
func longestRun(s string) string {
	longest := ""
	for i := 0; i < len(s); i++ {
		end := skip(s, i, isAlnum)
		if end-i > len(longest) {
			longest = s[i:end]
		}
		i = end
	}
	return longest
}

// isEscapedSpace reports whether s has \n, \r or \t at i, as text inside a
// JSON string does.
func isEscapedSpace(s string, i int) bool {
	return byteAt(s, i) == '\\' && oneOf(byteAt(s, i+1), "nrt")
}

// startsWord reports whether no letter or digit comes right before s[i]. The n
// of an escaped newline does not count.
func startsWord(s string, i int) bool {
	return !isAlnum(byteAt(s, i-1)) || isEscapedSpace(s, i-2)
}

// endsLine reports whether a line ends at i, with a real newline or an escaped
// space.
func endsLine(s string, i int) bool {
	return !isInLine(byteAt(s, i)) || isEscapedSpace(s, i)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && lower(s[0]) == lower(prefix[0]) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	start := len(s) - len(suffix)
	return start >= 0 && lower(s[start]) == lower(suffix[0]) && strings.EqualFold(s[start:], suffix)
}

// among reports whether word is in list, in any letter case. No item may be empty.
func among(word string, list ...string) bool {
	for _, item := range list {
		if len(item) == len(word) && lower(item[0]) == lower(word[0]) && strings.EqualFold(item, word) {
			return true
		}
	}
	return false
}

func containsFold(s, part string) bool {
	for i := range len(s) {
		if lower(s[i]) == lower(part[0]) && hasPrefixFold(s[i:], part) {
			return true
		}
	}
	return false
}

func hasLettersAndDigits(s string) bool { return has(s, isLetter) && has(s, isDigit) }
