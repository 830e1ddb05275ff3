package failure

import (
	"slices"
	"strings"
	"unicode"
)

// weigh says how surely a line, whatever it is about, reports a failure.
func weigh(l line) evidence {
	switch {
	case isVerdict(l):
		return verdict
	case l.starts("error:", "error[", "fatal:", "panic:", "traceback (most") || isException(l) || isDiagnostic(l) && !l.has("warning"):
		return anchored
	case l.has("error", "fail", "cannot ", "can't ", "could not", "couldn't", "unable to", "invalid", "not found", "denied", "×", "✖", "❌") &&
		!l.has(" 0 fail", " 0 error", "no error") && !l.starts("0 ", "warn"):
		return wording
	}
	return none
}

// isVerdict recognises the line with which a runner sums up that something
// failed, without saying why.
func isVerdict(l line) bool {
	if l.starts("make: ***", "make[", "npm err", "elifecycle", "error command failed", "error: script ", "build failed", "failed (", "error: could not compile") {
		return !l.starts("make[") || l.has("***")
	}
	if l.text == "FAIL" || strings.HasPrefix(l.text, "FAIL\t") || strings.HasPrefix(l.text, "FAIL ") {
		return true
	}
	for _, noun := range [...]string{" failed", " failing", " fail", " error"} {
		count := l.wordBefore(noun)
		if count != "" && count != "0" && strings.Trim(count, "0123456789") == "" && l.starts(count, "=", "test", "found ") {
			return true
		}
	}
	return false
}

// isException recognises "ValueError: …" and "java.io.IOException: …".
func isException(l line) bool {
	name, _, found := strings.Cut(strings.TrimPrefix(l.text, "E   "), ": ")
	return found && !strings.ContainsAny(name, " /") && name != "Error" && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception"))
}

// isDiagnostic recognises a compiler's or linter's "file:line:column: …".
func isDiagnostic(l line) bool {
	place, message, _ := strings.Cut(l.text, " ")
	fields := strings.FieldsFunc(place, func(r rune) bool { return r == ':' || r == '(' || r == ',' || r == ')' })
	if len(fields) < 2 || message == "" || !isPath(fields[0]) || !unicode.IsDigit(rune(fields[1][0])) {
		return false
	}
	return len(fields) == 3 && unicode.IsDigit(rune(fields[2][0])) || strings.HasPrefix(message, "error")
}

// unknown makes a cause of the line that best says what went wrong.
func (c shellCall) unknown() Cause {
	culprit := c.culprit()
	best, found := c.bestLine()
	cause := Cause{Kind: Other, Line: best.text, Signature: normalise(best.text)}
	switch {
	case !found || cause.Signature == "":
		cause.Kind, cause.Signature = Routine, c.task()+": failed"
	case isDiagnostic(best) || best.starts("error[") || culprit.IsCheck():
		cause.Kind = Routine
	case culprit.RunsTests():
		cause.Kind = Test
	}
	if found && len(strings.Fields(cause.Signature)) < 3 && !strings.HasSuffix(cause.Signature, ": failed") {
		cause.Signature = c.task() + ": " + cause.Signature // too short to tell one program's from another's
	}
	return cause
}

// bestLine returns the line to show, and whether it says why the call failed.
func (c shellCall) bestLine() (best line, found bool) {
	for _, l := range slices.Backward(c.lines) { // the last exception is the one that was not caught
		if isException(l) {
			return l, true
		}
	}
	strongest := none
	for _, l := range c.lines {
		if weight := weigh(l); weight != verdict && weight > strongest && !l.starts("traceback") {
			best, strongest = l, weight
		}
	}
	if strongest > none || len(c.lines) == 0 {
		return best, strongest > none
	}
	if i := slices.IndexFunc(c.lines, isVerdict); i >= 0 {
		return c.lines[i], false
	}
	// A lone line is the message. Of many, none need be about the failure.
	return c.lines[len(c.lines)-1], len(c.lines) == 1 && len(c.script.Work()) == 1
}
