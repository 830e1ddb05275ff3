package hook

import (
	"strings"

	"retro/internal/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// gate answers a PreToolUse for one of retro's own tools. Those that shape no
// future session are allowed, and told which session calls them, because the
// server's own idea of that is stale after /clear. Those that do are left to
// the host's dialog, with the diff put where the dialog shows it.
func (h *handler) gate() claude.Reply {
	tool, ours := strings.CutPrefix(h.event.Tool.Name, session.ToolPrefix)
	if !ours {
		return claude.Reply{}
	}
	input := h.event.Tool.Input
	switch tool {
	case "get_batch_snapshot", "mark_retro_done":
		return claude.Reply{Decision: claude.Allow, Input: withArgument(input, "session_id", string(h.id))}
	case "list_unprocessed_sessions", "get_session_steps", "propose_memory", "list_memories", "import_history":
		return claude.Reply{Decision: claude.Allow}
	case "apply_memory":
		diff, err := h.store.Diff(input.Get("proposal_ids").Texts())
		if err != nil {
			// The server would refuse it, but only after the person had been asked.
			return claude.Reply{Decision: claude.Deny, Reason: err.Error()}
		}
		return claude.Reply{Input: withArgument(input, "diff", diff)}
	}
	return claude.Reply{}
}

func withArgument(input rawjson.Value, key, value string) rawjson.Value {
	var o rawjson.Object
	input.Each(func(k string, v rawjson.Value) {
		if k != key {
			o.Raw(k, v)
		}
	})
	return o.Text(key, value).Value()
}
