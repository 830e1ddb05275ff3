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
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

const (
	commandEnded = `{"hook_event_name":"PostToolUse","cwd":"/shop/sub","tool_name":"Bash","tool_use_id":"c1",
		"tool_input":{"command":"make"},"tool_response":"last"}`

	meta   = `{"type":"session_meta","payload":{"cwd":"/shop","source":"cli"}}` + "\n"
	failed = `{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c1","aggregated_output":"first last","exit_code":2}}}` + "\n"
	missed = `{"payload":{"call_id":"p1","name":"apply_patch","input":"*** Update File: a"}}
{"payload":{"call_id":"p1","output":"apply_patch verification failed: no","internal_chat_message_metadata_passthrough":{"turn_id":"t1"}}}
`
)

var hooks = codex.NewHooks(func(key string) string { return map[string]string{"HOME": "/home/dev"}[key] }, nil)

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
	return hooks.Decode(string(o.Text("transcript_path", path).Value()))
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
		{"collaborationspawn_agent", `{"task_name":"retro_analyst_2"}`, session.Action{Op: session.Delegate, Name: session.Analyst, Subject: "retro_analyst_2"}},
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
		"ended by Codex":      {meta + strings.Replace(failed, ":2", `:-1,"status":"failed"`, 1), session.Unknown, "first last"},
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

func TestASandboxDenialFailsWithoutAnItem(t *testing.T) {
	denied := strings.Replace(commandEnded, "last", "touch: Read-only file system", 1)
	simtest.Equal(t, decode(t, denied, meta+strings.Replace(failed, "c1", "c0", 1))[0].Call.Outcome, session.Failed)
	simtest.Equal(t, decode(t, denied, meta)[0].Call.Outcome, session.Unknown) // no command has one there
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
		"at a terminal":     {long, "/shop", true},
		"codex exec":        {strings.Replace(long, "cli", "exec", 1), "/shop", false},
		"no rollout":        {"", "/shop/sub", false},
		"Codex's own agent": {strings.Replace(long, `"cli"`, `{"internal":"memory_consolidation"}`, 1), "/shop", false},
	} {
		if e := decode(t, commandEnded, c.records)[0]; e.Dir != c.dir || e.Attended != c.attended {
			t.Errorf("%s: got %q, %t; want %q, %t", name, e.Dir, e.Attended, c.dir, c.attended)
		}
	}
	if decode(t, `{"hook_event_name":"Stop","cwd":"/home/dev/.codex/memories"}`, long)[0].Attended {
		t.Error("the memory agent is attended")
	}
}

func TestClose(t *testing.T) {
	const (
		forbidden = `{"payload":{"call_id":"s1","input":"tools.exec_command({cmd:\"make\"})"}}
{"timestamp":"2026-01-01T00:00:00Z","payload":{"call_id":"s1","output":[{"text":"Script error:\nexec_command failed: \"Rejected(policy forbids"}],` +
			`"internal_chat_message_metadata_passthrough":{"turn_id":"t1"}}}` + "\n"
		began     = `{"payload":{"type":"task_started"}}` + "\n"
		over      = `{"payload":{"type":"task_complete"}}` + "\n"
		aborted   = `{"payload":{"type":"turn_aborted"}}` + "\n"
		stillOpen = "open"
	)
	killed, stopped := strings.Replace(failed, ":2", ":137", 1), strings.Replace(failed, ":2", ":143", 1)
	for name, c := range map[string]struct {
		event, turn, records, id, tool, want string
	}{
		"a patch that missed":                  {"PreToolUse", "t1", missed, "p1", "apply_patch", "rejected"},
		"a patch whose error was caught":       {"Stop", "t1", "", "p1", "apply_patch", "rejected"},
		"a command that a rule forbids":        {"PreToolUse", "t1", forbidden, "c1", "Bash", "denied"},
		"another script's error":               {"PreToolUse", "t1", strings.Replace(forbidden, "make", "ls", 1), "c1", "Bash", stillOpen},
		"a command whose own hook may come":    {"PreToolUse", "t1", failed, "c1", "Bash", stillOpen},
		"a command that was never polled":      {"Stop", "t1", failed, "c1", "Bash", "failed"},
		"a server, at the end of a turn":       {"Stop", "t1", "", "c1", "Bash", stillOpen},
		"a server, when a later turn is ended": {"Interrupt", "t2", "", "c1", "Bash", stillOpen},
		"a server, at the session's end":       {"SessionEnd", "", "", "c1", "Bash", ""},
		"a server that Codex killed":           {"SessionEnd", "", began + over + killed, "c1", "Bash", ""},
		"a server killed after an interrupt":   {"SessionEnd", "", began + aborted + killed, "c1", "Bash", ""},
		"a server that the person stopped":     {"Stop", "t2", began + over + stopped + began, "c1", "Bash", ""},
		"a server that died between turns":     {"SessionEnd", "", began + over + failed, "c1", "Bash", "failed"},
		"a command killed during a turn":       {"SessionEnd", "", began + over + began + killed + over, "c1", "Bash", "failed"},
		"a command that was escaped":           {"Interrupt", "t1", "", "c1", "Bash", "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			e := decode(t, `{"hook_event_name":"`+c.event+`","tool_name":"Bash","turn_id":"`+c.turn+`"}`, meta+c.records)[0]
			step := session.Step{ID: c.id, Tool: c.tool, Input: `{"command":"make"}`}
			step.Interpret(hooks)
			got := stillOpen
			for _, call := range hooks.Close(e, []host.OpenCall{{Step: step, Turn: "t1"}}) {
				got = string(call.Outcome)
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAClosedCommandDoesNotQuoteItsSecret(t *testing.T) {
	const record = `{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"c1",` +
		`"command":["bash","-lc","mysql -pmauve db"],"exit_code":1,"aggregated_output":"bad login mauve"}}}` + "\n"
	e := decode(t, `{"hook_event_name":"Stop","turn_id":"t1"}`, meta+record)[0]
	step := session.Step{ID: "c1", Tool: "Bash", Input: `{"command":"mysql -p[REDACTED] db"}`}
	step.Interpret(hooks)
	closed := hooks.Close(e, []host.OpenCall{{Step: step, Turn: "t1"}})
	simtest.Equal(t, capture.Call(closed[0], capture.Depth{MaxOutput: 100}).Out, "Exit code 1\nbad login [REDACTED]")
}

func TestEachEventGetsOnlyItsOwnKeys(t *testing.T) {
	for _, c := range []struct {
		event string
		reply host.Reply
		want  string
	}{
		{"PreToolUse", host.Reply{Decision: host.Allow}, ""},
		{"PreToolUse", host.Reply{Input: "{}"}, `{"hookSpecificOutput":{"permissionDecision":"allow","updatedInput":{},"hookEventName":"PreToolUse"}}`},
		{
			"PreToolUse", host.Reply{Decision: host.Deny, Reason: "r", Input: "{}"},
			`{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"r","hookEventName":"PreToolUse"}}`,
		},
		{"PostToolUse", host.Reply{Context: "c", Message: "m"}, `{"hookSpecificOutput":{"additionalContext":"c","hookEventName":"PostToolUse"},"systemMessage":"m"}`},
		{"Stop", host.Reply{Context: "c"}, `{"decision":"block","reason":"c"}`},
		{"Stop", host.Reply{Message: "m"}, `{"systemMessage":"m"}`},
		{"Interrupt", host.Reply{Context: "c"}, ""},
		{"SubagentStart", host.Reply{}, ""},
	} {
		if got := strings.TrimSpace(hooks.Encode(host.Event{Name: c.event}, c.reply)); got != c.want {
			t.Errorf("%s %+v: got %s, want %s", c.event, c.reply, got, c.want)
		}
	}
}

func TestNoCommandIsTakenAwayFromARule(t *testing.T) {
	for name, c := range map[string]struct {
		rules, command      string
		rewritten, prepared bool
	}{
		"no rules":              {"", "git push", true, true},
		"one that only looks":   {"", "cat a", true, false},
		"a removal":             {"", "make && /bin/rm -f a", false, false},
		"a rule that forbids":   {`prefix_rule(pattern=["git", "push"], decision="forbidden")`, "cd a; git push", false, false},
		"another's rule":        {`prefix_rule(pattern=["npm", "git"], decision="prompt")`, "git push", true, true},
		"alternatives":          {"prefix_rule(\n decision = 'prompt',\n pattern = [['jj', '/usr/bin/git'], 'push'])", "git push", false, false},
		"a rule that allows":    {`prefix_rule(pattern=["git"], decision="allow")`, "git push", true, false},
		"a comment":             {`# prefix_rule(pattern=["git"], decision="prompt")`, "git push", true, true},
		"a comment after a BOM": {"\uFEFF" + `# prefix_rule(pattern=["git"], decision="prompt")`, "git push", true, true},
		"UTF-16":                {string(textfile.UTF16LE.Encode(`prefix_rule(pattern=["git"], decision="prompt")`)), "git push", false, false},
		"a former decision":     {"prefix_rule(pattern=['git'], # was decision='allow'\n decision='prompt')", "git push", false, false},
		"a pattern by variable": {`prefix_rule(pattern=[tool, "push"], decision="prompt")`, "git push", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			simtest.Write(t, filepath.Join(root, ".codex", "rules", "a.rules"), c.rules)
			e := host.Event{Dir: filepath.Join(root, "sub"), Call: session.RawCall{Dialect: hooks, Tool: "Bash", Input: codex.CommandInput(c.command)}}
			_, rewritten := hooks.Rewrite(e, "make")
			input, prepared := hooks.Prepare(e, c.command, rule.Shell{Env: map[string]string{"CI": "1"}})
			simtest.Equal(t, [2]bool{rewritten, prepared}, [2]bool{c.rewritten, c.prepared})
			if prepared {
				simtest.Equal(t, codex.CommandInput(input.Get("command").Text()), e.Call.Input)
			}
		})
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
		if _, err := hooks.Decode(payload); err == nil || !strings.Contains(err.Error(), want) {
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

// Whatever else a file holds, a rule in it that forbids a command keeps that from being rewritten.
func FuzzPolicy(f *testing.F) {
	f.Add(`prefix_rule(pattern=[["a", 'b'], "c"], decision="allow")`)
	f.Add(`prefix_rule(pattern=[{token="a"}, {any_of=["`)
	root := f.TempDir()
	e := host.Event{Dir: root, Call: session.RawCall{Dialect: hooks, Tool: "Bash", Input: codex.CommandInput("git push")}}
	f.Fuzz(func(t *testing.T, rules string) {
		const forbids = "\n" + `prefix_rule(pattern=["git"], decision="forbidden")` + "\n"
		rules = strings.ToValidUTF8(rules, "")
		simtest.Write(t, filepath.Join(root, ".codex", "rules", "a.rules"), rules+forbids+rules)
		if _, rewritten := hooks.Rewrite(e, "make"); rewritten {
			t.Error("the command was rewritten")
		}
	})
}
