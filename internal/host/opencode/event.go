// Package opencode is the adapter for OpenCode: what its plugins are told, and
// its tools and their wording.
//
// OpenCode calls plugins, not programs. So a payload is the argument of one of
// a plugin's hooks, or an event from the bus, with a member "via" that says
// which: "tool:execute.before", say, or "event".
package opencode

import (
	"errors"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// subagentLead starts the prompt that OpenCode writes for a subagent.
const subagentLead = "You are a subagent spawned by another session."

// A Decoder has the Decode and the Dialect of [host.Hooks].
type Decoder struct{ Dialect }

// A payload's large values stay undecoded until they are used.
type payload struct {
	via, session, agent string
	prompt              rawjson.Value

	tool, callID, status string
	input, result, err   rawjson.Value

	eventType      string // this and the rest are of an event from the bus
	location, data rawjson.Value
}

func (p *payload) set(key string, v rawjson.Value) {
	switch key {
	case "via":
		p.via = v.Text()
	case "sessionID":
		p.session = v.Text()
	case "agent":
		p.agent = v.Text()
	case "prompt":
		p.prompt = v
	case "tool":
		p.tool = v.Text()
	case "id":
		p.callID = v.Text()
	case "status":
		p.status = v.Text()
	case "input":
		p.input = v
	case "result":
		p.result = v
	case "error":
		p.err = v
	case "type":
		p.eventType = v.Text()
	case "location":
		p.location = v
	case "data":
		p.data = v
	}
}

// Decode reads one payload. Most give no event.
func (Decoder) Decode(text string) ([]host.Event, error) {
	var p payload
	if _, err := rawjson.Fields(text, p.set); err != nil {
		return nil, err
	}
	e := host.Event{Name: p.via, Session: p.session}
	if p.agent == analyst { // any other name may be the main agent's
		e.Agent, e.AgentID = session.Analyst, p.session
	}
	switch p.via {
	case "":
		return nil, errors.New("the payload has no via")
	case "event":
		return p.busEvents(), nil
	case "tool:execute.before", "tool:execute.after":
		return p.callEvents(e)
	case "session:prompt":
		e.Kind = host.Messaged
		if prompt := p.prompt.Get("text").Text(); prompt != "" && !strings.HasPrefix(prompt, subagentLead) {
			e.Message = session.RawText{Kind: session.Prompt, Text: prompt}
		}
	case "session:experimental.idle": // unlike the bus's event, it can continue the turn
		e.Kind = host.TurnEnded
	default:
		return nil, nil
	}
	return []host.Event{e}, nil
}

func (p *payload) callEvents(e host.Event) ([]host.Event, error) {
	switch p.tool {
	case "":
		return nil, errors.New(p.via + ": the payload has no tool")
	case scriptTool:
		// Its calls are the steps. They have its id, and it repeats what they read, secret or not.
		return nil, nil
	}
	e.Kind = host.CallStarting
	e.Call = session.RawCall{Dialect: Dialect{}, Tool: p.tool, ID: p.callID, Agent: e.Agent, AgentID: e.AgentID, Input: p.input}
	if p.via == "tool:execute.after" {
		e.Kind = host.CallEnded
		e.Call.Outcome, e.Call.Output = p.outcome()
	}
	return []host.Event{e}, nil
}

// busEvents reads what no hook tells. The bus's ends of calls are left out,
// since they name neither the tool nor its input.
func (p *payload) busEvents() []host.Event {
	e := host.Event{Name: p.eventType, Session: p.data.Get("sessionID").Text(), Dir: p.location.Get("directory").Text()}
	switch p.eventType {
	case "session.created":
		if p.data.Get("parentID").Text() != "" {
			return nil // a subagent
		}
		e.Kind = host.SessionStarted
	case "session.execution.interrupted":
		e.Kind = host.TurnEnded
	case "session.compaction.started":
		e.Kind, e.Message = host.Compacting, session.RawText{Kind: session.Compact, Text: p.data.Get("reason").Text()}
	case "session.compaction.ended":
		e.Kind, e.Compacted = host.SessionStarted, true
	default:
		return nil
	}
	return []host.Event{e}
}
