package failure

import (
	"slices"
	"strings"

	"retro/internal/session"
)

// ofTool diagnoses an error from one of the host's own tools, or an MCP server's.
func ofTool(step session.Step, lines []line) Cause {
	cause, what := Cause{Kind: Routine}, "failed"
	lines = slices.DeleteFunc(lines, isHeading)
	if len(lines) > 0 {
		cause, what = readComplaint(step, lines[0])
	}
	cause.Signature = step.Tool + ": " + what
	// Each host has its own names for these tools, so their signatures name the operation instead.
	switch step.Op {
	case session.Shell, session.Read, session.List, session.Search, session.Edit, session.Write, session.Delegate, session.Skill:
		cause.revise(string(step.Op) + ": " + what)
	}
	switch said := lower(cause.Line); {
	case step.Complaint.Kind == session.EditMissed && cause.Detail != "":
		cause.revise(cause.Signature + " in tab-indented text")
	case step.Op == session.Read && strings.Contains(said, "exceeds maximum"):
		cause.revise("Read: the file is too large")
	}
	return cause
}

// readComplaint reads the first line of a tool's error. It returns the cause
// without a signature, and the words that follow the tool's name in the signature.
func readComplaint(step session.Step, first line) (cause Cause, what string) {
	cause = Cause{Kind: Other, Line: first.text}
	sentence, _, _ := strings.Cut(first.text, ". ")
	what = normalise(sentence)
	switch complaint := step.Complaint; {
	case complaint.Kind == session.EditMissed:
		what, cause.Kind = missedEdit, Routine
		if slices.ContainsFunc(step.Changes, hasTabs) {
			cause.Detail = "the text was indented with tabs"
		}
	case complaint.Kind == session.EditAmbiguous:
		what, cause.Kind = "string to replace is not unique", Routine
	case complaint.Kind == session.StaleRead:
		what, cause.Kind = staleRead, Routine
	case complaint.Kind == session.Slip:
		cause.Kind = Routine
	case complaint.Kind == session.NoSuchFile, first.has("file does not exist", "path does not exist", "directory does not exist", "enoent", "no such file"):
		what, cause.Kind, cause.Subject, cause.Detail = "no such file or directory", Routine, step.Path(), missing(step.Path())
	case first.has("eisdir", "is a directory"):
		what, cause.Kind, cause.Subject = "is a directory", Habit, step.Path()
	case complaint.Kind == session.Misuse && complaint.Line != "":
		what, cause.Kind, cause.Line = normalise(complaint.Line), Habit, complaint.Line
		if step.Op != session.External {
			cause.Kind = Routine // every model gets an argument of the host's own tools wrong now and then
		}
	case complaint.Kind == session.Misuse:
		cause.Kind, cause.Subject = Habit, step.Name
	case complaint.Kind == session.Forbidden:
		what, cause.Kind = "blocked: "+bare(complaint.About), Habit
	case step.OnlyReads(), step.Op == session.Track, step.Op == session.Background:
		cause.Kind = Routine
	}
	return cause, what
}

func hasTabs(change session.Change) bool {
	text := change.Old.Text() + change.New.Text()
	return strings.Contains(text, "\t\t") || strings.Contains(text, "\n\t")
}

// isHeading recognises lines such as "### Error" and "stdout:", which only announce the message.
func isHeading(l line) bool {
	return len(l.text) < 20 && (normalise(l.text) == "" || strings.HasSuffix(l.text, ":"))
}
