package claude

import (
	"strings"

	"retro/internal/session"
)

// A Message is text in the user's role, with what the host recorded of where it
// came from. A hook gets only the text.
type Message struct {
	Text   string
	Origin string // origin.kind
	Source string // promptSource
	Meta   bool   // the record is marked as the host's own
}

// Read decides who spoke, for live and imported sessions alike. It gives a
// Prompt that a person typed, Context that they set off, or an empty kind for
// anyone else, and in doubt. The text comes back without the blocks that the
// host and the editor add.
func (m Message) Read() (session.Kind, string) {
	if m.Meta || m.Source == "system" || m.Origin != "" && m.Origin != "human" {
		return "", ""
	}
	text := withoutHostBlocks(m.Text)
	typed := m.Origin == "human" || m.Source == "typed"
	switch {
	case hasAnyPrefix(text, "<command-name>", "<command-message>"):
		name := "/" + strings.TrimPrefix(element(text, "command-name"), "/")
		return session.Context, strings.TrimSpace(name + " " + element(text, "command-args"))
	case strings.HasPrefix(text, "<bash-input>"):
		return session.Context, "!" + element(text, "bash-input")
	case text == "", isHostWording(text), !typed && isFramed(text):
		return "", ""
	case strings.HasPrefix(text, session.PlanLead), isSlashCommand(text):
		return session.Context, text
	}
	return session.Prompt, text
}

// isHostWording knows the host's messages that no record marks, or that have no closing tag.
func isHostWording(text string) bool {
	return hasAnyPrefix(text, notificationTag, "<local-command-", "<bash-stdout>", "<bash-stderr>", "<teammate-message",
		"<agent-message", "<user-prompt-submit-hook>", "[Request interrupted by user", "[SYSTEM NOTIFICATION",
		"Stop hook feedback:", "This session is being continued from a previous conversation")
}

// htmlElements are tags that a person pastes, and that no host frames a message with.
const htmlElements = " a article aside b body br button code details dialog div em footer form h1 h2 h3 h4 h5 h6 head header html i " +
	"iframe img input label li link main meta nav ol option p path pre script section select span strong style svg table " +
	"tbody td template textarea th thead title tr ul video "

// isFramed recognises a program's message by its form, so that new kinds need
// no new rule: an element around all of it, or at its start if the name is a
// compound, or one that names its sender after a line of introduction.
func isFramed(text string) bool {
	name := openingTag(text)
	if name == "" {
		_, rest, _ := strings.Cut(text, ":\n")
		name = openingTag(rest)
		return name != "" && hasAnyPrefix(rest, notificationTag, "<"+name+" from=", "<"+name+" source=", "<"+name+" teammate_id=")
	}
	if strings.Contains(htmlElements, " "+name+" ") || strings.HasPrefix(name, "pasted") {
		return false
	}
	closing := "</" + name + ">"
	return strings.HasSuffix(text, closing) || strings.ContainsAny(name, "-_") && strings.Contains(text, closing)
}

// openingTag returns the name of the lower-case tag that text starts with, or "".
func openingTag(text string) string {
	rest, ok := strings.CutPrefix(text, "<")
	if !ok {
		return ""
	}
	after := strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz0123456789-_")
	if !hasAnyPrefix(after, ">", " ", "\n") {
		return ""
	}
	return rest[:len(rest)-len(after)]
}

// withoutHostBlocks takes off what the host, an editor or an app puts around a person's words.
func withoutHostBlocks(text string) string {
	for {
		text = strings.TrimSpace(text)
		name := openingTag(text)
		last := strings.LastIndex(text, "\n<system-reminder")
		switch {
		case hasAnyPrefix(name, "ide_", "system-", "system_"):
			_, text, _ = strings.Cut(text, "</"+name)
			_, text, _ = strings.Cut(text, ">")
		case last >= 0 && strings.HasSuffix(text, "</system-reminder>"):
			text = text[:last]
		default:
			return text
		}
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
