package secret

import (
	"iter"
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
)

func isAlnum(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }
func isIdent(c byte) bool { return isAlnum(c) || c == '_' }

// identifier returns the name that text starts with.
func identifier(text string) string {
	n := 0
	for n < len(text) && isIdent(text[n]) {
		n++
	}
	return text[:n]
}

// listed reports whether word is one of a list's, which has a space before and after each.
func listed(list, word string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// words yields what may be a path or a program in a command line or in code.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && !endsWord(text[i]) {
				continue
			}
			if i > start && !yield(text[start:i]) {
				return
			}
			start = i + 1
		}
	}
}

func endsWord(c byte) bool {
	switch c {
	case '"', '\'', '`', '<', '>', '|', '&', ';', '(', ')', '=', ',', ':', '*', '@':
		return true
	}
	return c <= ' '
}

// fileIn returns the first path in text that names a secret file, or "".
func fileIn(text string) string {
	for word := range words(text) {
		if redact.SecretFile(word) {
			return word
		}
	}
	return ""
}

// showsSecretDiff reports whether output holds a patch to a secret file.
func showsSecretDiff(output string) bool {
	for {
		_, after, found := strings.Cut(output, session.PatchHeader)
		if !found {
			return false
		}
		var header string
		header, output, _ = strings.Cut(after, "\n")
		if fileIn(header) != "" {
			return true
		}
	}
}

// hasSecretHeading reports whether a line of output is only the path of a secret file, which may be in colour.
func hasSecretHeading(output string) bool {
	for line := range strings.Lines(output) {
		for strings.HasPrefix(line, "\x1b[") {
			_, line, _ = strings.Cut(line, "m")
		}
		line, _, _ = strings.Cut(strings.TrimSpace(line), "\x1b")
		if IsPath(line) {
			return true
		}
	}
	return false
}
