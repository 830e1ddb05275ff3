package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/host/codex"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// A reader makes entries of one file's records.
type reader struct {
	meta  codex.Meta
	depth capture.Depth
	ended map[string]bool // the ids of the calls that have a step, in any of the session's files

	now          time.Time
	inherited    bool          // the records are a copy of the thread that this one was forked from
	betweenTurns bool          // a turn has ended, and the next has not begun
	hasItems     bool          // the file records the end of each command
	said         string        // what the agent last wrote, until a call takes it
	escaped      rawjson.Value // the input of the call at which a script was last interrupted
	open         []*pending
	entries      []entry
}

func (r *reader) take(rec record) {
	if at := session.ParseTime(rec.timestamp.Text()); at.After(r.now) {
		r.now = at
	}
	p := rec.payload
	kind := p.Get("type").Text()
	if r.isInherited(rec.kind, kind, p) {
		return
	}
	switch rec.kind {
	case "compacted":
		r.text(session.RawText{Kind: session.Compact})
	case "event_msg":
		r.event(kind, p)
	case "response_item":
		switch kind {
		case "function_call", "custom_tool_call":
			r.call(p)
		case "function_call_output", "custom_tool_call_output":
			r.output(p.Get("call_id").Text(), p.Get("output"))
		}
	}
}

// isInherited follows a fork's copy of its origin. That starts with the origin's
// first record, and ends with the first turn that is younger than the fork: ids sort by time.
func (r *reader) isInherited(record, kind string, p rawjson.Value) bool {
	switch {
	case record == "session_meta":
		r.inherited = p.Get("id").Text() != r.meta.ID && sortsByTime(r.meta.ID)
	case kind == "task_started" && r.inherited:
		turn := p.Get("turn_id").Text()
		r.inherited = sortsByTime(turn) && turn < r.meta.ID
	}
	return r.inherited
}

// sortsByTime reports whether id is a UUID of version 7.
func sortsByTime(id string) bool { return len(id) == 36 && id[14] == '7' }

func (r *reader) event(kind string, p rawjson.Value) {
	switch kind {
	case "item_completed":
		r.item(p.Get("item"))
	case "user_message":
		r.prompt(p.Get("message").Text())
	case "agent_message":
		r.said = p.Get("message").Text()
	case "task_complete":
		r.text(session.RawText{Kind: session.Reply, Text: p.Get("last_agent_message").Text()})
		r.betweenTurns = true
	case "turn_aborted":
		r.abort(p.Get("reason").Text() == "interrupted")
		r.betweenTurns = true
	case "task_started":
		r.abort(false)
		r.betweenTurns = false
	case "exec_command_end", "patch_apply_end", "mcp_tool_call_end":
		r.endEvent(kind, p)
	}
}

func (r *reader) item(item rawjson.Value) {
	switch item.Get("type").Text() {
	case "UserMessage":
		r.prompt(codex.ResultText(item.Get("content")))
	case "AgentMessage":
		r.said = codex.ResultText(item.Get("content"))
	case "HookPrompt": // the turn had ended, and a hook made it go on
		r.text(session.RawText{Kind: session.Reply, Text: r.said})
	default:
		call, ok := codex.ReadItem(item, r.betweenTurns)
		if ok && item.Get("source").Text() == "user_shell" {
			r.text(session.RawText{Kind: session.Context, Text: "!" + call.Action().Command})
		} else if ok {
			call.Cwd = LocalPath(item.Get("cwd").Text())
			call.Dir = session.Below(r.meta.Dir, call.Cwd)
			call.Took = duration(item.Get("duration"))
			r.hasItems = r.hasItems || call.Tool == codex.ShellTool
			r.recorded(call)
		}
	}
}

func duration(v rawjson.Value) time.Duration {
	return time.Duration(v.Get("secs").Int())*time.Second + time.Duration(v.Get("nanos").Int())
}

func (r *reader) prompt(text string) {
	message := codex.ReadPrompt(text)
	// A file that was converted can have a prompt both as an event and as an item.
	if n := len(r.entries); n > 0 && r.now.Sub(r.entries[n-1].ended) < time.Second {
		if last := r.entries[n-1].step; last.Kind == message.Kind && last.Text == capture.Text(message).Text {
			return
		}
	}
	r.text(message)
}

// text adds a step that is no call. What a subagent is told and says is not the person's conversation.
func (r *reader) text(raw session.RawText) {
	r.said = ""
	if r.meta.Agent != "" || raw.Kind != session.Compact && strings.TrimSpace(raw.Text) == "" {
		return
	}
	raw.Time = r.now
	step := capture.Text(raw)
	if !r.meta.Attended && (raw.Kind == session.Prompt || raw.Kind == session.Context) {
		step.MarkUnattended()
	}
	r.entries = append(r.entries, entry{step: step, ended: r.now})
}

// add makes the step for a call, unless it has one.
func (r *reader) add(call session.RawCall) {
	if r.ended[call.ID] {
		return
	}
	if session.IsUniqueID(call.ID) {
		r.ended[strings.Clone(call.ID)] = true
	}
	call.Dialect, call.Time, call.Agent = codex.Dialect{}, r.now, r.meta.Agent
	if call.Agent != "" {
		call.AgentID = r.meta.ID
	}
	if !call.Input.IsObject() {
		call.Input = "{}"
	}
	r.entries = append(r.entries, entry{step: capture.Call(call, r.depth), ended: r.now})
}

// abort ends the calls that a turn left without any answer.
func (r *reader) abort(byPerson bool) {
	for _, p := range slices.Clone(r.open) {
		if p.process != "" || p.isLeft {
			continue
		}
		if byPerson {
			p.Outcome = session.Interrupted
		}
		r.end(p)
	}
}

// finish returns the entries, with the calls that never ended last.
func (r *reader) finish() []entry {
	answered := len(r.entries)
	for _, p := range slices.Clone(r.open) {
		r.end(p)
	}
	for i := answered; i < len(r.entries); i++ {
		r.entries[i].unanswered = true
	}
	return r.entries
}

// endEvent reads the end of a call as versions without items record it.
func (r *reader) endEvent(kind string, p rawjson.Value) {
	call := session.RawCall{ID: p.Get("call_id").Text(), Outcome: session.Succeeded, Usage: session.Usage{Took: duration(p.Get("duration"))}}
	switch kind {
	case "exec_command_end":
		command, output := codex.CommandLine(p.Get("command")), session.OutputText(p.Get("aggregated_output"))
		if p.Get("source").Text() == "user_shell" {
			r.text(session.RawText{Kind: session.Context, Text: "!" + command})
			return
		}
		call.Tool, call.Input = codex.ShellTool, codex.CommandInput(command)
		call.Outcome, call.Output = codex.Exited(p.Get("exit_code").Int(), output, r.betweenTurns)
		if open := r.find(call.ID); open != nil && output == "" && p.Get("status").Text() != "declined" {
			open.exit = p.Get("exit_code") // most versions leave the output out, so that is still to come
			return
		}
	case "patch_apply_end":
		call.Tool, call.Input = codex.PatchTool, codex.PatchInput(p.Get("changes"))
		if call.Output = cmp.Or(p.Get("stderr").Text(), p.Get("stdout").Text()); !p.Get("success").IsTrue() {
			call.Outcome = session.Failed
		}
	default:
		result := p.Get("result")
		call.Tool, call.Input = codex.ToolOf(p.Get("invocation")), p.Get("invocation").Get("arguments")
		call.Output = codex.ResultText(cmp.Or(result.Get("Ok"), result.Get("Err")))
		if result.Get("Ok") == "" || result.Get("Ok").Get("isError").IsTrue() {
			call.Outcome = session.Failed
		}
		if outcome, isCodexs := codex.ReadError(call.Output); isCodexs && call.Outcome == session.Failed {
			call.Outcome = outcome
		}
	}
	if p.Get("status").Text() == "declined" {
		call.Outcome, call.Output = session.Denied, ""
	}
	r.recorded(call)
}
