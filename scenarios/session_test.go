package scenarios

import (
	"fmt"

	"github.com/tidwall/gjson"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// session returns the session that the script is in.
func (w *world) session() *sim.Session {
	if w.current == nil {
		w.ts.Fatalf("this needs a session: use session or switch first")
	}
	return w.current
}

func (w *world) startSession(args []string) {
	s := w.host.Start(args[0])
	w.sessions[s.ID] = s
	w.current, w.transcripts, w.told = s, nil, s.Opening.Context
}

func (w *world) switchSession(args []string) {
	s, running := w.sessions[args[0]]
	w.expect(running, "no session %q is running", args[0])
	w.current, w.transcripts, w.told = s, nil, ""
}

func (w *world) inNewSessions(args []string) {
	for range w.number(args[0]) {
		w.unnamed++
		w.startSession([]string{fmt.Sprint("session-", w.unnamed)})
		w.run(args[1], args[2:])
	}
}

func (w *world) startTranscripts(ids []string) {
	w.current, w.transcripts, w.told = nil, nil, ""
	for _, id := range ids {
		w.transcripts = append(w.transcripts, w.host.Transcript(id))
	}
}

// transcribe adds to each of the transcripts that are being written.
func (w *world) transcribe(add func(*sim.Transcript)) {
	for _, t := range w.transcripts {
		add(t)
		w.ts.Check(t.Save())
		w.ts.Setenv("TRANSCRIPT", t.Path())
		if id := gjson.Get(t.Lines[len(t.Lines)-1], "message.content.0.tool_use_id"); id.Exists() {
			w.ts.Setenv("CALL_ID", id.Str)
		}
	}
}

func (w *world) prompt(args []string) {
	if w.transcripts != nil {
		w.transcribe(func(t *sim.Transcript) { t.Prompt(args[0]) })
		return
	}
	w.told = w.session().Prompt(args[0])
}

func (w *world) reply(args []string) {
	if w.transcripts != nil {
		w.transcribe(func(t *sim.Transcript) { t.Say(args[0]) })
		return
	}
	w.told = w.session().Stop(args[0]).Context
}

func (w *world) shell(args []string) {
	command, outcome, rest := args[0], args[1], args[2:]
	switch {
	case outcome == "prints" && len(rest) == 1:
		w.runShell(command, rest[0], (*sim.Call).Succeed)
	case outcome == "fails" && len(rest) == 1:
		w.runShell(command, "Exit code 1\n"+rest[0], (*sim.Call).Fail)
	case outcome == "fails" && len(rest) == 2:
		w.runShell(command, fmt.Sprintf("Exit code %d\n%s", w.number(rest[0]), rest[1]), (*sim.Call).Fail)
	case outcome == "denied" && len(rest) == 0:
		call := w.session().Shell(command)
		w.expect(call.Verdict.Decision == "deny", "the hook let the call run")
		w.told = call.Verdict.Reason + call.Refuse(call.Verdict.Reason)
	default:
		w.ts.Fatalf("usage: shell COMMAND prints OUTPUT | fails [STATUS] OUTPUT | denied")
	}
}

// runShell plays a call that the hook must let run, and ends it with finish.
func (w *world) runShell(command, output string, finish func(*sim.Call, string) string) {
	if w.transcripts != nil {
		w.transcribe(func(t *sim.Transcript) { t.Shell(command, output) })
		return
	}
	call := w.session().Shell(command)
	w.expect(call.Verdict.Decision != "deny", "the hook denied the call: %s", call.Verdict.Reason)
	w.told = call.Verdict.Context + finish(call, output)
}

func (w *world) edit(args []string) {
	w.session().Edit(args[0], "before", "after")
	w.told = ""
}

func (w *world) compact([]string) {
	w.session().Compact()
	w.told = w.session().Opening.Context
}

func (w *world) end([]string) {
	w.session().End()
	delete(w.sessions, w.current.ID)
	w.current, w.told = nil, ""
}

func (w *world) stumble(ids []string) { simtest.Stumble(w.host, ids...) }

func (w *world) learn(guard []string) {
	w.stumble([]string{"first", "second"})
	w.startSession([]string{"retro"})
	w.prompt([]string{"/retro"})
	w.tool([]string{"record_lessons", simtest.Report("second", "make-check", `,"signatures":["`+simtest.NoTargetSignature+`"]`)})
	decision := `"id":"make-check","decision":"accept"`
	if len(guard) > 0 {
		decision += fmt.Sprintf(`,"guard":%q`, guard[0])
	}
	w.tool([]string{"decide_lessons", `{"decisions":[{` + decision + `}]}`})
}
