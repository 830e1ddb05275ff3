package opencode

import (
	"strconv"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// outcome says how the payload's call ended, and with what output.
func (p *payload) outcome() (session.Outcome, string) {
	isShell := opOf(p.tool) == session.Shell
	switch {
	case p.status == "error":
		return readError(p.err, isShell)
	case p.status != "completed":
		return session.Unknown, ""
	case isShell:
		return readCommand(p.result)
	}
	return session.Succeeded, contentText(p.result)
}

func readError(err rawjson.Value, isShell bool) (session.Outcome, string) {
	switch cause := err.Get("error"); cause.Get("_tag").Text() {
	case "Permission.BlockedError":
		return session.Denied, deniedByRule + cause.Get("permission").Text()
	case "Permission.CorrectedError":
		return session.Denied, cause.Get("feedback").Text()
	}
	message := session.OutputText(err.Get("message"))
	// A command that ran is never an error, whatever its exit status.
	if isShell || (Dialect{}).Complaint(message).Kind != session.NoComplaint {
		return session.Rejected, message
	}
	return session.Failed, message
}

// readCommand reads the result of a command, which is "completed" however it ended.
func readCommand(result rawjson.Value) (session.Outcome, string) {
	ran := result.Get("output")
	output := session.OutputText(ran.Get("output"))
	switch exit := result.Get("metadata").Get("exit").Int(); {
	case ran.Get("timeout").IsTrue():
		return session.Failed, session.ExitLead + " unknown\nCommand timed out\n" + output
	case exit != 0:
		return session.Failed, session.ExitLead + " " + strconv.Itoa(exit) + "\n" + output
	}
	return session.Succeeded, output
}

// contentText returns what the agent was shown of a result.
func contentText(result rawjson.Value) string {
	var parts []string
	for block := range result.Get("content").Items() {
		if text := session.OutputText(block.Get("text")); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}
