package hook

import (
	"cmp"
	"time"

	"retro/internal/approval"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// refreshWait is how long the server gets to read lesson files that have changed.
const refreshWait = 2 * time.Second

// gate answers a call to one of retro's own tools. Those that shape no future
// session are allowed, and told who calls them, because the server's own idea
// of that can be stale. Those that do are left to the host's dialog, with their
// text put where the dialog shows it.
func (h *handler) gate(action session.Action) host.Reply {
	if h.event.Agent == session.Analyst && isBeyondAnalyst(action) {
		return host.Reply{Decision: host.Deny, Reason: "[retro] An analyst uses only get_session_steps, get_recent_prompts and record_lessons."}
	}
	if action.Op != session.Retro {
		return host.Reply{}
	}
	input := h.event.Call.Input
	switch action.Name {
	case "get_batch_snapshot", "mark_retro_done", "log_chronicle", "get_chronicle", "get_status", "search_history":
		return host.Reply{Decision: host.Allow, Input: withArgument(input, "session_id", quoted(string(h.session.ID)))}
	case "get_session_steps":
		if h.event.Agent == session.Analyst {
			return host.Reply{Decision: host.Allow, Input: withArgument(input, "claim", "true")}
		}
		return host.Reply{Decision: host.Allow}
	case "list_unprocessed_sessions", "propose_memory", "list_memories", "import_history",
		"get_recent_prompts", "record_lessons", "list_lessons", "try_rule":
		return host.Reply{Decision: host.Allow}
	}
	if _, asksLater := h.hooks.(host.Asker); asksLater {
		return host.Reply{}
	}
	change, err := approval.ChangeOf(action.Name, []byte(cmp.Or(input, "{}")))
	if change == nil {
		return host.Reply{}
	}
	if _, decides := change.(*approval.Lessons); decides && err == nil {
		err = approval.AwaitSummaries(h.project, project.Checkout(h.workDir()), refreshWait)
	}
	var req host.Approval
	if err == nil {
		req, err = change.Describe(h.store, h.project.Root)
	}
	if err != nil {
		// The server would refuse it, but only after the person had been asked.
		return host.Reply{Decision: host.Deny, Reason: err.Error()}
	}
	return host.Reply{Input: withArgument(input, "diff", quoted(req.Dialog()))}
}

// isBeyondAnalyst is for hosts that give a subagent every tool: an analyst reads text that anyone may have written.
func isBeyondAnalyst(action session.Action) bool {
	switch action.Op {
	case session.Shell, session.Edit, session.Write, session.External, session.Delegate:
		return true
	}
	return action.Op == session.Retro && action.Name != "get_session_steps" && action.Name != "get_recent_prompts" && action.Name != "record_lessons"
}

func quoted(text string) rawjson.Value { return rawjson.Value(rawjson.AppendString(nil, text)) }

func withArgument(input rawjson.Value, key string, value rawjson.Value) rawjson.Value {
	var o rawjson.Object
	input.Each(func(k string, v rawjson.Value) {
		if k != key {
			o.Raw(k, v)
		}
	})
	return o.Raw(key, value).Value()
}
