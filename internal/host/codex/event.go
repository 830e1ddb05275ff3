// Package codex is the adapter for Codex: its hooks, and its tools and their
// wording. A payload does not say how a call ended, so that is read from
// the end of the session's rollout, the file in which Codex stores it.
package codex

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// VersionQuery is the name of an event that only retro's self-check sends.
const VersionQuery = "RetroVersion"

// Hooks implements [host.Hooks].
type Hooks struct {
	Dialect
	host.SharedFolders
	env host.Env
}

// NewHooks returns the adapter for a hook whose environment is env.
func NewHooks(env host.Env, folders host.SharedFolders) Hooks {
	return Hooks{SharedFolders: folders, env: env}
}

// ConfigDir returns Codex's own folder, or "" if the environment does not say where it is.
func ConfigDir(env host.Env) string {
	if dir := env("CODEX_HOME"); dir != "" {
		return filepath.Clean(dir)
	}
	if home := env.Home(); home != "" {
		return filepath.Join(home, ".codex")
	}
	return ""
}

// A payload is what Codex sends to a hook. Large values stay undecoded until they are used.
type payload struct {
	event, session, transcript, cwd string
	turn, agentID, agentType        string
	agentTranscript                 string // of SubagentStop, whose transcript is the parent's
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
	case "agent_transcript_path":
		p.agentTranscript = v.Text()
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

// Decode implements [host.Hooks]. A session need not have a rollout, and
// without one that can be read a command's outcome is unknown.
func (h Hooks) Decode(text string) ([]host.Event, error) {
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
	stored := rollout(cmp.Or(p.agentTranscript, p.transcript))
	meta := stored.meta()
	e := host.Event{
		Name: p.event, Session: p.session, Dir: p.startDir(meta.Dir), Cwd: p.cwd, Transcript: string(stored),
		Attended: meta.Attended && !h.isMemoryAgent(p.cwd), Turn: p.turn, AgentID: p.agentID,
	}
	if p.agentID != "" {
		e.Agent = cmp.Or(meta.Agent, agentType(p.agentType, ""), anyAgent)
	}
	switch p.event {
	case "SessionStart":
		e.Kind, e.Resumed, e.Forked, e.Compacted = host.SessionStarted, p.source == "resume", p.source == "fork", p.source == "compact"
	case "UserPromptSubmit":
		e.Kind, e.Message = host.Messaged, ReadPrompt(p.prompt.Text())
	case "PreToolUse":
		// A patch given to the shell starts again as a call of its own, and only that one ends.
		if p.tool == PatchTool || !isShellPatch(p.input.Get("command").Text()) {
			e.Kind, e.Call, e.CaughtUp = host.CallStarting, newCall(e, p), stored.isCaughtUp()
		}
	case "PostToolUse":
		e.Kind, e.Call = host.CallEnded, newCall(e, p)
		e.Call.Outcome, e.Call.Output = session.Succeeded, ResultText(p.response) // only a command fires this hook when it fails
		if p.tool == ShellTool {
			e.Call.Outcome, e.Call.Output = stored.commandEnd(p.callID, e.Call.Output)
		}
	case "SubagentStop":
		e.Kind, e.Continued = host.SubagentEnded, p.continued
	case "Stop", interrupt:
		// Nothing can hold a turn that the person has ended.
		e.Kind, e.Continued = host.TurnEnded, p.continued || p.event == interrupt
		if reply := p.lastReply.Text(); reply != "" {
			e.Message = session.RawText{Kind: session.Reply, Text: reply}
		}
	case "PreCompact":
		e.Kind, e.Message = host.Compacting, session.RawText{Kind: session.Compact, Text: p.trigger}
	case "SessionEnd":
		e.Kind = host.SessionEnded
	case VersionQuery:
		e.Kind = host.VersionAsked
	}
	return []host.Event{e}, nil
}

// startDir is where the session started, given what its rollout says. It can be resumed in another folder.
func (p *payload) startDir(first string) string {
	if p.source == "resume" {
		return cmp.Or(p.cwd, first)
	}
	return cmp.Or(first, p.cwd)
}

// interrupt is the event that takes the place of Stop when the person ends a turn.
const interrupt = "Interrupt"

// isMemoryAgent knows the agent that keeps Codex's own memory by the folder that it works in.
func (h Hooks) isMemoryAgent(cwd string) bool {
	config := ConfigDir(h.env)
	return config != "" && project.IsWithin(cwd, filepath.Join(config, "memories"))
}

func newCall(e host.Event, p payload) session.RawCall {
	call := session.RawCall{
		Dialect: Dialect{}, Tool: p.tool, ID: p.callID, Agent: e.Agent, AgentID: e.AgentID, Input: p.input, Dir: session.Below(e.Dir, e.Cwd),
	}
	if p.tool == ShellTool && strings.Contains(string(p.input), setUpEnd) {
		call.Input = CommandInput(p.input.Get("command").Text())
	}
	return call
}
