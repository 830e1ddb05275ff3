package failure

import (
	"slices"
	"strings"
)

// weigh says how surely a line, whatever it is about, reports a failure.
func weigh(l line) evidence {
	switch {
	case isVerdict(l):
		return verdict
	case l.starts("error:", "error[", "fatal:", "panic:", "traceback (most", "php fatal error",
		"npm error code", "npm err! code", "err_pnpm_"),
		isException(l), isDiagnostic(l) && !l.has("warning", ": note:"):
		return anchored
	case soundsLikeError(l):
		return wording
	}
	return none
}

// soundsLikeError recognises a line with an error word, unless it says that there were no errors.
func soundsLikeError(l line) bool {
	hasErrorWord := l.has("error", "fail", "cannot ", "can't ", "could not", "couldn't", "unable to",
		"invalid", "not found", "denied", "×", "✖", "❌")
	return hasErrorWord && !l.has(" 0 fail", " 0 error", "no error", "warning:") && !l.starts("0 ", "=== ")
}

// isVerdict recognises the line with which a runner sums up that something
// failed, without saying why.
func isVerdict(l line) bool {
	switch {
	case l.starts("make: ***", "make["):
		return l.has("***")
	case l.starts("npm err"):
		return !l.has(" code e") || l.has("elifecycle")
	case l.text == "FAIL", hasAnyPrefix(l.text, "FAIL\t", "FAIL "),
		l.has("] build failure", "script failed (code", "emitted while running checks"),
		l.starts("elifecycle", "error command failed", "error: script ", "error task failed",
			"error: recipe ", "err_pnpm_recursive_run_first",
			"build failed", "failure: build failed", "failed (", "failed! ", "failures!", "error: could not compile", "error: test failed",
			"error: aborting due", "for more information about this error", "some tests failed"):
		return true
	case !isDigit(l.text[0]) && !l.starts("=", "test", "found ", "✖"):
		return false
	}
	// What is left may be a count, such as "2 failed" or "Found 3 errors".
	words := strings.Fields(l.low)
	for i := 1; i < len(words); i++ {
		switch count := bare(words[i-1]); bare(words[i]) {
		case "fail", "failed", "failing", "failure", "failures", "error", "errors", "error(s":
			if count != "0" && count != "" && strings.Trim(count, "0123456789") == "" {
				return true
			}
		}
	}
	return false
}

// isPass recognises a line that says that some test passed.
func isPass(l line) bool {
	if count := l.wordBefore(" pass"); count != "" && isDigit(count[0]) {
		return count != "0"
	}
	return l.starts("ok ", "ok\t", "pass ", "--- pass", "(pass)", "✓", "✔") || l.text == "OK" || l.text == "PASS" ||
		l.has(" passed", "passed!", " 0 failures", "... ok", "build success")
}

// isChatter recognises warnings, log lines, passed tests and quoted source
// code, all of which speak of errors without being one.
func isChatter(l line) bool {
	if l.starts("warn", "npm warn", "hint:", "| ", "✓", "✔", "(pass)", "--- pass") || strings.HasSuffix(l.text, "... ok") {
		return true
	}
	if code := strings.TrimLeft(l.text, "0123456789 "); len(code) < len(l.text) && hasAnyPrefix(code, "|", "│") {
		return true
	}
	seen := 0
	for word := range strings.FieldsSeq(l.text) {
		word = strings.Trim(word, "[]:")
		level, isField := strings.CutPrefix(word, "level=")
		endsInCapital := word != "" && isCapital(word[len(word)-1])
		if (isField || endsInCapital) && isLevel(lower(level)) {
			return !strings.EqualFold(level, "error") && !l.has("build failure")
		}
		seen++
		if seen > 6 { // only a timestamp comes before a log level
			break
		}
	}
	return false
}

func isLevel(word string) bool {
	return slices.Contains([]string{"trace", "debug", "info", "warn", "warning", "error"}, word)
}

// IsCrash reports whether a program ran, and ended in an exception of its own.
func (c Cause) IsCrash() bool { return c.Kind == Other && isException(line{text: c.Line}) }

// isException recognises "ValueError: …" and "java.io.IOException: …".
func isException(l line) bool {
	text := l.text
	for _, lead := range [...]string{"E   ", "Caused by: ", "Uncaught ", "Unhandled exception. ", `Exception in thread "main" `} {
		text = strings.TrimPrefix(text, lead)
	}
	name, _, found := strings.Cut(text, ": ")
	if !found || strings.ContainsAny(name, " /") {
		return false
	}
	return name != "Error" && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception"))
}

// isDiagnostic recognises what a compiler or a linter says of a place in a file.
func isDiagnostic(l line) bool {
	text, severe := l.text, false
	for _, lead := range [...]string{"[ERROR] ", "e: ", "error - ", "vet: "} {
		if rest, ok := strings.CutPrefix(text, lead); ok {
			text, severe = strings.TrimPrefix(rest, "file://"), true
		}
	}
	place, message, _ := strings.Cut(text, " ")
	message = trimIndent(message)
	if message == "" || !strings.ContainsAny(place, ":(") {
		return l.starts("error • ")
	}
	if len(place) > 2 && place[1] == ':' && isLetter(place[0]) { // a drive letter
		place = place[2:]
	}
	severe = severe || strings.HasPrefix(message, "error")
	fields := strings.FieldsFunc(place, isPlaceSeparator)
	if len(fields) < 2 || !isDigit(fields[1][0]) {
		return false
	}
	if !isPath(fields[0]) {
		return len(fields) == 2 && isDigit(place[0]) && strings.HasPrefix(message, "error  ") // ESLint names the file once, above
	}
	return severe || len(fields) == 3 && isDigit(fields[2][0])
}

// isPlaceSeparator recognises what stands between a file, its line and its column.
func isPlaceSeparator(r rune) bool {
	switch r {
	case ':', ',', '(', ')', '[', ']':
		return true
	}
	return false
}

// pointsAtCode recognises the line under an error with which rustc or ruff says where it is.
func pointsAtCode(l line) bool { return l.starts("--> ") }
