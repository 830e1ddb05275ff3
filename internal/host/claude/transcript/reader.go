package transcript

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/clip"
	"retro/internal/host/claude"
	"retro/internal/session"
)

// shared is what the readers of one session's files have in common.
type shared struct {
	capture.Depth
	transcript string
	seed       maphash.Seed
	// filed is the calls that subagents' own files hold, by [callKey].
	filed     map[string]bool
	tasks     []task            // calls that are still in the background
	enqueued  map[string]notice // by task: ends that the agent may never have been shown
	fileCalls map[string]bool   // see [shared.noteCall]
}

func newShared(depth capture.Depth, transcript string) *shared {
	return &shared{Depth: depth, transcript: transcript, seed: maphash.MakeSeed(), filed: map[string]bool{}, enqueued: map[string]notice{}, fileCalls: map[string]bool{}}
}

// A reader makes steps of one file's records.
type reader struct {
	*shared
	agent     string // the subagent's type, if the records are a subagent's
	version   string
	entries   []*entry
	responses responses
	start     string // the folder of the first record
	turn      int
	now       time.Time // of the latest record that has a time

	seen     map[uint64]bool      // hashes of the records read so far
	calls    map[string][]pending // calls that wait for their results, by id, oldest first
	early    map[string]result    // results that came before their calls, by id
	rewrites map[string]rewrite   // of the calls that wait, by id
	held     []session.Act        // by rules that continued the turn
	// words is what the main agent and a subagent last wrote. It is a call's
	// `said` if a call follows, and else the turn's reply.
	words, subagentWords session.RawText
	relayed              []relay // the subagents that progress records tell of
}

func newReader(all *shared, agent string) *reader {
	return &reader{
		shared: all, agent: agent, seen: map[uint64]bool{},
		calls: map[string][]pending{}, early: map[string]result{}, rewrites: map[string]rewrite{},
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
	if r.start == "" {
		r.start = strings.Clone(rec.cwd)
	}
	if r.agent != "" {
		rec.sidechain = true
	}
	switch {
	case r.isRepeat(rec):
	case rec.kind == "progress":
		r.progress(rec)
	case rec.kind == "assistant" && !rec.fromHost:
		r.assistant(rec)
	case rec.kind == "user":
		r.user(rec)
	case rec.kind == "queue-operation":
		r.enqueue(rec.queued.Text())
	case rec.kind == "attachment":
		r.attachment(rec)
	case rec.sidechain:
	case rec.subtype == "compact_boundary":
		r.addText(r.text(rec, session.Compact, rec.compaction.Get("trigger").Text()))
	case rec.subtype == "stop_hook_summary", rec.subtype == "turn_duration":
		r.endTurn()
	}
	return true
}

// isRepeat reports whether the file has had this record before, as it does after some resumes.
func (r *reader) isRepeat(rec *record) bool {
	if rec.uuid == "" || rec.kind == "progress" {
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
	m := readMessage(rec.message)
	if m.model == "<synthetic>" { // the host's "No response requested."
		return
	}
	if r.Wanted != nil {
		m.usage = "" // a search counts no tokens
	}
	response := r.responses.see(rec.agentID, m.id, m.usage)
	for b := range blocks(m.content) {
		switch b.kind {
		case "text":
			if r.Skim && b.text.IsString() {
				b.text = `"…"`
			}
			if text := b.text.Text(); strings.TrimSpace(text) != "" {
				*words = r.text(rec, session.Reply, text)
			}
		case "tool_use":
			r.call(rec, b, words.Text, response)
			*words = session.RawText{}
		}
	}
}

func (r *reader) user(rec *record) {
	content := readMessage(rec.message).content
	var texts []string
	hasResult := false
	for b := range blocks(content) {
		switch b.kind {
		case "text":
			texts = append(texts, b.text.Text())
		case "tool_result":
			hasResult = true
			r.end(b.id, resultOf(rec, b, r.now))
		}
	}
	switch text := strings.Join(texts, "\n"); {
	case text == "":
	case strings.HasPrefix(text, "[Request interrupted by user"):
		r.interrupt()
	case hasResult:
		if !rec.fromHost && (!rec.sidechain || rec.decision != "") {
			r.addTyped(rec.uuid, claude.TypedWithYes(text, rec.decision))
		}
	default:
		// A note that the host slips into a turn has no source, unlike a message that starts one.
		if !rec.sidechain && (!rec.fromHost || rec.promptSource != "") {
			r.endTurn()
			r.turn++
		}
		r.message(rec, claude.Message{Text: text, Origin: rec.origin, Source: rec.promptSource, Meta: rec.fromHost})
	}
}

func (r *reader) attachment(rec *record) {
	switch rec.attachment.Get("type").Text() {
	case "queued_command":
		r.queued(rec)
	case "hook_success":
		r.hookReplied(rec.attachment)
	}
}

// queued reads a message that arrived while the agent worked.
func (r *reader) queued(rec *record) {
	a := rec.attachment
	r.message(rec, claude.Message{
		Text: textOf(a.Get("prompt")), Origin: a.Get("origin").Get("kind").Text(),
		Meta: a.Get("isMeta").IsTrue() || a.Get("commandMode").Text() != "prompt",
	})
}

// interrupt ends the turn when the person presses Escape. The transcript shows
// the calls that this stopped as denied with no message, so it corrects them.
func (r *reader) interrupt() {
	r.words = session.RawText{}
	for i := len(r.entries) - 1; i >= 0; i-- {
		step := &r.entries[i].step
		if step.Outcome != session.Denied || step.Out != "" || !step.RefusedByPerson() {
			break
		}
		step.Outcome = session.Interrupted
	}
}

func (r *reader) message(rec *record, m claude.Message) {
	for _, end := range claude.Notified(m.Text) {
		r.endTask(end)
	}
	if rec.sidechain {
		return
	}
	kind, text := m.Read()
	if kind == "" {
		return
	}
	if r.Skim && rec.uuid != "" && kind != session.Prompt && !strings.HasPrefix(text, "!") {
		// The start is enough to recognise /retro, and the record's id keeps messages apart.
		// Only the whole of a command shows whether it holds a secret.
		text = clip.Middle(text, 100)
	}
	r.addText(r.text(rec, kind, text))
	if rec.unattended() {
		r.entries[len(r.entries)-1].step.MarkUnattended()
	}
}

// addTyped adds what the person wrote in answer to a call, if anything.
func (r *reader) addTyped(id, text string) {
	if text != "" {
		r.addText(session.RawText{Time: r.now, Kind: session.Prompt, Text: strings.Clone(text), ID: strings.Clone(id)})
	}
}

func (r *reader) endTurn() {
	if r.words.Text != "" {
		r.addText(r.words)
		r.entries[len(r.entries)-1].step.Note(r.takeHeld()...)
	}
	r.words = session.RawText{}
}

func (r *reader) text(rec *record, kind session.Kind, text string) session.RawText {
	return session.RawText{Time: r.now, Kind: kind, Text: strings.Clone(text), ID: strings.Clone(rec.uuid)}
}

func (r *reader) addText(text session.RawText) {
	if r.Wanted != nil && text.ID != "" && text.Kind != session.Context && !r.Wanted(text.Text) {
		text.Text = "…" // its id tells it from other messages
	}
	r.entries = append(r.entries, &entry{step: capture.Text(text), ended: text.Time})
}

// finish returns the file's entries, with times that never go backwards, so
// that merging them with another file's keeps their order.
func (r *reader) finish() []*entry {
	r.endTurn()
	for _, calls := range r.calls {
		r.leaveUnanswered(calls)
	}
	r.responses.share(r.entries)
	r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool { return e.step.Kind == "" })
	for i := 1; i < len(r.entries); i++ {
		if previous := r.entries[i-1].ended; r.entries[i].ended.Before(previous) {
			r.entries[i].ended = previous
		}
	}
	for _, sub := range r.relayed {
		r.entries = append(r.entries, sub.finish()...)
	}
	return r.entries
}
