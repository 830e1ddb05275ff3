package transcript

import (
	"cmp"
	"hash/maphash"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/clip"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// A reader makes steps of one file's records.
type reader struct {
	capture.Depth
	agent   string // the subagent's type, in a subagent's file
	version string
	entries []entry
	now     time.Time // of the latest record that has a time

	seed  maphash.Seed
	seen  map[uint64]bool    // hashes of the records read so far
	calls map[string]pending // calls that wait for their results, by id
	early map[string]result  // results that came before their calls, by id
	// words is what the main agent and a subagent last wrote. It is a call's
	// `said` if a call follows, and else the turn's reply.
	words, subagentWords session.RawText
}

// A pending call waits for its result.
type pending struct {
	session.RawCall
	entry int // its index in reader.entries
}

type result struct {
	at      time.Time
	isError bool
	output  rawjson.Value
	denied  bool
}

func newReader(depth capture.Depth) *reader {
	return &reader{
		Depth: depth,
		seed:  maphash.MakeSeed(),
		seen:  map[uint64]bool{},
		calls: map[string]pending{},
		early: map[string]result{},
	}
}

// take adds what one record says. It always asks for more.
func (r *reader) take(rec *record) (more bool) {
	if at := session.ParseTime(rec.time); !at.IsZero() {
		r.now = at
	}
	if rec.version != "" && rec.version != r.version {
		r.version = strings.Clone(rec.version)
	}
	if r.agent != "" {
		rec.sidechain = true
	}
	switch {
	case rec.kind == "progress" || r.isRepeat(rec):
	case rec.kind == "assistant" && !rec.fromHost:
		r.assistant(rec)
	case rec.kind == "user":
		r.user(rec)
	case rec.sidechain:
	case rec.kind == "attachment" && rec.attachment.Get("type").Text() == "queued_command":
		if rec.attachment.Get("commandMode").Text() == "prompt" {
			r.prompt(rec, textOf(rec.attachment.Get("prompt")))
		}
	case rec.subtype == "compact_boundary":
		r.addText(r.text(rec, session.Compact, rec.compaction.Get("trigger").Text()))
	case rec.subtype == "stop_hook_summary", rec.subtype == "turn_duration":
		r.endTurn()
	}
	return true
}

// isRepeat reports whether the file has had this record before, as it does after some resumes.
func (r *reader) isRepeat(rec *record) bool {
	if rec.uuid == "" {
		return false
	}
	type identity struct {
		uuid, kind string
		size       int
	}
	key := maphash.Comparable(r.seed, identity{uuid: rec.uuid, kind: rec.kind, size: len(rec.message)})
	repeat := r.seen[key]
	r.seen[key] = true
	return repeat
}

func (r *reader) assistant(rec *record) {
	words := &r.words
	if rec.sidechain {
		words = &r.subagentWords
	}
	content, model := readMessage(rec.message)
	if model == "<synthetic>" { // the host's "No response requested."
		return
	}
	for b := range blocks(content) {
		switch b.kind {
		case "text":
			if r.Skim && b.text.IsString() {
				b.text = `"…"`
			}
			if text := b.text.Text(); strings.TrimSpace(text) != "" {
				*words = r.text(rec, session.Reply, text)
			}
		case "tool_use":
			r.call(rec, b, words.Text)
			*words = session.RawText{}
		}
	}
}

func (r *reader) call(rec *record, b block, said string) {
	if _, repeated := r.calls[b.id]; repeated || b.name == "" {
		return
	}
	call := pending{
		RawCall: session.RawCall{
			Dialect: claude.Dialect{}, Time: r.now, Tool: strings.Clone(b.name), ID: strings.Clone(b.id), Input: clone(b.input), Said: said,
		},
		entry: len(r.entries),
	}
	if rec.sidechain {
		call.Agent, call.AgentID = cmp.Or(r.agent, anyAgent), strings.Clone(rec.agentID)
	}
	r.entries = append(r.entries, entry{ended: r.now, unanswered: true})
	r.calls[call.ID] = call
	if res, ok := r.early[b.id]; ok {
		delete(r.early, b.id)
		r.end(b.id, res)
	}
}

// end makes the step for a call, now that its result is known.
func (r *reader) end(id string, res result) {
	call, ok := r.calls[id]
	if !ok {
		res.output = clone(res.output)
		r.early[strings.Clone(id)] = res
		return
	}
	delete(r.calls, id)
	call.Outcome = session.Succeeded
	switch {
	case res.isError:
		call.Outcome, call.Output = claude.ReadError(strings.Clone(resultText(res.output)), session.Failed)
		if res.denied && call.Outcome.IsFailure() {
			call.Outcome = session.Denied
		}
	case !r.Skim || claude.IsShell(call.Tool):
		call.Output = resultText(res.output)
	}
	step := capture.Call(call.RawCall, r.Depth)
	step.Out = strings.Clone(step.Out)
	r.entries[call.entry] = entry{step: step, ended: res.at}
}

func clone(v rawjson.Value) rawjson.Value { return rawjson.Value(strings.Clone(string(v))) }

func (r *reader) user(rec *record) {
	content, _ := readMessage(rec.message)
	var typed []string
	for b := range blocks(content) {
		switch b.kind {
		case "text":
			typed = append(typed, b.text.Text())
		case "tool_result":
			r.end(b.id, result{at: r.now, isError: b.isError, output: b.content, denied: rec.denied})
		}
	}
	switch text := strings.Join(typed, "\n"); {
	case rec.sidechain || rec.fromHost || text == "":
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.interrupt()
	default:
		r.endTurn()
		r.prompt(rec, text)
	}
}

// interrupt ends the turn when the person presses Escape. The transcript shows
// the calls that this stopped as denied with no message, so it corrects them.
func (r *reader) interrupt() {
	r.words = session.RawText{}
	for i := len(r.entries) - 1; i >= 0; i-- {
		step := &r.entries[i].step
		if step.Outcome != session.Denied || step.Out != "" {
			break
		}
		step.Outcome = session.Interrupted
	}
}

func (r *reader) prompt(rec *record, message string) {
	if kind, text := claude.ReadPrompt(message); kind != "" {
		if r.Skim && rec.uuid != "" {
			// The start is enough to recognise /retro, and the record's id keeps prompts apart.
			text = clip.Middle(text, 100)
		}
		r.addText(r.text(rec, kind, text))
	}
}

func (r *reader) endTurn() {
	if r.words.Text != "" {
		r.addText(r.words)
	}
	r.words = session.RawText{}
}

func (r *reader) text(rec *record, kind session.Kind, text string) session.RawText {
	return session.RawText{Time: r.now, Kind: kind, Text: strings.Clone(text), ID: strings.Clone(rec.uuid)}
}

func (r *reader) addText(text session.RawText) {
	r.entries = append(r.entries, entry{step: capture.Text(text), ended: text.Time})
}

// finish returns the file's entries, with times that never go backwards, so
// that merging them with another file's keeps their order.
func (r *reader) finish() []entry {
	r.endTurn()
	for _, call := range r.calls {
		r.entries[call.entry].step = capture.Call(call.RawCall, r.Depth)
	}
	for i := 1; i < len(r.entries); i++ {
		if previous := r.entries[i-1].ended; r.entries[i].ended.Before(previous) {
			r.entries[i].ended = previous
		}
	}
	return r.entries
}
