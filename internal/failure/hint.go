package failure

import "strings"

// hintsAtFailure spares most successes the cost of parsing their command, and
// most of their lines the cost of the rules. Every line that a rule knows must
// pass it. It reads the text once, and looks only at how each word starts.
func hintsAtFailure(text string) bool {
	for i := 0; i+2 < len(text); i++ {
		if !isLetter(text[i]) {
			if isAlarmingMark(text, i) {
				return true
			}
			continue
		}
		if isAlarming(text[i:]) {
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

// isCalmRemark recognises "main.go:12: " and then no word of complaint, as
// tests and linters print by the hundred. No rule of known is about such a line.
func isCalmRemark(text string) bool {
	place, message, _ := strings.Cut(text, ": ")
	return place != "" && isDigit(place[len(place)-1]) && isPath(place) && !strings.Contains(place, " ") && !hintsAtFailure(message)
}

// isAlarming reports whether text, of three bytes or more, starts like a word of complaint.
func isAlarming(text string) bool {
	const small = 'a' - 'A'
	switch start := [3]byte{text[0] | small, text[1] | small, text[2] | small}; string(start[:]) {
	case "err", "fai", "fat", "not", "can", "den", "ref", "unk", "unr", "une", "una", "unt", "unm", "unb", "und", "inv", "ill",
		"mis", "dir", "bad", "pan", "exc", "ext", "tra", "alr", "ign", "rej", "eco", "ead", "eno", "eli", "dub", "rsp",
		"bas", "zsh", "eva", "sed":
		return true
	case "no ":
		return !strings.HasPrefix(text, "no test") // Go says so of every package without any
	}
	return false
}

// isAlarmingMark looks at text[i], which is no letter and not the last byte.
func isAlarmingMark(text string, i int) bool {
	switch text[i] {
	case ':', '(': // main.go:12
		return i > 0 && isLetter(text[i-1]) && isDigit(text[i+1])
	case ')': // "1) a failed test"
		return i > 0 && isDigit(text[i-1]) && text[i+1] == ' '
	case '\'':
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
