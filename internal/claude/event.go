// Package claude holds all that is peculiar to Claude Code: its hook payloads
// and replies, its folders, and the wording by which it reports outcomes.
package claude

import (
	"errors"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// MaxRecord is the most bytes in a hook payload or a transcript line.
const MaxRecord = 64 << 20

// The hook events that retro listens to.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	PostToolBatch      = "PostToolBatch"
	SubagentStop       = "SubagentStop"
	Stop               = "Stop"
	PreCompact         = "PreCompact"
	SessionEnd         = "SessionEnd"
)

// VersionQuery is an event that only retro itself sends, to ask a hook program its version.
const VersionQuery = "RetroVersion"

// An Event is a hook payload. Large values stay undecoded until they are used.
type Event struct {
	Name       string
	SessionID  string
	Transcript string
	Cwd        string
	Turn       string // the prompt being served; one typed during a turn shares that turn's
	AgentID    string // set in a subagent
	AgentType  string
	Source     string // of SessionStart
	Trigger    string // of PreCompact
	Continued  bool   // of Stop: the turn only went on because a hook asked
	Prompt     rawjson.Value
	LastReply  rawjson.Value
	Tool       ToolUse
	batch      rawjson.Value
}

// A ToolUse is a tool call in a payload.
type ToolUse struct {
	Name        string
	ID          string
	Input       rawjson.Value
	response    rawjson.Value
	err         rawjson.Value
	interrupted bool
}

// ParseEvent reads a hook payload.
func ParseEvent(payload string) (Event, error) {
	var e Event
	if payload = strings.TrimPrefix(payload, "\uFEFF"); strings.TrimSpace(payload) == "" {
		return e, errors.New("the payload is empty")
	}
	if _, err := rawjson.Fields(payload, e.set); err != nil {
		return e, err
	}
	if e.Name == "" {
		return e, errors.New("the payload has no hook_event_name")
	}
	return e, nil
}

func (e *Event) set(key string, v rawjson.Value) {
	switch key {
	case "hook_event_name":
		e.Name = v.Text()
	case "session_id":
		e.SessionID = v.Text()
	case "transcript_path":
		e.Transcript = v.Text()
	case "cwd":
		e.Cwd = v.Text()
	case "prompt_id":
		e.Turn = v.Text()
	case "agent_id":
		e.AgentID = v.Text()
	case "agent_type":
		e.AgentType = v.Text()
	case "source":
		e.Source = v.Text()
	case "trigger":
		e.Trigger = v.Text()
	case "stop_hook_active":
		e.Continued = v.IsTrue()
	case "prompt":
		e.Prompt = v
	case "last_assistant_message":
		e.LastReply = v
	case "tool_calls":
		e.batch = v
	default:
		e.Tool.set(key, v)
	}
}

func (t *ToolUse) set(key string, v rawjson.Value) {
	switch key {
	case "tool_name":
		t.Name = v.Text()
	case "tool_use_id":
		t.ID = v.Text()
	case "tool_input":
		t.Input = v
	case "tool_response":
		t.response = v
	case "error":
		t.err = v
	case "is_interrupt":
		t.interrupted = v.IsTrue()
	}
}

// Subagent is the type of the subagent that the event is from, or "". A main
// agent started with --agent has a type too, but no id.
func (e Event) Subagent() string {
	if e.AgentID == "" {
		return ""
	}
	return e.AgentType
}

// Call returns the call of a PreToolUse, PostToolUse or PostToolUseFailure.
// Its outcome comes from which of them fired.
func (e Event) Call(at time.Time) session.RawCall {
	call := e.call(e.Tool, at)
	switch e.Name {
	case PostToolUse:
		call.Outcome, call.Output = session.Succeeded, responseText(e.Tool)
	case PostToolUseFailure:
		call.Outcome, call.Output = ReadError(blockText(e.Tool.err), session.Failed)
		if e.Tool.interrupted {
			call.Outcome = session.Interrupted
		}
	}
	return call
}

// Batch returns the calls of a PostToolBatch.
func (e Event) Batch() []ToolUse {
	var uses []ToolUse
	for item := range e.batch.Items() {
		var use ToolUse
		if item.Each(use.set); use.Name != "" {
			uses = append(uses, use)
		}
	}
	return uses
}

// Unreported returns a call of a PostToolBatch for which no other event
// reported an end, so that it never ran. explicit says whether its result
// shows as much.
func (e Event) Unreported(use ToolUse, at time.Time) (call session.RawCall, explicit bool) {
	call = e.call(use, at)
	call.Outcome, call.Output = ReadError(blockText(use.response), session.Succeeded)
	if explicit = call.Outcome != session.Succeeded; !explicit {
		call.Outcome = session.Denied // in the words of a person, a rule or a hook
	}
	return call, explicit
}

func (e Event) call(use ToolUse, at time.Time) session.RawCall {
	return session.RawCall{Time: at, Tool: use.Name, ID: use.ID, Agent: e.Subagent(), AgentID: e.AgentID, Input: use.Input}
}

// Attended reports whether a person is at the session, as against `claude -p`
// and the SDK.
func (env Env) Attended() bool {
	if attended := env("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended != "0" && attended != "false"
	}
	return !strings.HasPrefix(env("CLAUDE_CODE_ENTRYPOINT"), "sdk")
}
