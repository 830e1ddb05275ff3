package hook

import (
	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/recall"
	"retro/internal/session"
	"retro/internal/store"
)

// gate answers a call to one of retro's own tools. Those that shape no
// future session are allowed, and told which session calls them, because the
// server's own idea of that is stale after /clear. Those that do are left to
// the host's dialog, with the diff put where the dialog shows it.
func (h *handler) gate(action session.Action) host.Reply {
	if action.Op != session.Retro {
		return host.Reply{}
	}
	input := h.event.Call.Input
	switch action.Name {
	case "get_batch_snapshot", "mark_retro_done", "log_chronicle", "get_chronicle", "get_status":
		return host.Reply{Decision: host.Allow, Input: withArgument(input, "session_id", string(h.id))}
	case "list_unprocessed_sessions", "get_session_steps", "propose_memory", "list_memories", "import_history",
		"get_recent_prompts", "record_lessons", "list_lessons":
		return host.Reply{Decision: host.Allow}
	case "apply_memory":
		return h.show(h.store.Diff(input.Get("proposal_ids").Texts()))
	case "decide_lessons":
		deck, err := h.store.LessonText(h.project, store.Deck)
		if err != nil {
			return h.show("", err)
		}
		return h.show(recall.DecodeDeck(deck).Diff(recall.ParseDecisions(input.Get("decisions")), h.store))
	}
	return host.Reply{}
}

func (h *handler) show(diff string, err error) host.Reply {
	if err != nil {
		// The server would refuse it, but only after the person had been asked.
		return host.Reply{Decision: host.Deny, Reason: err.Error()}
	}
	return host.Reply{Input: withArgument(h.event.Call.Input, "diff", diff)}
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
