// Package claude is the adapter for Claude Code: its hook payloads and replies,
// its tools and their wording, and its folders. This is the part that retro-hook
// links. Packages transcript and plugin have what only the server needs.
package claude

import (
	"cmp"
	"errors"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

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

// Hooks implements [host.Hooks] and [host.Exporter].
type Hooks struct {
	Dialect
	Env
}

// NewHooks returns the adapter for a hook that Claude Code started in env.
func NewHooks(env host.Env) Hooks { return Hooks{Env: Env(env)} }

// Decode implements [host.Hooks].
func (h Hooks) Decode(text string) ([]host.Event, error) {
	p, err := parsePayload(text)
	if err != nil {
		return nil, err
	}
	e := host.Event{
		Name: p.event, Session: p.session, Dir: cmp.Or(h.StartDir(), p.cwd), Transcript: p.transcript,
		Attended: h.attended(), Turn: p.turn, AgentID: p.agentID,
	}
	if p.agentID != "" { // a main agent started with --agent has a type too, but no id
		e.Agent = p.agentType
	}
	switch p.event {
	case SessionStart:
		e.Kind, e.Resumed, e.Compacted = host.SessionStarted, p.source == "resume", p.source == "compact"
	case UserPromptSubmit:
		e.Kind = host.Messaged
		e.Message.Kind, e.Message.Text = ReadPrompt(p.prompt.Text())
	case PreToolUse:
		e.Kind, e.Call = host.CallStarting, p.tool.call(e)
	case PostToolUse, PostToolUseFailure:
		if p.tool.name == "" {
			return nil, errors.New(p.event + ": the payload has no tool_name")
		}
		e.Kind, e.Call = host.CallEnded, p.tool.ended(e)
	case PostToolBatch:
		return closedCalls(e, p.batch), nil
	case SubagentStop:
		e.Kind = host.SubagentEnded
	case Stop:
		e.Kind, e.Continued = host.TurnEnded, p.continued
		if reply := p.lastReply.Text(); reply != "" {
			e.Message = session.RawText{Kind: session.Reply, Text: reply}
		}
	case PreCompact:
		e.Kind, e.Message = host.Compacting, session.RawText{Kind: session.Compact, Text: p.trigger}
	case SessionEnd:
		e.Kind = host.SessionEnded
	case VersionQuery:
		e.Kind = host.VersionAsked
	}
	return []host.Event{e}, nil
}

// closedCalls returns an event for each call of a batch. A call that its tool
// rejected, or that was denied, shows nowhere else.
func closedCalls(e host.Event, batch rawjson.Value) (events []host.Event) {
	e.Kind = host.CallClosed
	for item := range batch.Items() {
		var use toolUse
		item.Each(use.set)
		if use.name == "" {
			continue
		}
		e.Call = use.call(e)
		e.Call.Outcome, e.Call.Output = ReadError(blockText(use.response), session.Succeeded)
		// A denial is in the free words of a person, a rule or a hook, and so reads like a success.
		e.Unsure = e.Call.Outcome == session.Succeeded
		if e.Unsure {
			e.Call.Outcome = session.Denied
		}
		events = append(events, e)
	}
	return events
}

func (t *toolUse) call(e host.Event) session.RawCall {
	return session.RawCall{Dialect: Dialect{}, Tool: t.name, ID: t.id, Agent: e.Agent, AgentID: e.AgentID, Input: t.input}
}

// ended returns the call with its outcome, which only the event's name gives.
func (t *toolUse) ended(e host.Event) session.RawCall {
	call := t.call(e)
	if e.Name == PostToolUse {
		call.Outcome, call.Output = session.Succeeded, t.responseText()
		return call
	}
	call.Outcome, call.Output = ReadError(blockText(t.err), session.Failed)
	if t.interrupted {
		call.Outcome = session.Interrupted
	}
	return call
}

// attended reports whether a person is at the session, as against `claude -p` and the SDK.
func (env Env) attended() bool {
	if attended := env("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended != "0" && attended != "false"
	}
	return !strings.HasPrefix(env("CLAUDE_CODE_ENTRYPOINT"), "sdk")
}
