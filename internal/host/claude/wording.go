package claude

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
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

// Stopper implements [session.Dialect]. A program that shows the host's dialogs
// passes on the person's words bare, so words that are nobody else's are theirs.
// A caller which knows that no dialog opened must overrule that.
func (Dialect) Stopper(message string) session.Stopper {
	if strings.Contains(message, "<sandbox_violations>") {
		return session.BySandbox
	}
	first := firstLine(message)
	if by := blocker(first); by != "" {
		return by
	}
	switch lower := strings.ToLower(first); {
	case hasAnyPrefix(lower, "hook ", "pretooluse") || containsAny(lower, "by hook", "by a hook", "request hook"):
		return session.ByHook
	case namesMode(lower):
		return session.ByMode
	case strings.HasPrefix(lower, "permission ") || containsAny(lower, "permission settings", "approval", "was blocked", "claude code"):
		return session.ByRule
	}
	return session.ByPerson
}

// blocker knows the sentences with which the host stops a call. They are
// exact enough to tell it from a call that ran and failed.
func blocker(first string) session.Stopper {
	switch {
	case hasAnyPrefix(first, "PreToolUse:", "Hook PreToolUse:", "Permission denied by hook", "Execution stopped by PreToolUse hook"):
		return session.ByHook
	case hasAnyPrefix(first, "Auto mode ", "Plan mode is active"),
		strings.HasPrefix(first, "Cannot ") && strings.Contains(first, " in plan mode"),
		strings.Contains(first, ", so auto mode cannot determine"):
		return session.ByMode
	case hasAnyPrefix(first, "Permission to use ", "Permission for this ", "Claude requested permissions to "):
		if !strings.Contains(first, " with command ") && namesMode(strings.ToLower(first)) {
			return session.ByMode
		}
		return session.ByRule
	case hasAnyPrefix(first, "This command requires approval", "This Bash command contains multiple operations", "Tool permission request failed"),
		strings.Contains(first, "was blocked. For security, Claude Code"):
		return session.ByRule
	}
	return ""
}

func namesMode(lower string) bool {
	return containsAny(lower, "auto mode", "plan mode", "don't ask mode", "permission mode", "classifier", "has been denied. reason:")
}

// RecordedStopper reads who denied a call from its result's record in a
// transcript: its permissionDecision and toolDenialKind. It is "" if nobody did.
func RecordedStopper(decision rawjson.Value, denialKind string) session.Stopper {
	source, reason := decision.Get("source").Text(), decision.Get("reasonType").Text()
	switch {
	case denialKind == "" && (decision.Get("decision").Text() != "reject" || reason == ""):
		return ""
	case source == "hook" || reason == "hook":
		return session.ByHook
	case reason == "mode" || reason == "classifier" || strings.HasPrefix(denialKind, "automode"):
		return session.ByMode
	case denialKind == "user-rejected" || decidedByPerson(decision):
		return session.ByPerson
	}
	return session.ByRule
}

// decidedByPerson reads a permissionDecision. Its source names the user for their rules too, but then it has a reason.
func decidedByPerson(decision rawjson.Value) bool {
	return strings.HasPrefix(decision.Get("source").Text(), "user_") && decision.Get("reasonType").Text() == ""
}
