package codex

import (
	"slices"
	"strings"

	"retro/internal/session"
)

// These start what Codex gives the agent in place of a tool's output.
const (
	patchRejected = PatchTool + " verification failed"
	patchDenied   = "patch rejected"
	notStarted    = "exec_command failed"
	badArguments  = "failed to parse function arguments"
	unknownTool   = "unsupported call"
	byHook        = " blocked by PreToolUse hook: "
)

// ReadError says how a call ended whose output is an error of Codex's own. It reports false for any other output.
func ReadError(output string) (session.Outcome, bool) {
	starts := func(leads ...string) bool {
		return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(output, lead) })
	}
	if starts("Wall time: ") {
		_, output, _ = strings.Cut(output, "\n")
	}
	switch {
	case starts("Command"+byHook+"[retro] ", "Tool call"+byHook+"[retro] "):
		return session.Guarded, true
	case starts("Command"+byHook, "Tool call"+byHook, patchDenied, "user rejected MCP", "user cancelled MCP"),
		starts(notStarted) && strings.Contains(output, `"Rejected(`) && !strings.Contains(output, "Failed to create"):
		return session.Denied, true
	case starts("aborted by user"):
		return session.Interrupted, true
	case starts(notStarted) && strings.Contains(output, sandboxDenied):
		return session.Failed, true
	case starts(patchRejected, notStarted, badArguments, unknownTool, "collab spawn failed"):
		return session.Rejected, true
	}
	return session.Unknown, false
}

const sandboxDenied = "Sandbox(Denied"

// readsAsDenial reports whether Codex would put a failure with this output down to its sandbox.
func readsAsDenial(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc([]string{"operation not permitted", "permission denied", "read-only file system"},
		func(words string) bool { return strings.Contains(output, words) })
}

// Complaint implements [session.Dialect].
func (Dialect) Complaint(message string) session.Complaint {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if strings.Contains(first, "Failed to find expected lines") || strings.Contains(first, "Failed to find context") {
		return session.Complaint{Kind: session.EditMissed}
	}
	if strings.HasPrefix(first, badArguments) || strings.HasPrefix(first, unknownTool) {
		return session.Complaint{Kind: session.Misuse}
	}
	return session.Complaint{}
}

// Stopper implements [session.Dialect].
func (Dialect) Stopper(message string) session.Stopper {
	first, _, _ := strings.Cut(message, "\n")
	switch {
	case strings.Contains(first, byHook):
		return session.ByHook
	case strings.HasPrefix(first, notStarted) && strings.Contains(first, sandboxDenied):
		return session.BySandbox
	case strings.Contains(first, "rejected by user") && !strings.Contains(first, "approval settings"):
		return session.ByPerson
	case strings.HasPrefix(first, notStarted), strings.HasPrefix(first, patchDenied):
		return session.ByRule
	}
	return session.ByPerson
}

// Invocation implements [host.Invoker]. Codex has no slash commands for a plugin's skills.
func (Dialect) Invocation(skill string) string { return "$" + session.Plugin + ":" + skill }

// ReadPrompt tells a prompt from the use of a plugin's skill. That is typed
// "$plugin:skill", and a step has it as a slash command.
func ReadPrompt(prompt string) session.RawText {
	prompt = strings.TrimSpace(prompt)
	if prompt == "" {
		return session.RawText{}
	}
	name := prompt
	if end := strings.IndexAny(prompt, " \t\r\n"); end >= 0 {
		name = prompt[:end]
	}
	name, hasSign := strings.CutPrefix(name, "$")
	plugin, skill, _ := strings.Cut(name, ":")
	if hasSign && isName(plugin) && isName(skill) {
		return session.RawText{Kind: session.Context, Text: "/" + prompt[1:]}
	}
	return session.RawText{Kind: session.Prompt, Text: prompt}
}

func isName(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}
