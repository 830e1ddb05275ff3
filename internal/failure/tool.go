package failure

import (
	"slices"
	"strings"

	"retro/internal/session"
)

// ofTool diagnoses an error from one of the host's own tools, or an MCP server's.
func ofTool(step session.Step, lines []line) Cause {
	lines = slices.DeleteFunc(lines, isHeading)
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
		what, cause.Kind = staleRead, Routine
	case first.has("has not been read", "no changes to make", "exceeds maximum"):
		cause.Kind = Routine
	case first.has("file does not exist", "path does not exist", "directory does not exist", "enoent", "no such file"):
		what, cause.Kind, cause.Detail = "no such file or directory", Routine, missing(step.Path())
	case first.has("eisdir", "is a directory"):
		what, cause.Kind = "is a directory", Habit
	case first.has("unknown skill", "no such tool", "agent type", "pretooluse"):
		cause.Kind = Habit
	case first.has("blocked: "):
		what, cause.Kind = "blocked: "+first.wordAfter("blocked: "), Habit
	case first.has("inputvalidationerror") && len(lines) > 1:
		what, cause.Kind, cause.Line = normalise(lines[1].text), Habit, lines[1].text
	case step.IsRead(), strings.HasPrefix(step.Tool, "Task") && step.Tool != "Task":
		cause.Kind = Routine
	}
	cause.Signature = step.Tool + ": " + what
	return cause
}

// isHeading recognises lines such as "### Error" and "stdout:", which only announce the message.
func isHeading(l line) bool {
	return len(l.text) < 20 && (normalise(l.text) == "" || strings.HasSuffix(l.text, ":"))
}
