package failure

import (
	"slices"
	"strings"
)

// unknown handles an error that no rule recognises. It makes a cause of the
// line that best says what went wrong.
func (c shellCall) unknown() Cause {
	culprit := c.culprit
	best, found := c.bestLine()
	cause := Cause{Kind: Other, Line: best.text, Signature: normalise(best.text)}
	switch {
	case !found || cause.Signature == "",
		culprit.OnlyLooks() && culprit.Has("checks", "watch"), // the command only reported that CI failed
		culprit.RunsTests() && best.weight < anchored:         // tests print many lines that merely read like errors
		cause.Kind, cause.Signature = Routine, c.task()+": failed"
	case isDiagnostic(best) || best.starts("error[") || culprit.IsCheck() || slices.ContainsFunc(c.lines, pointsAtCode):
		cause.Kind = Routine
	case slices.ContainsFunc(c.lines, isVerdict) && c.passesTests(): // the error may be one that a passing test provoked
		cause.Kind, cause.Signature = Routine, c.task()+": failed"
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
		weight := l.weight
		if weight == wording && c.runs(l.speaker()) {
			weight = anchored
		}
		if weight != verdict && weight > strongest && !l.starts("traceback") {
			best, strongest = l, weight
		}
	}
	if strongest > none || len(c.lines) == 0 {
		return best, strongest > none
	}
	if i := slices.IndexFunc(c.lines, isVerdict); i >= 0 {
		return c.lines[i], false
	}
	// If one command printed one line, that is its error. Otherwise the last line is only a guess.
	return c.lines[len(c.lines)-1], len(c.lines) == 1 && len(c.script.Work()) == 1
}

// echoedNames takes out of an unknown error the names that the command gave, so
// that "no such job: nightly" and "no such job: weekly" are one cause.
func (c shellCall) echoedNames(cause *Cause) {
	operands := cause.Command.Core().Operands()
	if cause.Kind != Other || len(operands) < 2 || cause.Signature != normalise(cause.Line) {
		return
	}
	words := strings.Fields(cause.Line)
	for i, word := range words {
		// A plain word may be a subcommand, or a word of the message by chance.
		name := bare(word)
		isName := strings.ContainsAny(name, "-_") || strings.ContainsAny(word[:1], "'\"`") || i == len(words)-1 && i > 0 && strings.HasSuffix(words[i-1], ":")
		if isName && slices.Contains(operands[1:], name) {
			words[i] = "0" // which normalise takes out
		}
	}
	if signature := normalise(strings.Join(words, " ")); len(strings.Fields(signature)) >= 3 {
		cause.revise(signature)
	}
}
