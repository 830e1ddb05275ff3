package redact

import "strings"

// maxPath bounds the search for the start of a path.
const maxPath = 256

// grepLine matches what a search printed from a secret file: path:text,
// path:3:text, or path-3-text for a line of context. It keeps a variable's name.
func grepLine(s string, at int) span {
	separator := s[at]
	text := at + 1
	digits := skip(s, text, isDigit)
	numbered := digits > text && byteAt(s, digits) == separator
	if numbered {
		text = digits + 1
	} else if separator == '-' || isSpace(byteAt(s, text)) {
		return span{}
	}
	floor := max(0, at-maxPath)
	path := floor + skipBack(s[floor:at], at-floor, func(c byte) bool { return isBare(c) && c != ':' })
	// Without a line number, the path must start a line or follow a colon.
	// Otherwise `-v key.pem:/key.pem` would pass for a search's output.
	if !numbered && byteAt(s, path-1) != '\n' && byteAt(s, path-1) != ':' {
		return span{}
	}
	if !SecretFile(s[path:at]) {
		return span{}
	}
	end := skip(s, text, isInLine)
	line := s[text:end]
	if all(line, isDigit) || all(line, isBlank) { // grep -c prints a count
		return span{}
	}
	return span{text + variableNameLen(line), end}
}

// sourcedLine matches what a shell quotes from a secret file that it cannot
// run, as in ".env: line 3: words: command not found". It keeps the reason.
func sourcedLine(s string, at int) span {
	number := at + len(": line ")
	text := skip(s, number, isDigit)
	floor := max(0, at-maxPath)
	path := floor + skipBack(s[floor:at], at-floor, isBare)
	if text == number || !strings.HasPrefix(s[text:], ": ") || !SecretFile(s[path:at]) {
		return span{}
	}
	text += len(": ")
	line := s[text:skip(s, text, isInLine)]
	for _, reason := range [...]string{": command not found", ": No such file or directory", ": unbound variable", ": not a valid identifier"} {
		line = strings.TrimSuffix(line, reason)
	}
	for _, reason := range [...]string{"syntax error near unexpected token ", "unexpected EOF while looking for matching "} {
		if strings.HasPrefix(line, reason) {
			return span{text + len(reason), text + len(line)}
		}
	}
	return span{text, text + len(line)}
}

// sourcedWord is sourcedLine for dash, which says "./.env: words: not found".
func sourcedWord(s string, at int) span {
	floor := max(0, at-maxPath)
	before := s[floor:at]
	word := skipBack(before, len(before), func(c byte) bool { return !isSpace(c) })
	file, ok := strings.CutSuffix(before[:word], ": ")
	if !ok || !SecretFile(file[skipBack(file, len(file), isBare):]) {
		return span{}
	}
	return span{floor + word, at}
}

// variableNameLen returns the length of the NAME= that starts line, if one does.
func variableNameLen(line string) int {
	rest := strings.TrimPrefix(strings.TrimLeft(line, "# \t"), "export ")
	end := skip(rest, 0, isDotted)
	if end == 0 || byteAt(rest, end) != '=' {
		return 0
	}
	// The last line of a private key ends in base64's padding, and is no NAME=.
	if strings.Trim(rest[end:], "=") == "" && has(rest, isLower) {
		return 0
	}
	return len(line) - len(rest) + end + 1
}
