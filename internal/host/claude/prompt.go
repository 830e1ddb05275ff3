package claude

import (
	"strings"

	"retro/internal/session"
)

// ReadPrompt tells what a user message is: a Prompt that a person typed,
// Context that they set off, or, with an empty kind, the host talking. The
// text comes back without the blocks that the host and the editor add.
func ReadPrompt(message string) (session.Kind, string) {
	text := withoutHostBlocks(message)
	switch {
	case text == "" || hasAnyPrefix(text, "<task-notification>", "<local-command-", "<bash-stdout>", "<bash-stderr>",
		"<teammate-message", "<user-prompt-submit-hook>", "[Request interrupted by user"):
		return "", ""
	case hasAnyPrefix(text, "<command-name>", "<command-message>"):
		name := "/" + strings.TrimPrefix(element(text, "command-name"), "/")
		return session.Context, strings.TrimSpace(name + " " + element(text, "command-args"))
	case strings.HasPrefix(text, "<bash-input>"):
		return session.Context, "!" + element(text, "bash-input")
	case strings.HasPrefix(text, session.PlanLead), isSlashCommand(text):
		return session.Context, text
	}
	return session.Prompt, text
}

func withoutHostBlocks(text string) string {
	for {
		text = strings.TrimSpace(text)
		if !hasAnyPrefix(text, "<ide_", "<system-reminder>") {
			return text
		}
		name, _, _ := strings.Cut(text[1:], ">")
		_, text, _ = strings.Cut(text, "</"+name+">")
	}
}

func element(text, name string) string {
	_, inner, _ := strings.Cut(text, "<"+name+">")
	inner, _, _ = strings.Cut(inner, "</"+name+">")
	return strings.TrimSpace(inner)
}

// isSlashCommand tells "/review 12" from "/etc/hosts is wrong".
func isSlashCommand(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	if end := strings.IndexAny(name, " \n\t"); end >= 0 {
		name = name[:end]
	}
	return ok && name != "" && !strings.ContainsAny(name, "/.*")
}
