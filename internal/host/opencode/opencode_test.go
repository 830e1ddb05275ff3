package opencode_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"retro/internal/capture"
	"retro/internal/failure"
	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/rawjson"
	"retro/internal/session"
)

func newHooks() *opencode.Hooks { return opencode.NewHooks(func(string) string { return "" }, nil) }

func TestAction(t *testing.T) {
	ls := session.Action{Op: session.Shell, Command: "ls", Subject: "ls"}
	edit := session.Action{Op: session.Edit, Paths: []string{"a"}, Subject: "a", Changes: []session.Change{{Old: `"x"`, New: `"y"`}}}
	for _, c := range []struct {
		tool  string
		input rawjson.Value
		want  session.Action
	}{
		{"shell", `{"command":"ls","workdir":"a"}`, ls},
		{"bash", `{"command":"ls","description":"list"}`, ls},
		{"read", `{"filePath":"a"}`, session.Action{Op: session.Read, Paths: []string{"a"}, Subject: "a"}},
		{"edit", `{"path":"a","oldString":"x","newString":"y"}`, edit},
		{"patch", `{"patchText":"*** Begin Patch\n*** Update File: a\n-x\n+y"}`, edit},
		{"write", `{"path":"a","content":"y"}`, session.Action{Op: session.Write, Paths: []string{"a"}, Subject: "a", Changes: []session.Change{{New: `"y"`}}}},
		{"glob", `{"pattern":"*.go"}`, session.Action{Op: session.List, Glob: "*.go", Subject: "*.go"}},
		{"grep", `{"pattern":"x","path":"a"}`, session.Action{Op: session.Search, Paths: []string{"a"}, Subject: "x"}},
		{"subagent", `{"agent":"retro:analyst"}`, session.Action{Op: session.Delegate, Name: session.Analyst}},
		{"task", `{"subagent_type":"general","description":"Look"}`, session.Action{Op: session.Delegate, Name: "general", Subject: "Look"}},
		{"skill", `{"id":"retro"}`, session.Action{Op: session.Skill, Name: "retro", Subject: "retro"}},
		{"webfetch", `{"url":"u"}`, session.Action{Op: session.Fetch, Subject: "u"}},
		{"websearch", `{"query":"q"}`, session.Action{Op: session.Fetch, Subject: "q"}},
		{"question", `{}`, session.Action{Op: session.Ask}},
		{"execute", `{"code":"1"}`, session.Action{}},
		{"retro_get_status", `{}`, session.Action{Op: session.Retro, Name: "get_status"}},
		{"tracker_search", `{"query":"q"}`, session.Action{Op: session.External, Subject: "q"}},
	} {
		if diff := cmp.Diff(c.want, opencode.Dialect{}.Action(c.tool, c.input)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.tool, diff)
		}
	}
}

func TestDecode(t *testing.T) {
	for name, c := range map[string]struct {
		payload string
		want    []host.Event
		wantErr string
	}{
		"a resumed session": {
			payload: `{"via":"start","session":{"id":"s"},"root":{"id":"s","tokens":{"output":9},"location":{"directory":"/shop"}}}`,
			want:    []host.Event{{Kind: host.SessionStarted, Name: "start", Session: "s", Turn: "s", Dir: "/shop", Cwd: "/shop", Attended: true, Resumed: true}},
		},
		"a command from opencode run": {
			payload: `{"via":"session:prompt","promptKeys":["text","files"],"prompt":{"text":"/retro all"}}`,
			want:    []host.Event{{Kind: host.Messaged, Name: "session:prompt", Message: session.RawText{Kind: session.Context, Text: "/retro all"}}},
		},
		"the analyst's call": {
			payload: `{"via":"tool:execute.before","root":{"id":"s"},"session":{"id":"a","agent":"retro:analyst"},"tool":"read","id":"c"}`,
			want: []host.Event{{
				Kind: host.CallStarting, Name: "tool:execute.before", Session: "s", Turn: "s", Attended: true, Agent: session.Analyst, AgentID: "a",
				Call: session.RawCall{Dialect: opencode.Dialect{}, Tool: "read", ID: "c", Agent: session.Analyst, AgentID: "a"},
			}},
		},
		"a script":            {payload: `{"via":"tool:execute.after","tool":"execute","status":"completed"}`},
		"a call with no tool": {payload: `{"via":"tool:execute.after"}`, wantErr: "no tool"},
		"another host's":      {payload: `{"hook_event_name":"Stop"}`, wantErr: "no via"},
		"cut off":             {payload: `{"via":"ev`, wantErr: "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := newHooks().Decode(c.payload)
			if (err != nil) != (c.wantErr != "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
				t.Errorf("got error %v, want %q", err, c.wantErr)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

const timedOut = `{"via":"tool:execute.after","tool":"shell","input":{"command":"make test"},"status":"completed",
	"result":{"content":[{"type":"text","text":"building"}],"metadata":{"timeout":true}}}`

func TestTimeoutIsAFailure(t *testing.T) {
	events, err := newHooks().Decode(timedOut)
	if err != nil {
		t.Fatal(err)
	}
	cause, _ := failure.Of(capture.Call(events[0].Call, capture.Depth{MaxOutput: 2000}))
	if want := "make test: timed out"; cause.Signature != want {
		t.Errorf("got %q, want %q", cause.Signature, want)
	}
}

func TestARewriteNamesWhatItReplaces(t *testing.T) {
	for line, want := range map[string][]string{
		`python x.py`:                           {`python x.py`},
		`cd a && python "x y" | tail; ls`:       {`python "x y"`},
		`A=1 B="2 3" python x > out 2>&1 && ls`: {`A=1 B="2 3" python x > out 2>&1`},
		`python a & python b # both`:            {`python a`, `python b`},
		`(timeout 5 python a)`:                  {`timeout 5 python a`},
		`bash -c 'python x'`:                    nil,
		`> out python x`:                        nil,
		`python x > "a;b"`:                      nil,
		"python - <<EOF\nprint(1)\nEOF":         nil,
	} {
		t.Run(line, func(t *testing.T) {
			hooks := newHooks()
			input := new(rawjson.Object).Text("command", line).Int("timeout", 5).Value()
			e := host.Event{Kind: host.CallStarting, Call: session.RawCall{Dialect: hooks, Tool: "shell", Input: input}}
			command := strings.ReplaceAll(line, "python", "uv run python")
			input, ok := hooks.Rewrite(e, command)
			if ok != (want != nil) {
				t.Fatalf("rewritten: %v", ok)
			}
			reply := rawjson.Value(hooks.Encode(e, host.Reply{Input: input}))
			if diff := cmp.Diff(want, reply.Get("replaced").Texts()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if got := reply.Get("input"); ok && (got.Get("command").Text() != command || got.Get("timeout") != "5") {
				t.Errorf("the input is %s", got)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(timedOut)
	f.Add(`{"via":"tool:execute.after","tool":"edit","status":"error","error":{"message":"a\ud83d","error":{"_tag":"Permission.BlockedError"}}}`)
	f.Add(`{"via":"tool:execute.before","tool":"patch","input":{"patchText":"*** Add File: .env\n+a\n\n-"}}`)
	f.Add(`{"via":"event","type":"session.compaction.started","data":{"reason":1}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		events, _ := newHooks().Decode(payload)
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

func TestAWorkingFolderMayStartInTheHomeFolder(t *testing.T) {
	env := func(key string) string { return map[string]string{"HOME": "/home/me", "USERPROFILE": "/home/me"}[key] }
	const payload = `{"via":"tool:execute.before","tool":"shell","input":{"command":"ls","workdir":"~/shop/gen"}}`
	events, err := opencode.NewHooks(env, nil).Decode(payload)
	if err != nil || filepath.ToSlash(events[0].Cwd) != "/home/me/shop/gen" {
		t.Errorf("got %+v, %v", events, err)
	}
}
