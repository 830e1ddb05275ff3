// Package codex is the adapter for Codex: its hook payloads, and its tools and
// their wording. A payload does not say how a call ended, so that is read from
// the end of the session's rollout, the file in which Codex stores it.
package codex

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// A Decoder has the Decode and the Dialect of [host.Hooks].
type Decoder struct{ Dialect }

// A payload is what Codex sends to a hook. Large values stay undecoded until they are used.
type payload struct {
	event, session, transcript, cwd string
	turn, agentID, agentType        string
	source                          string // of SessionStart
	trigger                         string // of PreCompact
	continued                       bool   // of Stop
	prompt, lastReply               rawjson.Value

	tool, callID    string
	input, response rawjson.Value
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
	case "turn_id":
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
	case "tool_name":
		p.tool = v.Text()
	case "tool_use_id":
		p.callID = v.Text()
	case "tool_input":
		p.input = v
	case "tool_response":
		p.response = v
	}
}

// Decode reads a hook's payload. Its own event comes last, after those of the
// turn's patches that did not apply. A session need not have a rollout, and
// without one that can be read a command's outcome is unknown.
func (Decoder) Decode(text string) ([]host.Event, error) {
	var p payload
	if _, err := rawjson.Fields(text, p.set); err != nil {
		return nil, err
	}
	switch {
	case p.event == "":
		return nil, errors.New("the payload has no hook_event_name")
	case p.tool == "" && (p.event == "PreToolUse" || p.event == "PostToolUse"):
		return nil, errors.New(p.event + ": the payload has no tool_name")
	}
	stored := rollout(p.transcript)
	dir, attended := stored.start() // the payload's cwd follows a call's workdir
	base := host.Event{
		Name: p.event, Session: p.session, Dir: cmp.Or(dir, p.cwd), Transcript: p.transcript,
		Attended: attended, Turn: p.turn, Agent: agentType(p.agentType), AgentID: p.agentID,
	}
	e, tail := base, ""
	switch p.event {
	case "SessionStart":
		e.Kind, e.Resumed, e.Compacted = host.SessionStarted, p.source == "resume", p.source == "compact"
	case "UserPromptSubmit":
		e.Kind, e.Message = host.Messaged, readPrompt(p.prompt.Text())
	case "PreToolUse":
		// A patch given to the shell starts again as a call of its own, and only that one ends.
		if p.tool == patchTool || !isShellPatch(p.input.Get("command").Text()) {
			e.Kind, e.Call = host.CallStarting, newCall(e, p.tool, p.callID, p.input)
		}
	case "PostToolUse":
		e.Kind, e.Call = host.CallEnded, newCall(e, p.tool, p.callID, p.input)
		if opOf(p.tool) == session.Shell {
			var item rawjson.Value
			item, tail = stored.awaitItem(p.callID)
			e.Call.Outcome, e.Call.Output = readCommand(item, p.response)
		} else { // any other tool fires no hook when it fails
			tail = stored.tail()
			e.Call.Outcome, e.Call.Output = session.Succeeded, responseText(p.response)
		}
	case "SubagentStop":
		e.Kind = host.SubagentEnded
	case "Stop", "Interrupt":
		e.Kind, e.Continued, tail = host.TurnEnded, p.continued, stored.tail()
		if reply := p.lastReply.Text(); reply != "" {
			e.Message = session.RawText{Kind: session.Reply, Text: reply}
		}
	case "PreCompact":
		e.Kind, e.Message = host.Compacting, session.RawText{Kind: session.Compact, Text: p.trigger}
	case "SessionEnd":
		e.Kind = host.SessionEnded
	}
	return append(rejectedPatches(base, tail), e), nil
}

func newCall(e host.Event, tool, id string, input rawjson.Value) session.RawCall {
	return session.RawCall{Dialect: Dialect{}, Tool: tool, ID: id, Agent: e.Agent, AgentID: e.AgentID, Input: input}
}

// readCommand says how a command ended. Its item has all of the output, and
// the hook's response only what came since the agent last polled.
func readCommand(item, response rawjson.Value) (session.Outcome, string) {
	output := session.OutputText(cmp.Or(item.Get("aggregated_output"), response))
	exit := item.Get("exit_code")
	switch {
	case exit == "0":
		return session.Succeeded, output
	case exit.Int() != 0:
		return session.Failed, session.ExitLead + " " + strconv.Itoa(exit.Int()) + "\n" + output
	}
	return session.Unknown, output
}

// responseText returns the readable part of a response: a string, or an MCP result.
func responseText(response rawjson.Value) string {
	if response.IsString() {
		return session.OutputText(response)
	}
	var parts []string
	for block := range response.Get("content").Items() {
		parts = append(parts, session.OutputText(block.Get("text")))
	}
	return strings.Join(parts, "\n")
}
