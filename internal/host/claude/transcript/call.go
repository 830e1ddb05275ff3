package transcript

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// A pending call waits for its result.
type pending struct {
	session.RawCall
	entry int // its index in reader.entries
	turn  int
	acts  []session.Act
}

type result struct {
	at               time.Time
	record           string // its uuid
	isError          bool
	output, response rawjson.Value
	deniedBy         session.Stopper
}

func resultOf(rec *record, b block, at time.Time) result {
	res := result{at: at, record: rec.uuid, isError: b.isError, output: b.content, response: rec.response}
	if b.isError {
		res.deniedBy = claude.RecordedStopper(rec.decision, rec.denialKind)
	}
	return res
}

func (r *reader) call(rec *record, b block, said string, response *response) {
	if b.name == "" || len(r.calls[b.id]) > 0 && session.IsUniqueID(b.id) {
		return
	}
	if earlier := r.calls[b.id]; len(earlier) > 0 && earlier[0].turn != r.turn {
		r.leaveUnanswered(earlier) // or they would get this call's result
		delete(r.calls, b.id)
		delete(r.rewrites, b.id)
	}
	call := pending{
		RawCall: session.RawCall{
			Dialect: claude.Dialect{}, Time: r.now, Tool: strings.Clone(b.name), ID: strings.Clone(b.id), Input: clone(b.input), Said: said,
			Dir: strings.Clone(session.Below(r.start, rec.cwd)), Cwd: strings.Clone(rec.cwd),
		},
		entry: len(r.entries), turn: r.turn,
	}
	if rec.sidechain {
		call.Agent, call.AgentID = cmp.Or(r.agent, anyAgent), strings.Clone(rec.agentID)
		if !rec.relayed {
			r.filed[callKey(call.AgentID, call.ID)] = true
		}
	}
	r.noteCall(&call.RawCall)
	response.calls = append(response.calls, call.entry)
	r.entries = append(r.entries, &entry{ended: r.now, unanswered: true})
	r.calls[call.ID] = append(r.calls[call.ID], call)
	if res, ok := r.early[b.id]; ok {
		delete(r.early, b.id)
		r.end(b.id, res)
	}
}

// end makes the step for a call, now that its result is known.
func (r *reader) end(id string, res result) {
	waiting := r.calls[id]
	if len(waiting) == 0 {
		res.record, res.output, res.response = strings.Clone(res.record), clone(res.output), clone(res.response)
		r.early[strings.Clone(id)] = res
		return
	}
	call := waiting[0]
	delete(r.calls, id)
	if len(waiting) > 1 {
		r.calls[call.ID] = waiting[1:]
	}
	if res.isError {
		readError(&call, res)
	}
	r.takeRewrite(&call, !res.isError || call.Outcome.Ran())
	call.Took = claude.RunTime(call.Tool, call.Input, res.at.Sub(call.Time))
	if !claude.IsShell(call.Tool) {
		call.Size = len(res.output) // as JSON, since a skim never decodes it
	} else if call.Outcome != session.Guarded {
		call.acts = append(r.takeHeld(), call.acts...) // a subagent's reply is no step
	}
	if res.isError {
		*r.entries[call.entry] = r.entryOf(call, res.at)
		return
	}
	success := claude.Result{Tool: call.Tool, Input: call.Input, Response: res.response}
	if !r.Skim || claude.IsShell(call.Tool) || !res.response.IsObject() && strings.HasSuffix(call.Tool, "Output") {
		success.Text = resultText(res.output)
	}
	if id := success.Task(); id != "" {
		// Its entry stays empty, and it gets another when it ends.
		r.tasks = append(r.tasks, task{id: strings.Clone(id), call: call})
		return
	}
	call.Outcome, call.Output = session.Succeeded, success.Output(r.transcript)
	*r.entries[call.entry] = r.entryOf(call, res.at)
	for i, text := range success.Typed() {
		r.addTyped(cmp.Or(res.record, call.ID)+"-"+strconv.Itoa(i), text)
	}
	if end, ok := success.TaskEnd(); ok {
		r.endTask(end)
	}
}

// readError sets how a call ended. Where its record and its wording disagree
// on who stopped it, it was not the person.
func readError(call *pending, res result) {
	text := strings.Clone(resultText(res.output))
	call.Outcome, call.StoppedBy, call.Output = claude.ReadError(text, session.Failed)
	if call.Outcome == session.Guarded {
		call.acts = stops(text)
	}
	if res.deniedBy == "" || !call.Outcome.IsFailure() && call.Outcome != session.Denied {
		return
	}
	call.Outcome = session.Denied
	vague := res.deniedBy == session.ByPerson || res.deniedBy == session.ByRule && call.StoppedBy != session.ByPerson
	if !vague || call.StoppedBy == "" {
		call.StoppedBy = res.deniedBy
	}
}

func (s *shared) entryOf(call pending, ended time.Time) entry {
	step := capture.Call(call.RawCall, s.Depth)
	step.Out = strings.Clone(step.Out)
	if step.Outcome == session.Guarded && len(call.acts) > 0 {
		step.Lesson = call.acts[0].Lesson
	}
	step.Note(call.acts...)
	return entry{step: step, ended: ended}
}

func (r *reader) leaveUnanswered(calls []pending) {
	for _, call := range calls {
		if r.fileCalls[call.ID] {
			call.Input = "{}" // its result was passed over, so only what the agent said can be found
		}
		r.entries[call.entry].step = capture.Call(call.RawCall, r.Depth)
	}
}

func clone(v rawjson.Value) rawjson.Value { return rawjson.Value(strings.Clone(string(v))) }
