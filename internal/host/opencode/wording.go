package opencode

import (
	"strings"

	"retro/internal/session"
)

// deniedByRule starts what the agent is told when a permission rule stops a call.
const deniedByRule = "Permission denied: "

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
	case says("No changes to apply"):
		return session.Complaint{Kind: session.Slip}
	}
	return session.Complaint{}
}

// Stopper implements [session.Dialect].
func (Dialect) Stopper(message string) session.Stopper {
	if strings.HasPrefix(message, deniedByRule) {
		return session.ByRule
	}
	return session.ByPerson
}
