package failure

import "strings"

// hintsAtFailure is a quick test of whether text could hold an error. Output of
// a successful call that does not pass it is never given to the slower rules, so
// it must be true of every line that a rule recognises. It reads the text once,
// and looks only at how each word starts.
func hintsAtFailure(text string) bool {
	for i := 0; i+2 < len(text); i++ {
		if !isLetter(text[i]) {
			if isErrorMark(text, i) {
				return true
			}
			continue
		}
		if startsErrorWord(text[i:]) {
			return true
		}
		// A capital after a small letter starts a word, as in TypeError.
		for i+1 < len(text) && isCapital(text[i]) && isCapital(text[i+1]) {
			i++
		}
		for i+1 < len(text) && isSmall(text[i+1]) {
			i++
		}
	}
	return false
}

// isHarmlessRemark recognises "main.go:12: " followed by no error word. Tests
// and linters print hundreds of such lines, and [shellCall.known] can skip them.
func isHarmlessRemark(text string) bool {
	place, message, _ := strings.Cut(text, ": ")
	return place != "" && isDigit(place[len(place)-1]) && isPath(place) && !strings.Contains(place, " ") && !hintsAtFailure(message)
}

// startsErrorWord reports whether text, of three bytes or more, starts like
// a word that error messages use, such as "failed" or "denied".
func startsErrorWord(text string) bool {
	const small = 'a' - 'A'
	switch start := [3]byte{text[0] | small, text[1] | small, text[2] | small}; string(start[:]) {
	case "err", "fai", "fat", "not", "can", "den", "ref", "unk", "unr", "une", "una", "unt", "unm", "unb", "und", "inv", "ill",
		"mis", "dir", "bad", "pan", "exc", "ext", "tra", "alr", "ign", "rej", "eco", "ead", "eno", "eli", "dub", "rsp",
		"bas", "zsh", "eva", "sed":
		return true
	case "no ":
		return !strings.HasPrefix(text, "no test") // go test prints "no test files" for a package without tests
	}
	return false
}

// isErrorMark reports whether text[i] is punctuation or a symbol that error
// messages use. text[i] must not be a letter or the last byte.
func isErrorMark(text string, i int) bool {
	switch text[i] {
	case ':', '(': // main.go:12
		return i > 0 && isLetter(text[i-1]) && isDigit(text[i+1])
	case ')': // "1) a failed test"
		return i > 0 && isDigit(text[i-1]) && text[i+1] == ' '
	case '\'': // can't, couldn't
		return text[i+1] == 't'
	case '*', "×"[0], "✖"[0]:
		return hasAnyPrefix(text[i:], "*** ", "✖", "×", "●", "✕", "❌")
	}
	return false
}

func isLetter(c byte) bool  { return isSmall(c) || isCapital(c) }
func isSmall(c byte) bool   { return c-'a' < 26 }
func isCapital(c byte) bool { return c-'A' < 26 }
func isDigit(c byte) bool   { return c-'0' < 10 }

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
