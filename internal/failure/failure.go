// Package failure finds out why a call failed, and names the cause with a
// signature that is the same wherever the cause comes back.
//
// Signatures are stored in lessons, so a change that alters one stops those
// lessons from matching. The hook computes them too: the package does no I/O
// and uses no regular expressions.
package failure

import (
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// A Kind says what sort of remedy a cause has.
type Kind string

// The kinds of cause, from the one that an instruction is surest to end.
const (
	Habit   Kind = "habit"   // a wrong command, flag or path, or a missing tool
	Setup   Kind = "setup"   // the machine, an account or a service is not as assumed
	Test    Kind = "test"    // a particular test, failing in a particular way
	Other   Kind = "other"   // a specific error of no known sort
	Routine Kind = "routine" // the noise of work: lint, compile errors, an edit that missed
)

const (
	maxSignature = 140
	missedEdit   = "string to replace not found"
)

// A Cause is why a call failed.
type Cause struct {
	Signature string
	Kind      Kind
	Line      string        // the line of output that shows it
	Subject   string        // the word at fault, such as the unknown flag, if there is one
	Detail    string        // what the signature leaves out and may yet be the same each time
	Command   shell.Command // the part of a shell call that failed
	Masked    bool          // the call itself succeeded
}

// Of returns the cause of a call's failure, and whether it failed at all,
// openly or behind a pipe or the like.
func Of(step session.Step) (cause Cause, failed bool) {
	output := step.Out
	if output == "" {
		output = step.Err
	}
	switch {
	case step.Outcome == session.Failed && step.IsShell():
		cause = newShellCall(step.Command(), output, false).diagnose()
	case step.Outcome.IsFailure():
		cause = ofTool(step, readLines(output))
	case step.Outcome == session.Succeeded && step.IsShell() && hintsAtFailure(output):
		cause = newShellCall(step.Command(), output, true).diagnose()
		cause.Masked = true
	}
	if cause.Signature == "" {
		return Cause{}, false
	}
	// Logs from session-retro were not masked when they were written.
	cause.Signature = strings.TrimSpace(prefixOf(redact.Text(cause.Signature), maxSignature))
	return cause, true
}

// hintsAtFailure spares the many successes that cannot be masked failures the
// cost of parsing their command.
func hintsAtFailure(output string) bool {
	return containsAny(lower(output), "err", "fail", "not ", "no ", "fatal", "denied", "unknown", "unrecogni", "invalid", "illegal",
		"unexpected", "missing", "directory", "bad ", "panic", "***", "refused", "undefined", "n't", "✖", "×", "●", ".go:")
}

// ofTool diagnoses an error from one of the host's own tools, or an MCP server's.
func ofTool(step session.Step, lines []line) Cause {
	if len(lines) == 0 {
		return Cause{Signature: step.Tool + ": failed", Kind: Routine}
	}
	first := lines[0]
	cause := Cause{Kind: Other, Line: first.text}
	sentence, _, _ := strings.Cut(first.text, ". ")
	what := normalise(sentence)
	switch {
	case first.has(missedEdit):
		what, cause.Kind = missedEdit, Routine
		if strings.Contains(string(step.Input), `\t\t`) || strings.Contains(string(step.Input), `\n\t`) {
			cause.Detail = "the text was indented with tabs"
		}
	case first.has("matches of the string to replace"):
		what, cause.Kind = "string to replace is not unique", Routine
	case first.has("modified since read", "unexpectedly modified"):
		what, cause.Kind = "file changed since it was read", Routine
	case first.has("has not been read", "no changes to make", "exceeds maximum"):
		cause.Kind = Routine
	case first.has("does not exist", "enoent", "no such file"):
		what, cause.Kind, cause.Detail = "no such file or directory", Routine, missing(step.Path())
	case first.has("eisdir", "is a directory"):
		what, cause.Kind = "is a directory", Habit
	case first.has("unknown skill", "no such tool", "agent type"):
		cause.Kind = Habit
	case first.has("blocked: "):
		what, cause.Kind = "blocked: "+first.wordAfter("blocked: "), Habit
	case first.has("inputvalidationerror") && len(lines) > 1:
		what, cause.Kind, cause.Line = normalise(lines[1].text), Habit, lines[1].text
	case step.IsRead():
		cause.Kind = Routine
	}
	cause.Signature = step.Tool + ": " + what
	return cause
}

// IsMissedEdit reports whether a signature is that of an edit whose text was not in the file.
func IsMissedEdit(signature string) bool { return strings.HasSuffix(signature, missedEdit) }

func missing(path string) string {
	if path = base(path); path == "" {
		return ""
	}
	return "the missing file was " + path
}
