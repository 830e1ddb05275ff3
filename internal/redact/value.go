package redact

import (
	"strings"
	"unicode/utf8"
)

// valueSample is how much of a value decides whether it is a secret. The rest
// is read only for one that is.
const valueSample = 128

// A value is the text that a name, flag or phrase introduces.
type value struct {
	start int
	text  string // at most valueSample bytes
	quote string // as it was opened, with any backslashes; empty for a bare word
	stops string // what ends a bare word, besides spaces and quotes
}

// valueAt reads the quoted string or bare word at i.
func valueAt(s string, i int, stops string) value {
	v := value{start: i, stops: stops}
	if isQuote(byteAt(s, i+1)) && oneOf(s[i], "bfru") { // Python's b"…"
		i++
	}
	// Inside JSON strings, backslashes come before the quote: \"abc\".
	if q := skip(s[:min(len(s), i+8)], i, func(c byte) bool { return c == '\\' }); isQuote(byteAt(s, q)) {
		v.start, v.quote = q+1, s[i:q+1]
	}
	v.text = s[v.start:v.end(s[:min(len(s), v.start+valueSample)])]
	return v
}

func (v value) span(s string) span { return span{v.start, v.end(s)} }

func (v value) quoted() bool { return v.quote != "" }

// end returns where the whole value ends in s, which may be beyond v.text.
func (v value) end(s string) int {
	if v.quoted() {
		return v.closingQuote(s)
	}
	i := v.start
	for i < len(s) && !isSpace(s[i]) && !oneOf(s[i], v.stops) && !isEscapedSpace(s, i) {
		// A quote inside a word is part of a password; any other closes a string around it.
		if isQuote(s[i]) && !isAlnum(byteAt(s, i+1)) {
			break
		}
		i++
	}
	if strings.HasPrefix(s[v.start:i], Marker) {
		return v.start + len(Marker)
	}
	// An ellipsis marks a placeholder; other punctuation belongs to the sentence or the code.
	if strings.HasSuffix(s[v.start:i], "...") {
		return i
	}
	end := v.start + len(strings.TrimRight(s[v.start:i], `,;.:)]}\`))
	for end < i && closesBracket(s[v.start:end], s[end]) {
		end++
	}
	return end
}

// closingQuote returns the index of the quote that ends v, or the end of the
// line if the string is cut off.
func (v value) closingQuote(s string) int {
	i := v.start
	for i < len(s) && isInLine(s[i]) && !strings.HasPrefix(s[i:], v.quote) {
		if s[i] == '\\' {
			i++
		}
		i++
	}
	return min(i, len(s))
}

// isLiteral reports whether the value is written out, rather than being a
// placeholder, a place to find the secret, or a setting.
func (v value) isLiteral() bool {
	// In print("Password: ", x), the quote after the colon closes a string and opens none.
	if v.quoted() && oneOf(byteAt(v.text, 0), " ,;).+") && !looksEncoded(v.text[:skip(v.text, 0, isBase64)]) {
		return false
	}
	return len(v.text) >= 3 && !isPlaceholder(v.text) && !isLocation(v.text) && !isKeyword(v.text) && !isVariableName(v.text)
}

// isPlaceholder reports whether text only stands for a secret, as xxxx, $TOKEN,
// %s, <key> and your_key_here do.
func isPlaceholder(text string) bool {
	if all(text, func(c byte) bool { return !isAlnum(c) && c < utf8.RuneSelf || lower(c) == 'x' }) || text == "…" {
		return true
	}
	first, second, last := text[0], byteAt(text, 1), text[len(text)-1]
	switch first {
	case '$':
		return oneOf(second, "{(") || isVariable(text[1:skip(text, 1, isIdent)], text)
	case '%':
		return len(text) == 2 || oneOf(second, "({") || last == '%'
	case '#':
		return second == '{'
	case '<', '{', '[', '(':
		return true
	}
	return strings.HasSuffix(text, "...") && !looksGenerated(text) || strings.Contains(text, "***") || strings.Contains(text, "${") ||
		hasPrefixFold(text, "your") || hasSuffixFold(text, "_here") || hasSuffixFold(text, "-here")
}

// isVariable reports whether text, which starts with $ and name, is a variable
// such as $TOKEN or $1, and not a password such as $2b$10$… or $ecret!.
func isVariable(name, text string) bool {
	after := byteAt(text, 1+len(name))
	return name != "" && (!isDigit(name[0]) || len(name) == 1) && !oneOf(after, "!#%^*@$")
}

// isLocation reports whether text is a path or an address where a secret is
// kept.
func isLocation(text string) bool {
	for _, prefix := range [...]string{"./", "../", "~/", "http://", "https://", "op://", "arn:"} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return text[0] == '/' && strings.Contains(text[1:], "/") && !looksEncoded(text)
}

// isKeyword reports whether word is a constant, a type or a mode.
func isKeyword(word string) bool {
	return among(word, "true", "false", "null", "nil", "none", "undefined", "yes", "off", "new", "await", "async",
		"string", "str", "text", "bytes", "int", "int32", "int64", "number", "bool", "boolean", "any", "unknown", "object",
		"required", "optional", "missing", "unset", "empty", "hidden", "redacted", "read", "write",
		"include", "omit", "same-origin", "bearer", "basic")
}

// looksGenerated reports whether text mixes letters and digits as hunter2 does
// and as app-v1-state does not.
func looksGenerated(text string) bool {
	run := longestRun(text)
	return len(run) >= 6 && (has(run, isDigit) || count(text, isDigit) >= 3) && has(text, isLetter) && !has(text, isBlank)
}

// isUnlikeWord reports whether a bare word stands out from the prose or the
// identifiers around it.
func isUnlikeWord(text string) bool {
	if all(text, isDigit) {
		return len(text) >= 4
	}
	if len(text) >= 5 && (hasLettersAndDigits(text) || strings.ContainsAny(text[1:len(text)-1], "!@#$%^&*+")) {
		return true
	}
	return len(text) >= 20 && all(text, isBase64) && count(text, isUpper)*3 >= len(text)
}

// isCode reports whether a bare word is a call, an index, a type or a field access.
func isCode(text string) bool {
	text = strings.TrimLeft(text, "&*!@:")
	end := skip(text, 0, isIdent)
	if end == 0 || isDigit(text[0]) {
		return false
	}
	rest := text[end:]
	switch {
	case rest == "":
		return false
	case oneOf(rest[0], "([<"), strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "->"),
		strings.HasPrefix(rest, "?."), strings.HasPrefix(rest, "!("):
		// A password can have a bracket too. Its other symbols, or a long start with digits, give it away.
		return !strings.ContainsAny(rest[1:], "@#^") && (end < 12 || !has(text[:end], isDigit))
	}
	// The parts of a dotted token are long and hold digits; a field's are not.
	run := longestRun(text)
	return rest[0] == '.' && !isDigit(byteAt(rest, 1)) && (len(run) < 12 || count(run, isDigit) < 3 || strings.Contains(rest, "("))
}

// namesSecret reports whether a bare word is a variable that holds a secret,
// such as hashedPassword or API_KEY.
func namesSecret(text string) bool {
	text = strings.TrimLeft(text, "&*")
	if !all(text, isIdent) || has(text, isDigit) {
		return false
	}
	_, noun := cutLastWord(text)
	return among(noun, "password", "passwd", "pass", "pwd", "secret", "token", "key", "hash", "credentials", "value")
}
