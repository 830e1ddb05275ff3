package claude

import (
	"errors"
	"strings"
	"time"

	"retro/internal/rawjson"
)

// A payload is what Claude Code sends to a hook. Large values stay undecoded until they are used.
type payload struct {
	event, session, transcript, cwd string
	turn, agentID, agentType        string
	source                          string // of SessionStart
	trigger                         string // of PreCompact
	continued                       bool   // of Stop
	prompt, lastReply, batch        rawjson.Value
	crons                           rawjson.Value // of Stop
	tool                            toolUse
}

// A toolUse is a tool call in a payload.
type toolUse struct {
	name, id             string
	input, response, err rawjson.Value
	interrupted          bool
	took                 time.Duration
	dir                  string // of the shell, from where the session started
}

func parsePayload(text string) (payload, error) {
	var p payload
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.TrimSpace(text) == "" {
		return p, errors.New("the payload is empty")
	}
	if _, err := rawjson.Fields(text, p.set); err != nil {
		return p, err
	}
	if p.event == "" {
		return p, errors.New("the payload has no hook_event_name")
	}
	return p, nil
}

func (p *payload) set(key string, v rawjson.Value) {
	switch key {
	case "hook_event_name":
		p.event = v.Text()
	case "session_id":
		p.session = v.Text()
	case "transcript_path":
		p.transcript = v.Text()
	case "cwd":
		p.cwd = v.Text()
	case "prompt_id":
		p.turn = v.Text()
	case "agent_id":
		p.agentID = v.Text()
	case "agent_type":
		p.agentType = v.Text()
	case "source":
		p.source = v.Text()
	case "trigger":
		p.trigger = v.Text()
	case "stop_hook_active":
		p.continued = v.IsTrue()
	case "prompt":
		p.prompt = v
	case "last_assistant_message":
		p.lastReply = v
	case "session_crons":
		p.crons = v
	case "tool_calls":
		p.batch = v
	default:
		p.tool.set(key, v)
	}
}

func (t *toolUse) set(key string, v rawjson.Value) {
	switch key {
	case "tool_name":
		t.name = v.Text()
	case "tool_use_id":
		t.id = v.Text()
	case "tool_input":
		t.input = v
	case "tool_response":
		t.response = v
	case "error":
		t.err = v
	case "is_interrupt":
		t.interrupted = v.IsTrue()
	case "duration_ms":
		t.took = time.Duration(v.Int()) * time.Millisecond
	}
}
