package codex_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/codex"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	commandEnded = `{"hook_event_name":"PostToolUse","cwd":"/shop/sub","tool_name":"Bash","tool_use_id":"c1",
		"tool_input":{"command":"make"},"tool_response":"last"}`

	meta   = `{"type":"session_meta","payload":{"cwd":"/shop","source":"cli"}}` + "\n"
	failed = `{"payload":{"type":"item_completed","item":{"id":"c1","aggregated_output":"first last","exit_code":2}}}` + "\n"
	missed = `{"payload":{"call_id":"p1","name":"apply_patch","input":"*** Update File: a"}}
{"payload":{"call_id":"p1","output":"apply_patch verification failed: no","internal_chat_message_metadata_passthrough":{"turn_id":"t1"}}}
`
)

func writeRollout(t *testing.T, path, records string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(records), 0o600); err != nil {
		t.Error(err)
	}
}

// decodeAt decodes the payload, with path as its rollout whatever it names itself.
func decodeAt(payload, path string) ([]host.Event, error) {
	var o rawjson.Object
	rawjson.Value(payload).Each(func(key string, v rawjson.Value) {
		if key != "transcript_path" {
			o.Raw(key, v)
		}
	})
	return codex.Decoder{}.Decode(string(o.Text("transcript_path", path).Value()))
}

func decode(t *testing.T, payload, records string) []host.Event {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	if records != "" {
		writeRollout(t, path, records)
	}
	events, err := decodeAt(payload, path)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func TestAction(t *testing.T) {
	ls := session.Action{Op: session.Shell, Command: "ls", Subject: "ls"}
	remove := session.Action{Op: session.Edit, Paths: []string{"a"}, Subject: "a"}
	for _, c := range []struct {
		tool  string
		input rawjson.Value
		want  session.Action
	}{
		{"Bash", `{"command":"ls"}`, ls},
		{"exec_command", `{"cmd":"ls"}`, ls},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Delete File: a"}`, remove},
		{"Bash", `{"command":"cd x && apply_patch <<EOF\n*** Begin Patch\n*** Delete File: a\nEOF"}`, remove},
		{"Bash", `{"command":"apply_patch -h"}`, session.Action{Op: session.Shell, Command: "apply_patch -h", Subject: "apply_patch -h"}},
		{"write_stdin", `{}`, session.Action{Op: session.Background}},
		{"collaborationspawn_agent", `{"agent_type":"retro-analyst"}`, session.Action{Op: session.Delegate, Name: session.Analyst}},
		{"mcp__retro__get_status", `{}`, session.Action{Op: session.Retro, Name: "get_status"}},
		{"mcp__retrofit__search", `{"query":"q"}`, session.Action{Op: session.External, Subject: "q"}},
	} {
		if diff := cmp.Diff(c.want, codex.Dialect{}.Action(c.tool, c.input)); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", c.tool, c.input, diff)
		}
	}
}

func TestOutcomeComesFromTheRollout(t *testing.T) {
	const whole = "Exit code 2\nfirst last"
	for name, c := range map[string]struct {
		records string
		outcome session.Outcome
		output  string
	}{
		"its item":            {meta + failed, session.Failed, whole},
		"after a long record": {meta + `{"payload":"c1` + strings.Repeat("x", 1<<20) + "\"}\n" + failed, session.Failed, whole},
		"another call's item": {meta + strings.Replace(failed, "c1", "c10", 1), session.Unknown, "last"},
		"half of its item":    {meta + failed[:len(failed)-5], session.Unknown, "last"},
		"no rollout":          {"", session.Unknown, "last"},
	} {
		t.Run(name, func(t *testing.T) {
			call := decode(t, commandEnded, c.records)[0].Call
			if call.Outcome != c.outcome || call.Output != c.output {
				t.Errorf("got %q, %q; want %q, %q", call.Outcome, call.Output, c.outcome, c.output)
			}
		})
	}
}

func TestALateItemIsAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "rollout.jsonl")
		writeRollout(t, path, meta)
		time.AfterFunc(9500*time.Microsecond, func() { writeRollout(t, path, meta+failed) })
		events, err := decodeAt(commandEnded, path)
		if err != nil || events[0].Call.Outcome != session.Failed {
			t.Errorf("got %+v, %v; want a failed call", events, err)
		}
	})
}

func TestTheFirstRecordDescribesTheSession(t *testing.T) {
	long := `{"payload":{"cwd":"/shop","source":"cli","base_instructions":"` + strings.Repeat("x", 1<<15) + "\"}}\n"
	for name, c := range map[string]struct {
		records, dir string
		attended     bool
	}{
		"at a terminal": {long, "/shop", true},
		"codex exec":    {strings.Replace(long, "cli", "exec", 1), "/shop", false},
		"no rollout":    {"", "/shop/sub", false},
	} {
		if e := decode(t, commandEnded, c.records)[0]; e.Dir != c.dir || e.Attended != c.attended {
			t.Errorf("%s: got %q, %t; want %q, %t", name, e.Dir, e.Attended, c.dir, c.attended)
		}
	}
}

func TestARejectedPatchIsClosedInItsOwnTurn(t *testing.T) {
	events := decode(t, `{"hook_event_name":"Stop","turn_id":"t1"}`, meta+missed)
	if len(events) != 2 || events[0].Call.ID != "p1" || events[0].Call.Outcome != session.Rejected || events[1].Kind != host.TurnEnded {
		t.Errorf("got %+v, want the patch and then the turn's end", events)
	}
	if events := decode(t, `{"hook_event_name":"Stop","turn_id":"t2"}`, meta+missed); len(events) != 1 {
		t.Errorf("in the next turn got %+v, want only its end", events)
	}
}

func TestAPatchInTheShellStartsOnlyOnce(t *testing.T) {
	const input = `"tool_input":{"command":"apply_patch <<EOF\n*** Begin Patch\n*** Delete File: a\nEOF"}`
	for tool, want := range map[string]host.Kind{"Bash": host.Ignored, "apply_patch": host.CallStarting} {
		if e := decode(t, `{"hook_event_name":"PreToolUse","tool_name":"`+tool+`",`+input+`}`, "")[0]; e.Kind != want {
			t.Errorf("as %s it is of kind %d, want %d", tool, e.Kind, want)
		}
	}
}

func TestPrompts(t *testing.T) {
	for typed, want := range map[string]session.RawText{
		"$retro:retro analyse": {Kind: session.Context, Text: "/retro:retro analyse"},
		"$PATH:/bin is wrong":  {Kind: session.Prompt, Text: "$PATH:/bin is wrong"},
		"note:this":            {Kind: session.Prompt, Text: "note:this"},
		" ":                    {},
	} {
		if got := decode(t, `{"hook_event_name":"UserPromptSubmit","prompt":"`+typed+`"}`, "")[0].Message; got != want {
			t.Errorf("%q: got %+v, want %+v", typed, got, want)
		}
	}
}

func TestBadPayloads(t *testing.T) {
	for payload, want := range map[string]string{
		`{"via":"event"}`:                   "no hook_event_name",
		`{"hook_event_name":"PostToolUse"}`: "no tool_name",
		`{"hook_event_name":"St`:            "cut off",
	} {
		if _, err := (codex.Decoder{}).Decode(payload); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", payload, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(commandEnded, meta+failed)
	f.Add(`{"hook_event_name":"Interrupt","turn_id":"t1"}`, meta+missed)
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"mcp__a__b","tool_response":{"content":[{"text":"\ud83d"},1]}}`, `{"payload":`)
	path := filepath.Join(f.TempDir(), "rollout.jsonl")
	f.Fuzz(func(t *testing.T, payload, records string) {
		writeRollout(t, path, records)
		var events []host.Event
		// The fake clock spares the wait for an item that is not there.
		synctest.Test(t, func(*testing.T) { events, _ = decodeAt(payload, path) })
		for _, e := range events {
			if e.Name == "" {
				t.Error("accepted an event with no name")
			}
			if e.Call.Dialect == nil {
				continue
			}
			step := capture.Call(e.Call, capture.Depth{MaxOutput: 2000})
			line := step.Line()
			if len(line) > session.MaxLine || strings.Contains(line, "\n") || !utf8.ValidString(line) || !json.Valid([]byte(line)) {
				t.Errorf("it would log %q", line)
			}
			if read := session.ParseLine(line, session.Dialects{e.Call.Dialect}); read.Kind != session.Call || read.Outcome != step.Outcome {
				t.Errorf("%q reads back as %q, %q", line, read.Kind, read.Outcome)
			}
		}
	})
}
