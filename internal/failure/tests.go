package failure

import (
	"strings"
)

// failedTest names the last test that the output shows failing, since the end
// of a run is what survives `| tail` and clipping. If tests of different names
// fail in the same words, those words are the cause.
func failedTest(lines []line) (cause Cause) {
	var lastName, lastMessage string
	for i, l := range lines {
		name, message := testResult(l)
		if name == "" {
			continue
		}
		if message == "" && i+1 < len(lines) && strings.Contains(lines[i+1].low, "_test.go:") {
			message = lines[i+1].text
		}
		name, plain := testName(name), normalise(message)
		switch {
		case name != lastName && plain == lastMessage && len(strings.Fields(plain)) >= 5:
			return Cause{Signature: "tests failed: " + plain, Kind: Test, Line: message}
		case plain != "":
			cause = Cause{Signature: "test failed: " + name + ": " + plain, Kind: Test, Line: l.text}
		case name != lastName:
			cause = Cause{Signature: "test failed: " + name, Kind: Test, Line: l.text}
		}
		lastName, lastMessage = name, plain
	}
	return cause
}

// testResult reads a line with which a test runner reports one failed test.
func testResult(l line) (name, message string) {
	switch text := l.text; {
	case strings.HasPrefix(text, "--- FAIL: "): // go
		return l.wordAfter("--- fail"), ""
	case strings.HasPrefix(text, "FAILED ") && strings.Contains(text, "::"): // pytest
		name, message, _ = strings.Cut(l.after("::"), " - ")
		return name, strings.TrimSuffix(message, "...")
	case strings.HasPrefix(text, "FAIL: test"), strings.HasPrefix(text, "ERROR: test") && strings.HasSuffix(text, ")"): // unittest
		return l.wordAfter(":"), ""
	case strings.HasPrefix(text, "test ") && strings.HasSuffix(text, "... FAILED"): // cargo
		return l.wordAfter("test "), ""
	case strings.HasPrefix(text, "FAIL ") && strings.Contains(text, " > "): // vitest
		return l.after(" > "), ""
	case strings.HasPrefix(text, "(fail) "): // bun
		return l.after("(fail)"), ""
	case strings.HasPrefix(text, "● ") && strings.Contains(text, " › "), strings.HasPrefix(text, "✕ "): // jest
		return text[len("● "):], ""
	case strings.HasPrefix(text, "not ok "): // TAP
		return l.after(" - "), ""
	case strings.HasPrefix(text, "rspec ./"):
		return l.after(" # "), ""
	case strings.HasSuffix(text, " FAILED") && strings.Contains(text, " > ") && !strings.HasPrefix(text, ">"): // gradle
		return strings.TrimSuffix(text, " FAILED"), ""
	}
	return "", ""
}

// testName drops the timing that runners put after a name.
func testName(name string) string {
	if i := strings.LastIndexAny(name, "[("); i > 0 && name[i-1] == ' ' && strings.HasSuffix(strings.TrimRight(name, ")]"), "s") {
		name = name[:i]
	}
	return prefixOf(strings.TrimSpace(name), 80)
}
