package failure

import (
	"strings"

	"retro/internal/clip"
	"retro/internal/redact"
)

// failedTest names the last test that the output shows failing, since the end
// of a run is what survives `| tail` and clipping. If tests of different names
// fail in the same words, those words are the cause.
func failedTest(lines []line) (cause Cause) {
	var lastName, lastMessage string
	said := goTestMessages(lines)
	for _, l := range lines {
		name, message := testResult(l)
		if name == "" || strings.HasPrefix(name, "(unnamed)") {
			continue
		}
		if message == "" {
			message = said[name]
		}
		name, plain := testName(name), normalise(message)
		switch {
		case name != lastName && plain == lastMessage && len(strings.Fields(plain)) >= 5:
			return Cause{Signature: "tests failed: " + plain, Kind: Test, Line: message}
		case plain != "":
			cause = Cause{Signature: "test failed: " + name + ": " + plain, Kind: Test, Line: l.text}
			cause.revise("test failed: " + name) // a flaky or broken test fails in several ways
		case name != lastName:
			cause = Cause{Signature: "test failed: " + name, Kind: Test, Line: l.text}
		}
		lastName, lastMessage = name, plain
	}
	return cause
}

// goTestMessages returns the first message of each Go test, which comes after
// its "--- FAIL" or, with -v, after its "=== RUN".
func goTestMessages(lines []line) map[string]string {
	said := map[string]string{}
	for i := 1; i < len(lines); i++ {
		if heading := lines[i-1]; heading.starts("--- fail", "=== ") && lines[i].has("_test.go:") {
			if words := strings.Fields(heading.text); len(words) > 2 && said[words[2]] == "" {
				said[words[2]] = lines[i].text
			}
		}
	}
	return said
}

// testResult reads a line with which a test runner reports one failed test.
func testResult(l line) (name, message string) {
	if strings.HasPrefix(l.text, "FAILED ") && l.has("::") { // pytest
		name, message, _ = strings.Cut(l.after("::"), " - ")
		return name, strings.TrimSuffix(message, "...")
	}
	for _, form := range [...]struct{ prefix, holds, nameAfter, nameBefore string }{
		{prefix: "--- FAIL: ", nameAfter: "--- fail", nameBefore: " "},                      // go
		{prefix: "FAIL: test", nameAfter: ":", nameBefore: " "},                             // unittest
		{prefix: "ERROR: test", holds: " (", nameAfter: ":", nameBefore: " "},               // unittest
		{prefix: "test ", holds: "... FAILED", nameAfter: "test ", nameBefore: " "},         // cargo
		{prefix: "FAIL ", holds: " > ", nameAfter: " > ", nameBefore: "\n"},                 // vitest
		{prefix: "(fail) ", nameAfter: "(fail)", nameBefore: "\n"},                          // bun
		{prefix: "● ", holds: " › ", nameAfter: "● ", nameBefore: "\n"},                     // jest
		{prefix: "✕ ", nameAfter: "✕ ", nameBefore: "\n"},                                   // jest
		{prefix: "not ok ", nameAfter: " - ", nameBefore: "\n"},                             // TAP
		{prefix: "rspec ./", nameAfter: " # ", nameBefore: "\n"},                            // RSpec
		{prefix: "Failed ", holds: "s]", nameAfter: "failed ", nameBefore: " ["},            // dotnet
		{prefix: "[ERROR] ", holds: "<<< FAILURE!", nameAfter: "[error] ", nameBefore: " "}, // Maven
		{prefix: "[ERROR] ", holds: "<<< ERROR!", nameAfter: "[error] ", nameBefore: " "},   // Maven
	} {
		if strings.HasPrefix(l.text, form.prefix) && strings.Contains(l.text, form.holds) && !l.has("tests run:", "test result:") {
			name, _, _ = strings.Cut(l.after(form.nameAfter), form.nameBefore)
			return name, ""
		}
	}
	if name, ok := strings.CutSuffix(l.text, " FAILED"); ok && l.has(" > ") { // Gradle
		return name, ""
	}
	return numberedFailure(l), ""
}

// numberedFailure reads "1) name", as PHPUnit, ExUnit and Playwright list their failures.
func numberedFailure(l line) string {
	rest, numbered := strings.CutPrefix(strings.TrimLeft(l.text, "0123456789"), ") ")
	switch {
	case !numbered:
	case strings.HasPrefix(rest, "[") && strings.Contains(rest, " › "):
		return strings.TrimRight(rest[strings.LastIndex(rest, "› ")+len("›"):], " ─")
	case strings.Contains(rest, "Test::"), strings.HasPrefix(rest, "test ") && strings.HasSuffix(rest, "Test)"):
		return rest
	}
	return ""
}

// testName drops the timing that runners put after a name.
func testName(name string) string {
	if i := strings.LastIndexAny(name, "[("); i > 0 && name[i-1] == ' ' && strings.HasSuffix(strings.TrimRight(name, ")]"), "s") {
		name = name[:i]
	}
	return clip.Start(redact.Text(strings.TrimSpace(name)), 80)
}
