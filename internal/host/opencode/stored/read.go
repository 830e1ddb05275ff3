package stored

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// Read implements [host.Archive].
func (Archive) Read(stored host.Stored, depth host.Depth) (t host.Transcript) {
	var entries []entry
	// The session's own steps come last, so that a subagent's precede a call that ended with them.
	for _, transcript := range slices.Backward(stored.Files) {
		r := reader{depth: depth.Depth, start: stored.Dir, tasks: map[string]session.RawCall{}}
		if err := r.read(transcript, depth.Tail); err != nil {
			t.Skipped = append(t.Skipped, host.SkipFile(transcript, err))
		}
		if r.damaged > 0 {
			t.Skipped = append(t.Skipped, host.Skip{File: transcript, Count: r.damaged, Reason: strconv.Itoa(r.damaged) + " of its messages are damaged"})
		}
		entries, t.Version = append(entries, r.entries...), cmp.Or(r.version, t.Version)
	}
	// A hook logs a call when it ends.
	slices.SortStableFunc(entries, func(a, b entry) int { return a.ended.Compare(b.ended) })
	for _, e := range entries {
		t.Steps = append(t.Steps, e.step)
		t.Running++
		if !e.unanswered {
			t.Running = 0
		}
	}
	return t
}

// An entry is a step, with the time by which it is ordered.
type entry struct {
	step       session.Step
	ended      time.Time
	unanswered bool
}

// A reader reads one session, without its subagents.
type reader struct {
	header
	depth   capture.Depth
	start   string                     // the folder of the person's session
	tasks   map[string]session.RawCall // the calls in the background, by their shell's id
	entries []entry
	damaged int
}

func (r *reader) read(transcript string, tail int64) error {
	file, id, ok := opencode.SplitTranscript(transcript)
	if !ok {
		return errors.New("it is not one of OpenCode's sessions")
	}
	s, err := open(file)
	if err != nil {
		return err
	}
	defer s.Close()
	headers, err := s.headers(id, false)
	if len(headers) == 0 {
		return cmp.Or(err, errors.New("the session is gone"))
	}
	r.header = headers[0]
	messages, err := s.messages(id, tail)
	for i, m := range messages {
		var next rawjson.Value
		if i+1 < len(messages) {
			next = messages[i+1].data
		}
		r.take(m, next)
	}
	for _, task := range slices.Sorted(maps.Keys(r.tasks)) {
		call := r.tasks[task]
		call.Output = capture.Detached(call).Out
		r.addCall(call, call.Time)
	}
	return err
}

func (r *reader) take(m message, next rawjson.Value) {
	var keys []string
	if _, err := rawjson.Fields(string(m.data), func(key string, _ rawjson.Value) { keys = append(keys, key) }); err != nil {
		r.damaged++
		return
	}
	at := stamp(m.data, "created")
	switch cmp.Or(m.kind, m.data.Get("role").Text()) {
	case "user":
		text := m.data.Get("text").Text()
		for _, part := range m.parts {
			switch kind := part.Get("type").Text(); {
			case kind == "compaction" && part.Get("auto").IsTrue():
				r.addText(m, at, session.RawText{Kind: session.Compact, Text: "auto"})
			case kind == "compaction":
				r.addText(m, at, session.RawText{Kind: session.Compact, Text: "manual"})
			case kind == "text" && !part.Get("synthetic").IsTrue():
				text = cmp.Or(text, part.Get("text").Text())
			}
		}
		if r.addText(m, at, opencode.Message(text)) && !opencode.IsAttended(keys) {
			r.entries[len(r.entries)-1].step.MarkUnattended()
		}
	case "assistant":
		r.takeAnswer(m, next)
	case "compaction":
		r.addText(m, at, session.RawText{Kind: session.Compact, Text: m.data.Get("reason").Text()})
	case "synthetic":
		task, outcome, output := opencode.TaskEnd(m.data)
		if call, ok := r.tasks[task]; ok {
			call.Outcome, call.Output = outcome, capture.LateOutput(capture.Detached(call), output)
			r.addCall(call, at)
			delete(r.tasks, task)
		}
	}
}

func (r *reader) takeAnswer(m message, next rawjson.Value) {
	parts := slices.AppendSeq(m.parts, m.data.Get("content").Items())
	calls := 0
	for _, part := range parts {
		if part.Get("type").Text() == "tool" {
			calls++
		}
	}
	r.agent = cmp.Or(r.agent, m.data.Get("agent").Text())
	var said string
	for _, part := range parts {
		switch part.Get("type").Text() {
		case "text":
			said = part.Get("text").Text()
		case "tool":
			// The context grows by what the model wrote, and the results that it then read.
			r.takeCall(part, stamp(m.data, "created"), said, max(contextSize(next)-contextSize(m.data), 0)/calls)
			said = ""
		}
	}
	if ended := stamp(m.data, "completed"); calls == 0 && said != "" && !ended.IsZero() && m.data.Get("error") == "" && !m.data.Get("summary").IsTrue() {
		r.addText(m, ended, session.RawText{Kind: session.Reply, Text: said})
	}
}

// takeCall reads a call of either version. Version 2's names come first.
func (r *reader) takeCall(part rawjson.Value, written time.Time, said string, tokens int) {
	state := part.Get("state")
	call := session.RawCall{
		Dialect: opencode.Dialect{}, Time: cmp.Or(stamp(part, "ran"), stamp(state, "start"), written),
		Tool: cmp.Or(part.Get("name"), part.Get("tool")).Text(), ID: cmp.Or(part.Get("callID"), part.Get("id")).Text(),
		Input: state.Get("input"), Said: said, Usage: session.Usage{Tokens: tokens},
	}
	if call.Tool == opencode.ScriptTool {
		return
	}
	call.Cwd = opencode.WorkDir(r.dir, call.Input)
	call.Dir = session.Below(r.start, call.Cwd)
	if r.parent != "" {
		call.Agent, call.AgentID = cmp.Or(r.agent, opencode.AnyAgent), r.id
	}
	result := opencode.Result{
		Status: state.Get("status").Text(), Content: cmp.Or(state.Get("content"), state.Get("output")),
		Metadata: state.Get("metadata"), Error: state.Get("error"),
	}
	if task := result.Task(); task != "" {
		r.tasks[task] = call
		return
	}
	ended := cmp.Or(stamp(part, "completed"), stamp(state, "end"), call.Time)
	call.Outcome, call.Output = result.Outcome(call.Tool)
	call.Took = ended.Sub(call.Time)
	r.addCall(call, ended)
}

func (r *reader) addCall(call session.RawCall, ended time.Time) {
	r.entries = append(r.entries, entry{step: capture.Call(call, r.depth), ended: ended, unanswered: call.Outcome == session.Unknown})
}

// addText reports whether the text is a step. A subagent's task and report are not.
func (r *reader) addText(m message, at time.Time, text session.RawText) bool {
	if text.Kind == "" || r.parent != "" {
		return false
	}
	text.Time, text.ID = at, m.id
	r.entries = append(r.entries, entry{step: capture.Text(text), ended: at})
	return true
}

// contextSize is the tokens that the model read to write a message.
func contextSize(message rawjson.Value) int {
	tokens := message.Get("tokens")
	return tokens.Get("input").Int() + tokens.Get("cache").Get("read").Int() + tokens.Get("cache").Get("write").Int()
}

// stamp returns one of a record's times, or the zero time.
func stamp(record rawjson.Value, name string) time.Time {
	milliseconds, _ := strconv.ParseInt(string(record.Get("time").Get(name)), 10, 64)
	return timeOf(milliseconds)
}
