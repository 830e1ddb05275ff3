package codex

import (
	"path/filepath"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/textfile"
)

// Encode implements [host.Hooks]. Codex drops a whole reply for one key that its
// event does not take, so each event gets only those that it does.
func (h Hooks) Encode(e host.Event, r host.Reply) string {
	var reply, specific rawjson.Object
	switch e.Name {
	case "Stop", "SubagentStop":
		if r.Context != "" {
			reply.Text("decision", "block").Text("reason", r.Context)
		}
	case "SubagentStart":
		specific.Optional("additionalContext", h.briefing(e))
	case "SessionStart", "UserPromptSubmit", "PostToolUse":
		specific.Optional("additionalContext", r.Context)
	case "PreToolUse":
		specific.Optional("additionalContext", r.Context)
		if r.Decision == host.Deny {
			specific.Text("permissionDecision", "deny").Text("permissionDecisionReason", r.Reason)
		} else if r.Input != "" { // this allow skips no dialog, and is only valid with an input
			specific.Text("permissionDecision", "allow").Raw("updatedInput", r.Input)
		}
	default:
		return ""
	}
	if specific.Value() != "{}" {
		reply.Raw("hookSpecificOutput", specific.Text("hookEventName", e.Name).Value())
	}
	if reply.Optional("systemMessage", r.Message).Value() == "{}" {
		return ""
	}
	return string(reply.Value()) + "\n"
}

// AsksDuringCall implements [host.Asker]. Codex's own dialog cuts a call's arguments short.
func (Hooks) AsksDuringCall() {}

// briefing returns an analyst's instructions, since Codex does not load a plugin's agents.
func (h Hooks) briefing(e host.Event) string {
	root := h.env("PLUGIN_ROOT")
	if e.Agent != session.Analyst || root == "" {
		return ""
	}
	text, err := textfile.Read(filepath.Join(root, "agents", "analyst.md"))
	if err != nil {
		return ""
	}
	return "[retro] You are retro's analyst, and use only the tools of the MCP server `retro`.\n" + textfile.Frontmatter(string(text)).Body
}
