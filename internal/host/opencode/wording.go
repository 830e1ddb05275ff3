package opencode

import (
	"slices"
	"strings"

	"retro/internal/session"
)

const (
	// deniedByRule starts what the agent is told when a permission rule stops a call.
	deniedByRule = "Permission denied: "
	// subagentLead starts the prompt that OpenCode writes for a subagent.
	subagentLead = "You are a subagent spawned by another session."
	// retroLead starts all that retro says to the agent.
	retroLead = "[retro]"

	// Version 1 has no types of error, only these words.
	v1Refused  = "The user rejected permission to use this specific tool call"
	v1Feedback = v1Refused + " with the following feedback: "
	v1Rule     = "The user has specified a rule which prevents"
	v1Aborted  = "Tool execution aborted"
)

// Message says who spoke a text in the person's role: they typed a Prompt, or
// set off Context. It has no Kind for anyone else.
func Message(text string) session.RawText {
	first, _, _ := strings.Cut(text, " ")
	switch {
	case text == "", strings.HasPrefix(text, subagentLead):
		return session.RawText{}
	case len(first) > 1 && first[0] == '/' && !strings.ContainsAny(first[1:], "/.*"):
		return session.RawText{Kind: session.Context, Text: text}
	}
	return session.RawText{Kind: session.Prompt, Text: text}
}

// IsAttended reports whether a prompt with these members came from a person's
// client. OpenCode does not name the client, but `opencode run` always sends
// files and nothing else, where the terminal sends agents too, or no files.
func IsAttended(keys []string) bool {
	return !slices.Contains(keys, "files") || slices.Contains(keys, "agents") || slices.Contains(keys, "skills")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// Complaint implements [session.Dialect].
func (Dialect) Complaint(message string) session.Complaint {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	says := func(phrase string) bool { return strings.Contains(first, phrase) }
	switch {
	case says("Could not find oldString"), says("Failed to find expected lines"), says("Failed to find context"):
		return session.Complaint{Kind: session.EditMissed}
	case says("matches for oldString"):
		return session.Complaint{Kind: session.EditAmbiguous}
	case says("File not found"):
		return session.Complaint{Kind: session.NoSuchFile}
	case says("Invalid arguments for tool"), says("No tool named"), says("Tool is not available"):
		return session.Complaint{Kind: session.Misuse}
	case says("No changes to apply"):
		return session.Complaint{Kind: session.Slip}
	}
	return session.Complaint{}
}

// Stopper implements [session.Dialect].
func (Dialect) Stopper(message string) session.Stopper {
	switch {
	case hasAnyPrefix(message, deniedByRule, v1Rule, "Blocked by "):
		return session.ByRule
	case strings.HasPrefix(message, "This non-interactive run cannot ask"), strings.HasSuffix(message, "nobody is present to give it"):
		return session.ByMode
	}
	return session.ByPerson
}
