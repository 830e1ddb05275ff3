package codex

import (
	"strings"

	"retro/internal/session"
)

// patchRejected starts the output of a patch that did not apply.
const patchRejected = patchTool + " verification failed"

// Complaint implements [session.Dialect].
func (Dialect) Complaint(message string) session.Complaint {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	if strings.Contains(first, "Failed to find expected lines") || strings.Contains(first, "Failed to find context") {
		return session.Complaint{Kind: session.EditMissed}
	}
	return session.Complaint{}
}

// Stopper implements [session.Dialect]. The only refusals that reach a hook are a person's.
func (Dialect) Stopper(string) session.Stopper { return session.ByPerson }

// readPrompt tells a prompt from the use of a plugin's skill. That is typed
// "$plugin:skill", and a step has it as a slash command.
func readPrompt(prompt string) session.RawText {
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
