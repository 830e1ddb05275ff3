package opencode

import (
	"cmp"
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Result is how a call ended. Hooks, the bus and the stored sessions of both
// versions all give these parts, so their outcomes agree.
type Result struct {
	Status   string
	Content  rawjson.Value // a string, or blocks
	Metadata rawjson.Value
	Error    rawjson.Value // a string, or an object with a message
}

// Task returns the id of the shell in which the call goes on in the background, or "".
func (r Result) Task() string {
	if r.Metadata.Get("status").Text() != "running" {
		return ""
	}
	return r.Metadata.Get("shellID").Text()
}

// Outcome says how a call to the tool ended, and with what output.
func (r Result) Outcome(tool string) (session.Outcome, string) {
	isShell := opOf(tool) == session.Shell
	switch {
	case r.Status == "error":
		return readError(r.Error, isShell)
	case r.Status != "completed", r.Task() != "":
		return session.Unknown, ""
	case isShell:
		return readCommand(r.Metadata, contentText(r.Content))
	}
	return session.Succeeded, contentText(r.Content)
}

// TaskEnd reads a synthetic message. If that reports the end of a shell in the
// background, it returns the shell's id, and otherwise "".
func TaskEnd(message rawjson.Value) (task string, outcome session.Outcome, output string) {
	metadata := message.Get("metadata")
	if metadata.Get("source").Text() != "shell" {
		return "", session.Unknown, ""
	}
	task = metadata.Get("shellID").Text()
	if metadata.Get("state").Text() != "completed" {
		return task, session.Unknown, ""
	}
	_, output, _ = strings.Cut(session.OutputText(message.Get("text")), "\">\n")
	outcome, output = readCommand(metadata, strings.TrimSuffix(output, "\n</shell>"))
	return task, outcome, output
}

func readError(err rawjson.Value, isShell bool) (session.Outcome, string) {
	cause := err.Get("error") // which a hook gets, and whose message the agent reads
	message := session.OutputText(cmp.Or(cause.Get("feedback"), cause.Get("message"), err.Get("message"), err))
	if strings.HasPrefix(message, retroLead) {
		return session.Guarded, ""
	}
	message, _, _ = strings.Cut(message, "\n\n"+retroLead)
	switch kind := cmp.Or(cause.Get("_tag"), err.Get("type")).Text(); {
	case kind == "Permission.BlockedError":
		return session.Denied, cmp.Or(cause.Get("reason").Text(), deniedByRule+cause.Get("permission").Text())
	case kind == "Permission.CorrectedError", kind == "permission.rejected", hasAnyPrefix(message, v1Feedback, v1Rule),
		isShell && hasAnyPrefix(message, deniedByRule, "Blocked by "): // the verdict on a command that retro would have changed
		return session.Denied, strings.TrimPrefix(message, v1Feedback)
	case kind == "aborted", hasAnyPrefix(message, v1Refused, v1Aborted):
		return session.Interrupted, ""
	case isShell, (Dialect{}).Complaint(message).Kind != session.NoComplaint: // a command that ran is never an error
		return session.Rejected, message
	}
	return session.Failed, message
}

// readCommand reads the result of a command, which is "completed" however it ended.
func readCommand(metadata rawjson.Value, output string) (session.Outcome, string) {
	failed := func(status, notice string) (session.Outcome, string) {
		return session.Failed, session.ExitLead + " " + status + "\n" + strings.TrimSuffix(strings.TrimSuffix(output, notice), "\n")
	}
	if rest, ok := strings.CutPrefix(output, "(no output)"); ok {
		output = strings.TrimLeft(rest, "\n")
	}
	exit, signal := metadata.Get("exit"), metadata.Get("signal").Text()
	switch code := strconv.Itoa(exit.Int()); {
	case metadata.Get("timeout").IsTrue(), exit == "null" && strings.Contains(output, "exceeding timeout"):
		return failed("unknown\nCommand timed out", "Timed out before completion")
	case exit == "null" && strings.Contains(output, "User aborted the command"):
		return session.Interrupted, ""
	case signal != "", exit == "null":
		return failed("unknown", "")
	case code != "0":
		return failed(code, "Exited with code "+code)
	}
	return session.Succeeded, output
}

// contentText returns what the agent was shown of a result, without what retro added.
func contentText(content rawjson.Value) string {
	if content.IsString() {
		return session.OutputText(content)
	}
	var parts []string
	for block := range content.Items() {
		if text := session.OutputText(block.Get("text")); text != "" && (len(parts) == 0 || !strings.HasPrefix(text, retroLead)) {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
