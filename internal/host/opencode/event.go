// Package opencode is the adapter for OpenCode: what its plugins are told, and
// its tools and their wording.
//
// OpenCode calls plugins, not programs, so the plugin in the folder opencode/
// runs retro-hook. A payload is the argument of one of its hooks, or an event
// from the bus, with a member "via" that says which: "tool:execute.before", say,
// or "event". The plugin adds what OpenCode says of the session and of its root,
// which is the person's own, and the payloads "start" and "end".
package opencode

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// VersionQuery is the via of a payload that asks retro-hook for its version.
const VersionQuery = "version"

// A payload's large values stay undecoded until they are used.
type payload struct {
	home string // the person's folder, from the environment

	via                       string
	session, root, promptKeys rawjson.Value

	prompt, reply rawjson.Value
	continued     bool

	tool, callID string
	input        rawjson.Value
	result       Result
	took         time.Duration

	eventType string // this and data are of an event from the bus
	data      rawjson.Value
}

func (p *payload) set(key string, v rawjson.Value) {
	switch key {
	case "via":
		p.via = v.Text()
	case "session":
		p.session = v
	case "root":
		p.root = v
	case "promptKeys":
		p.promptKeys = v
	case "prompt":
		p.prompt = v
	case "reply":
		p.reply = v
	case "continued":
		p.continued = v.IsTrue()
	case "tool":
		p.tool = v.Text()
	case "id":
		p.callID = v.Text()
	case "input":
		p.input = v
	case "status":
		p.result.Status = v.Text()
	case "result":
		p.result.Content, p.result.Metadata = v.Get("content"), v.Get("metadata")
	case "error":
		p.result.Error = v
	case "took":
		p.took = time.Duration(v.Int()) * time.Millisecond
	case "type":
		p.eventType = v.Text()
	case "data":
		p.data = v
	}
}

// Decode implements [host.Hooks].
func (h *Hooks) Decode(text string) ([]host.Event, error) {
	p := payload{home: h.env.Home()}
	if _, err := rawjson.Fields(text, p.set); err != nil {
		return nil, err
	}
	e := h.newEvent(&p)
	switch p.via {
	case "":
		return nil, errors.New("the payload has no via")
	case VersionQuery:
		e.Kind = host.VersionAsked
	case "start":
		e.Kind, e.Forked = host.SessionStarted, p.root.Get("fork").IsObject()
		e.Resumed = !e.Forked && p.root.Get("tokens").Get("output").Int() > 0
	case "end":
		e.Kind = host.SessionEnded
	case "session:prompt":
		e.Kind, e.Message = host.Messaged, Message(p.prompt.Get("text").Text())
	case "session:experimental.idle": // unlike the bus's event, it can continue the turn
		p.endTurn(&e, p.continued)
	case "tool:execute.before", "tool:execute.after":
		if p.tool == "" {
			return nil, errors.New(p.via + ": the payload has no tool")
		}
		p.readCall(&e)
	case "event":
		p.readBusEvent(&e)
	}
	if e.Kind == host.Ignored {
		return nil, nil
	}
	return []host.Event{e}, nil
}

// newEvent returns what all events have. A subagent's are its root's.
func (h *Hooks) newEvent(p *payload) host.Event {
	id, dir := p.root.Get("id").Text(), p.root.Get("location").Get("directory").Text()
	e := host.Event{
		Name: cmp.Or(p.eventType, p.via), Session: id, Dir: dir, Transcript: Transcript(h.env.Database(), id),
		Cwd:      cmp.Or(p.session.Get("location").Get("directory").Text(), dir),
		Attended: IsAttended(p.promptKeys.Texts()),
		Turn:     id, // the bus reports an Escape, so no prompt has to be taken for one
	}
	if own := p.session.Get("id").Text(); own != id {
		e.Agent, e.AgentID = cmp.Or(p.session.Get("agent").Text(), AnyAgent), own
	}
	return e
}

func (p *payload) endTurn(e *host.Event, continued bool) {
	e.Kind, e.Continued = host.TurnEnded, continued
	if e.AgentID != "" {
		e.Kind = host.SubagentEnded
	} else if reply := p.reply.Text(); reply != "" {
		e.Message = session.RawText{Kind: session.Reply, Text: reply}
	}
}

func (p *payload) readCall(e *host.Event) {
	if p.tool == ScriptTool {
		return
	}
	e.Cwd = WorkDir(e.Cwd, p.input)
	if rest, inHome := strings.CutPrefix(e.Cwd, "~/"); inHome && p.home != "" {
		e.Cwd = filepath.Join(p.home, rest)
	}
	e.Kind, e.Task = host.CallStarting, p.result.Task()
	e.Call = session.RawCall{
		Dialect: Dialect{}, Tool: p.tool, ID: p.callID, Agent: e.Agent, AgentID: e.AgentID, Input: p.input,
		Dir: session.Below(e.Dir, e.Cwd), Usage: session.Usage{Took: p.took},
	}
	switch {
	case e.Task != "":
		e.Kind = host.CallDetached
	case p.result.Status != "":
		e.Kind = host.CallEnded
		e.Call.Outcome, e.Call.Output = p.result.Outcome(p.tool)
	}
}

// readBusEvent reads what no hook tells.
func (p *payload) readBusEvent(e *host.Event) {
	switch p.eventType {
	case "session.tool.failed":
		if p.tool == "" { // the plugin names it only if no hook reported its end
			return
		}
		p.callID, p.result = p.data.Get("id").Text(), Result{Status: "error", Error: p.data.Get("error")}
		if p.readCall(e); e.Kind == host.CallEnded {
			e.Kind, e.IDRepeats = host.CallClosed, !session.IsUniqueID(p.callID)
		}
	case "session.inbox.enqueued":
		e.Call.Dialect = Dialect{}
		if e.Task, e.Call.Outcome, e.Call.Output = TaskEnd(p.data.Get("item").Get("payload")); e.Task != "" {
			e.Kind = host.TaskEnded
		}
	case "session.execution.interrupted", "session.execution.failed":
		p.endTurn(e, true) // nothing can continue it
	case "session.compaction.started":
		e.Kind, e.Message = host.Compacting, session.RawText{Kind: session.Compact, Text: p.data.Get("reason").Text()}
	case "session.compaction.ended":
		e.Kind, e.Compacted = host.SessionStarted, true
	}
}

// WorkDir returns the folder in which a call with this input runs, in a session that works in dir.
// One that is given from "~/" stays so.
func WorkDir(dir string, input rawjson.Value) string {
	workdir := input.Get("workdir").Text()
	if workdir == "" || filepath.IsAbs(workdir) || strings.HasPrefix(workdir, "~/") {
		return cmp.Or(workdir, dir)
	}
	return filepath.Join(dir, workdir)
}
