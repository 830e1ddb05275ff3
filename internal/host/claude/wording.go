package claude

import (
	"slices"
	"strings"

	"retro/internal/session"
)

// Complaint implements [session.Dialect].
func (Dialect) Complaint(message string) session.Complaint {
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	lower := strings.ToLower(first)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, phrase) })
	}
	switch {
	case says("string to replace not found"):
		return session.Complaint{Kind: session.EditMissed}
	case says("matches of the string to replace"):
		return session.Complaint{Kind: session.EditAmbiguous}
	case says("modified since read", "unexpectedly modified"):
		return session.Complaint{Kind: session.StaleRead}
	case says("has not been read", "no changes to make", "exceeds maximum"):
		return session.Complaint{Kind: session.Slip}
	case says("unknown skill", "no such tool", "agent type", "pretooluse"):
		return session.Complaint{Kind: session.Misuse}
	case says("blocked: "):
		_, command, _ := strings.Cut(first, "locked: ")
		program, _, _ := strings.Cut(command, " ")
		return session.Complaint{Kind: session.Forbidden, About: program}
	case says("inputvalidationerror") && strings.TrimSpace(rest) != "":
		issue, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		return session.Complaint{Kind: session.Misuse, Line: issue}
	}
	return session.Complaint{}
}

// Stopper implements [session.Dialect]. Rules and hooks explain themselves in
// the host's words, and a person in their own.
func (Dialect) Stopper(message string) session.Stopper {
	first, _, _ := strings.Cut(strings.ToLower(message), "\n")
	if hasAnyPrefix(first, "permission ", "pretooluse", "hook ", "claude requested") || strings.Contains(first, "permission settings") {
		return session.ByRule
	}
	return session.ByPerson
}
