package transcript

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// A relay reads the records of one subagent that its parent's progress records
// repeat. They are the only trace of it if its own file is missing.
type relay struct {
	*reader
	agentID string
}

// callKey tells a subagent's call from all others of the session.
func callKey(agentID, callID string) string {
	if session.IsUniqueID(callID) {
		return callID
	}
	return agentID + " " + callID
}

func (r *reader) progress(outer *record) {
	// Most are the progress of a hook or a command, and their type comes first.
	if r.agent != "" || hasOtherType(outer.progress) {
		return
	}
	inner := record{relayed: true}
	var agentID string
	outer.progress.Each(func(key string, v rawjson.Value) {
		switch key {
		case "message":
			v.Each(inner.set)
		case "agentId":
			agentID = v.Text()
		}
	})
	inner.agentID, inner.time = cmp.Or(agentID, outer.parentCall), cmp.Or(inner.time, outer.time)
	content := readMessage(inner.message).content
	for b := range blocks(content) {
		if b.id != "" && !r.filed[callKey(inner.agentID, b.id)] {
			r.relayOf(inner.agentID, outer.parentCall).take(&inner)
			return
		}
	}
}

func hasOtherType(progress rawjson.Value) bool {
	kind, ok := strings.CutPrefix(string(progress), `{"type":"`)
	return ok && !strings.HasPrefix(kind, "agent_progress") && !strings.HasPrefix(kind, "skill_progress")
}

func (r *reader) relayOf(agentID, parentCall string) relay {
	if i := slices.IndexFunc(r.relayed, func(sub relay) bool { return sub.agentID == agentID }); i >= 0 {
		return r.relayed[i]
	}
	agent := anyAgent
	if parents := r.calls[parentCall]; len(parents) > 0 {
		agent = cmp.Or(parents[0].Input.Get("subagent_type").Text(), anyAgent)
	}
	sub := relay{reader: newReader(r.shared, agent), agentID: strings.Clone(agentID)}
	r.relayed = append(r.relayed, sub)
	return sub
}
