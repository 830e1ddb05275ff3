package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/codex"
	"retro/internal/host/opencode"
	"retro/internal/rawjson"
	"retro/internal/session"
)

var (
	dialects = session.Dialects{claude.Dialect{}, opencode.Dialect{}, codex.Dialect{}}
	inCodex  = new(codex.NewHooks(func(string) string { return "" }, nil))
	start    = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
)

// A decoder is the part of host.Hooks that reads.
type decoder interface {
	session.Dialect
	Decode(payload string) ([]host.Event, error)
}

// A recording is a folder in testdata/recordings.
type recording struct {
	dir, payloads string
	decoder       decoder
}

var (
	openCodeWork  = recording{"opencode", "events.jsonl", openCodeRelay{}}
	codexWork     = recording{"codex/direct", "hooks.jsonl", inCodex}
	codexScripted = recording{"codex/code-mode", "hooks.jsonl", inCodex}
)

func (r recording) path(name string) string {
	return filepath.Join("..", "..", "testdata", "recordings", r.dir, name)
}

// replay sends each payload. One that names a rollout finds it as it stood then.
func (r recording) replay(t *testing.T, send func(payload string)) {
	t.Helper()
	rollout := filepath.Join(t.TempDir(), "rollout.jsonl")
	for payload := range strings.Lines(readFile(t, r.path(r.payloads))) {
		if recorded := rawjson.Value(payload).Get("transcript_path"); recorded != "" {
			writeFile(t, rollout, rolloutAt(readFile(t, r.path("rollout.jsonl")), rawjson.Value(payload)))
			payload = strings.Replace(payload, string(recorded), quote(rollout), 1)
		}
		send(payload)
	}
}

// rolloutAt cuts a rollout after the record that Codex writes as it runs a hook.
// For a hook that looks for no record, it leaves only the first.
func rolloutAt(whole string, payload rawjson.Value) string {
	var mark string
	switch payload.Get("hook_event_name").Text() {
	case "PostToolUse":
		mark = `"id":` + string(payload.Get("tool_use_id"))
	case "PreToolUse": // as it starts the next call, which a script's own record does not name
		if strings.Contains(payload.Get("tool_input").Get("command").Text(), "-    return sum(items)") {
			mark = `-    return sum(items)`
		}
	case "Interrupt":
		mark = `"type":"turn_aborted"`
	case "Stop":
		mark = `"type":"AgentMessage"`
	}
	at := strings.Index(whole, mark)
	return whole[:at+strings.Index(whole[at:], "\n")+1]
}

// steps decodes a recording, and makes a step of each message and each call's end.
func (r recording) steps(t *testing.T) (steps []session.Step) {
	t.Helper()
	ended := map[string]bool{}
	var started []session.RawCall
	var open []host.OpenCall
	r.replay(t, func(payload string) {
		for _, e := range decode(t, r.decoder, payload) {
			if closer, ok := r.decoder.(host.Closer); ok {
				open = slices.DeleteFunc(open, func(call host.OpenCall) bool { return ended[call.ID] || call.ID == e.Call.ID })
				for _, call := range closer.Close(e, open) {
					ended[call.ID], steps = true, append(steps, stepOf(host.Event{Call: call}))
				}
				if e.Kind == host.CallStarting {
					open = append(open, host.OpenCall{Step: stepOf(e), Turn: e.Turn})
				}
			}
			switch {
			case e.Message.Kind != "":
				e.Message.Time = start
				steps = append(steps, capture.Text(e.Message))
			case e.Kind == host.CallStarting:
				started = append(started, e.Call)
			case e.Kind == host.CallEnded, e.Kind == host.CallClosed && !ended[e.Call.ID]:
				ended[e.Call.ID] = true
				if e.Call.Input == "" {
					i := slices.IndexFunc(started, func(call session.RawCall) bool { return call.Tool == e.Call.Tool && !ended[call.ID] })
					e.Call.Input = started[i].Input
				}
				steps = append(steps, stepOf(e))
			}
		}
	})
	return steps
}

func decode(t *testing.T, d decoder, payload string) []host.Event {
	t.Helper()
	events, err := d.Decode(payload)
	if err != nil {
		t.Fatalf("decoding %s: %v", payload, err)
	}
	return events
}

func stepOf(e host.Event) session.Step {
	e.Call.Time = start
	return capture.Call(e.Call, capture.Depth{MaxOutput: 2000})
}

// describe is a step in neutral words, on one line.
func describe(s session.Step) string {
	if s.Kind != session.Call {
		return string(s.Kind) + ": " + s.Text
	}
	text := string(s.Op) + " " + s.Subject + ": " + string(s.Outcome)
	if s.StoppedBy != "" {
		text += " by " + string(s.StoppedBy)
	}
	return text
}

func quote(text string) string { return string(rawjson.AppendString(nil, text)) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
