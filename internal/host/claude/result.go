package claude

import (
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// ReadError tells from the text of a call's result how it ended, and returns
// the text without the host's wrapping. Wording that it does not know gives
// the outcome otherwise.
func ReadError(text string, otherwise session.Outcome) (session.Outcome, string) {
	outcome := otherwise
	if inner, wrapped := strings.CutPrefix(strings.TrimSpace(text), "<tool_use_error>"); wrapped {
		text, _, _ = strings.Cut(inner, "</tool_use_error>")
		outcome = session.Rejected
	}
	first, _, _ := strings.Cut(text[:min(len(text), 2000)], "\n")
	switch {
	case hasAnyPrefix(first, "Sibling tool call errored", "Cancelled: parallel tool call"):
		return session.Unknown, text // another call's fault
	case strings.HasPrefix(first, "[retro] "), strings.HasPrefix(first, "PreToolUse") && strings.Contains(first, ": [retro] "):
		return session.Guarded, ""
	case hasAnyPrefix(first, "[Request interrupted by user", "Interrupted by user"):
		return session.Interrupted, ""
	case hasAnyPrefix(first, "The user doesn't want to proceed with this tool use", "The user doesn't want to take this action"):
		return session.Denied, personsWords(text)
	case hasAnyPrefix(first, "Permission to use ", "Permission for this ", "Claude requested permissions to "),
		outcome == session.Rejected && strings.Contains(first, "denied by your permission settings"):
		return session.Denied, text
	}
	return outcome, text
}

// personsWords returns what a person typed as they refused a call.
func personsWords(refusal string) string {
	for _, lead := range [...]string{"the user said:", "reason for the rejection:"} {
		if _, words, found := strings.Cut(refusal, lead); found {
			words, _, _ = strings.Cut(words, "Note: The user's next message")
			return strings.TrimSpace(words)
		}
	}
	return ""
}

// responseText returns the readable part of a successful call's response,
// whose shape differs from tool to tool.
func (t *toolUse) responseText() string {
	if op := opOf(t.name); op == session.Edit || op == session.Write {
		return "" // it holds the whole file, and nothing that the input does not say
	}
	if !t.response.IsObject() {
		return blockText(t.response)
	}
	var parts []string
	known := false
	t.response.Each(func(key string, v rawjson.Value) {
		var text string
		switch key {
		case "stdout", "stderr", "content", "result", "output":
			text = blockText(v)
		case "file":
			text = session.OutputText(v.Get("content"))
		case "filenames":
			text = strings.Join(v.Texts(), "\n")
		default:
			return
		}
		known = true
		if text != "" {
			parts = append(parts, text)
		}
	})
	if !known {
		return string(t.response)
	}
	return strings.Join(parts, "\n")
}

// blockText returns the text of a string or of an array of content blocks.
func blockText(content rawjson.Value) string {
	switch {
	case content.IsObject():
		return string(content)
	case !content.IsArray():
		return session.OutputText(content)
	}
	var parts []string
	for block := range content.Items() {
		if text := session.OutputText(block.Get("text")); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
