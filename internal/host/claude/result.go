package claude

import (
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// ReadError tells from the text of a call's result how it ended and who stopped
// it, and returns the text without the host's wrapping. Wording that it does
// not know gives the outcome otherwise, and no stopper.
func ReadError(text string, otherwise session.Outcome) (session.Outcome, session.Stopper, string) {
	outcome := otherwise
	if inner, wrapped := strings.CutPrefix(strings.TrimSpace(text), "<tool_use_error>"); wrapped {
		text, _, _ = strings.Cut(inner, "</tool_use_error>")
		outcome = session.Rejected
	}
	first := firstLine(text)
	switch {
	case hasAnyPrefix(first, "Sibling tool call errored", "Cancelled: parallel tool call"):
		return session.Unknown, "", text // another call's fault
	case strings.HasPrefix(first, "[retro] "), strings.HasPrefix(first, "PreToolUse") && strings.Contains(first, ": [retro] "):
		return session.Guarded, "", ""
	case hasAnyPrefix(first, "[Request interrupted by user", "Interrupted by user"):
		return session.Interrupted, session.ByPerson, ""
	case hasAnyPrefix(first, "The user doesn't want to proceed with this tool use", "The user doesn't want to take this action"),
		strings.HasPrefix(first, "Permission for this tool use was denied") && strings.Contains(first, "The user said:"):
		return session.Denied, session.ByPerson, personsWords(text)
	case outcome == session.Rejected && strings.Contains(first, "denied by your permission settings"):
		return session.Denied, session.ByRule, text
	}
	if by := blocker(first); by != "" {
		return session.Denied, by, text
	}
	return outcome, "", text
}

func firstLine(text string) string {
	first, _, _ := strings.Cut(text[:min(len(text), 2000)], "\n")
	return first
}

// personsWords returns what a person typed as they refused a call.
func personsWords(refusal string) string {
	for _, lead := range [...]string{"the user said:", "The user said:", "reason for the rejection:"} {
		if _, words, found := strings.Cut(refusal, lead); found {
			words, _, _ = strings.Cut(words, "Note: The user's next message")
			words = strings.TrimSpace(words)
			if hasAnyPrefix(words, "The user wants to ", "The user has ") {
				return "" // the host words some of the dialog's choices for them
			}
			return words
		}
	}
	return ""
}

// A Result is that of a call which its tool reported as a success, as a hook
// or a transcript has it.
type Result struct {
	Tool     string
	Input    rawjson.Value
	Response rawjson.Value // shaped by the tool; a subagent's transcript has none
	Text     string
}

// field returns a member of the response. Few responses have the ones that are
// asked for, and searching is faster than parsing.
func (r Result) field(key string) rawjson.Value {
	if !strings.Contains(string(r.Response), key) {
		return ""
	}
	return r.Response.Get(key)
}

// Typed returns what the person wrote in answer to the agent's questions. An
// option that they only picked is in the agent's words, and is left out.
func (r Result) Typed() (typed []string) {
	if opOf(r.Tool) != session.Ask {
		return nil
	}
	var labels []string
	for question := range r.Input.Get("questions").Items() {
		for option := range question.Get("options").Items() {
			labels = append(labels, option.Get("label").Text())
		}
	}
	slices.SortFunc(labels, func(a, b string) int { return len(b) - len(a) })
	answered := r.Response
	if answered.Get("answers") == "" {
		answered = r.Input
	}
	answered.Get("answers").Each(func(question string, answer rawjson.Value) {
		notes := answered.Get("annotations").Get(question).Get("notes").Text()
		multiple := allowsSeveral(r.Input, question)
		typed = append(typed, withoutPicks(answer.Text(), labels, multiple), strings.TrimSpace(notes))
	})
	return slices.DeleteFunc(typed, func(text string) bool { return text == "" })
}

func allowsSeveral(input rawjson.Value, question string) bool {
	for item := range input.Get("questions").Items() {
		if item.Get("question").Text() == question {
			return item.Get("multiSelect").IsTrue()
		}
	}
	return false
}

// withoutPicks takes the chosen options off an answer. Several are joined by commas, before any typed text.
func withoutPicks(answer string, longestFirst []string, multiple bool) string {
	answer = strings.TrimSpace(answer)
	if slices.Contains(longestFirst, answer) {
		return ""
	}
	for _, label := range longestFirst {
		if rest, picked := strings.CutPrefix(answer, label+", "); picked && multiple {
			return withoutPicks(rest, longestFirst, multiple)
		}
	}
	return answer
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

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
