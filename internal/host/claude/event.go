// Package claude is the adapter for Claude Code: its hook payloads and replies,
// its tools and their wording, and its folders. This is the part that retro-hook
// links. Packages transcript and plugin have what only the server needs.
package claude

import (
	"cmp"
	"errors"
	"path/filepath"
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
	PermissionRequest  = "PermissionRequest"
	PermissionDenied   = "PermissionDenied"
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

// Hooks implements [host.Hooks], [host.Exporter] and [host.Overhearer].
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
		Name: p.event, Session: p.session, Dir: cmp.Or(h.StartDir(), p.cwd), Cwd: p.cwd, Transcript: p.transcript,
		Attended: h.attended(), Turn: p.turn, AgentID: p.agentID,
	}
	if p.agentID != "" { // a main agent started with --agent has a type too, but no id
		e.Agent = p.agentType
	}
	p.tool.dir = session.Below(e.Dir, p.cwd)
	switch p.event {
	case SessionStart:
		e.Kind, e.Resumed, e.Compacted = host.SessionStarted, p.source == "resume", p.source == "compact"
		e.Forked = p.source == "fork"
		e.Scheduled = savedPrompts(e.Dir)
	case UserPromptSubmit:
		return messaged(e, p.prompt.Text()), nil
	case PermissionRequest:
		e.Kind = host.CallAsking
	case PermissionDenied: // it fires only for auto mode
		e.Kind, e.Call = host.CallBlocked, p.tool.call(e)
		e.Call.StoppedBy = session.ByMode
	case PreToolUse:
		e.Kind, e.Call = host.CallStarting, p.tool.call(e)
	case PostToolUse, PostToolUseFailure:
		if p.tool.name == "" {
			return nil, errors.New(p.event + ": the payload has no tool_name")
		}
		return p.tool.ended(e), nil
	case PostToolBatch:
		return closedCalls(e, p.batch, p.tool.dir), nil
	case SubagentStop:
		e.Kind, e.Continued = host.SubagentEnded, p.continued
	case Stop:
		e.Kind, e.Continued = host.TurnEnded, p.continued
		for cron := range p.crons.Items() {
			e.Scheduled = append(e.Scheduled, cron.Get("prompt").Text())
		}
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

// savedPrompts returns the scheduled prompts that a project keeps from one session to the next.
func savedPrompts(dir string) (prompts []string) {
	const name = "scheduled_tasks.json"
	saved := rawjson.Value(readSaved(filepath.Join(dir, ".claude", name), name))
	for task := range saved.Get("tasks").Items() {
		prompts = append(prompts, task.Get("prompt").Text())
	}
	return prompts
}

// messaged returns the ends of background work that a message reports, and then the message.
func messaged(e host.Event, text string) (events []host.Event) {
	for _, end := range Notified(text) {
		events = append(events, end.event(e))
	}
	e.Kind = host.Messaged
	e.Message.Kind, e.Message.Text = Message{Text: text}.Read()
	return append(events, e)
}

func (end TaskEnd) event(e host.Event) host.Event {
	e.Kind, e.Task = host.TaskEnded, end.Task
	e.Call = session.RawCall{Dialect: Dialect{}, Outcome: end.Outcome, Output: end.Output()}
	return e
}

// closedCalls returns an event for each call of a batch. A call that its tool
// rejected, or that was denied, shows nowhere else.
func closedCalls(e host.Event, batch rawjson.Value, dir string) (events []host.Event) {
	e.Kind = host.CallClosed
	for item := range batch.Items() {
		use := toolUse{dir: dir}
		item.Each(use.set)
		if use.name == "" {
			continue
		}
		e.Call = use.call(e)
		e.IDRepeats = !strings.HasPrefix(use.id, "toolu_") && !session.IsUniqueID(use.id)
		e.Call.Outcome, e.Call.StoppedBy, e.Call.Output = ReadError(blockText(use.response), session.Succeeded)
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
	return session.RawCall{
		Dialect: Dialect{}, Tool: t.name, ID: t.id, Agent: e.Agent, AgentID: e.AgentID, Input: t.input,
		Dir: t.dir, Usage: session.Usage{Took: t.took},
	}
}

// ended returns what the end of a tool's work means. Only the event's name says whether it failed.
func (t *toolUse) ended(base host.Event) []host.Event {
	e := base
	e.Kind, e.Call = host.CallEnded, t.call(e)
	if e.Name == PostToolUseFailure {
		e.Call.Outcome, e.Call.StoppedBy, e.Call.Output = ReadError(blockText(t.err), session.Failed)
		if t.interrupted {
			e.Call.Outcome, e.Call.StoppedBy = session.Interrupted, session.ByPerson
		}
		return []host.Event{e}
	}
	result := Result{Tool: t.name, Input: t.input, Response: t.response, Text: t.responseText()}
	if task := result.Task(); task != "" {
		e.Kind, e.Task = host.CallDetached, task
		return []host.Event{e}
	}
	e.Call.Outcome, e.Call.Output, e.Typed = session.Succeeded, result.Output(e.Transcript), result.Typed()
	if opOf(t.name) == session.Schedule {
		e.Scheduled = []string{e.Call.Action().Detail}
	}
	if end, ok := result.TaskEnd(); ok {
		return []host.Event{e, end.event(base)}
	}
	return []host.Event{e}
}

// attended reports whether a person is at the session, as against `claude -p` and the SDK.
func (env Env) attended() bool {
	if attended := env("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended != "0" && attended != "false"
	}
	return !strings.HasPrefix(env("CLAUDE_CODE_ENTRYPOINT"), "sdk")
}
