package capture_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"retro/internal/capture"
	"retro/internal/host/claude"
	"retro/internal/host/codex"
	"retro/internal/rawjson"
	"retro/internal/session"
)

var (
	noon       = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	dialects   = session.Dialects{claude.Dialect{}}
	usualDepth = capture.Depth{MaxOutput: 2000}
)

const (
	ok     = session.Succeeded
	failed = session.Failed
)

func TestLineFormat(t *testing.T) {
	step := capture.Call(session.RawCall{
		Dialect: claude.Dialect{}, Time: noon, Tool: "Bash", ID: "t1", Agent: "Explore", Outcome: session.Denied, Output: "No.\n",
		Input: `{"command": "go test && git commit", "timeout": 5}`,
	}, usualDepth)
	want := `{"ts":"2026-03-02T12:00:00Z","v":2,"tool":"Bash","input":{"command":"go test && git commit","timeout":5},` +
		`"ok":false,"id":"t1","why":"denied","by":"person","err":"No.","out":"No.","clf":{"t":true,"c":true},"agent":"Explore","size":4,"host":"claude"}`
	if got := step.Line(); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestOldAndOddLines(t *testing.T) {
	old := session.ParseLine(`{"ts":"2026-03-02T12:00:00.123Z","tool":"Bash","input":{"command":"npm test && git commit"}}`, dialects)
	if old.Outcome != ok || !old.RanTests || !old.Committed || old.Time.Unix() != noon.Unix() {
		t.Errorf("an old line gave %+v", old)
	}
	unknown := session.ParseLine(`{"v":2,"tool":"Edit","input":"x","ok":null}`, dialects)
	if line := unknown.Line(); !strings.Contains(line, `"input":{},"ok":null`) {
		t.Errorf("an unknown outcome became %s", line)
	}
	for _, line := range []string{"", "{}", `{"tool":"Bash","inp`, `{"tool":"A"}{"tool":"B"}`} {
		if s := session.ParseLine(line, dialects); s.Kind != session.Unreadable {
			t.Errorf("%q gave %+v", line, s)
		}
	}
}

func TestTheCommandIsClippedLastAndJudgedWhole(t *testing.T) {
	shell := func(command string) session.Step {
		input := new(rawjson.Object).Text("command", command).Text("description", strings.Repeat("d ", 3000)).Value()
		raw := session.RawCall{Dialect: claude.Dialect{}, Tool: "Bash", Input: input, Outcome: ok, Output: strings.Repeat("o ", 3000)}
		return capture.Call(raw, usualDepth)
	}
	fits := strings.Repeat("c ", 1800)
	if s := shell(fits); s.Command != fits || !slices.Equal(s.Clipped, []string{"description"}) {
		t.Errorf("a command that fits was logged as %s", s.Line())
	}
	pad := strings.Repeat("echo x; ", 1000)
	s := shell("first; " + pad + "git commit; " + pad + "last")
	if c := s.Command; !s.Committed || strings.Contains(c, "commit") || !strings.HasPrefix(c, "first") || !strings.HasSuffix(c, "last") {
		t.Errorf("a long command was logged as %s", s.Line())
	}
}

func TestALongCommandLeavesRoomForItsError(t *testing.T) {
	const output = "Exit code 1\nPushing the branch\nunknown flag: --draft-only\n\nUsage:  gh pr create [flags]\nSee the manual for more."
	for size := session.MaxLine - 1000; size < session.MaxLine; size += 10 {
		input := new(rawjson.Object).Text("command", "gh pr create --draft-only --body "+strings.Repeat("b", size)).Value()
		raw := session.RawCall{Dialect: claude.Dialect{}, Tool: "Bash", Input: input, Outcome: session.Failed, Output: output}
		if s := capture.Call(raw, usualDepth); s.Out != output {
			t.Fatalf("with a body of %d bytes the error is %q", size, s.Out)
		}
	}
}

type failer interface {
	Fatalf(format string, args ...any)
}

func checkLine(t failer, step session.Step) {
	line := step.Line()
	var fields struct {
		Input map[string]json.RawMessage
		Err   string
	}
	err := json.Unmarshal([]byte(line), &fields)
	switch {
	case err != nil:
		t.Fatalf("the line does not decode (%v): %s", err, line)
	case len(line) > session.MaxLine:
		t.Fatalf("the line has %d bytes: %s", len(line), line)
	case !utf8.ValidString(line) || strings.Contains(line, "\n"):
		t.Fatalf("not one line of UTF-8: %q", line)
	case step.Kind == session.Call && fields.Input == nil:
		t.Fatalf("the call has no input: %s", line)
	case len(fields.Err) > 200:
		t.Fatalf("the error has %d bytes: %s", len(fields.Err), line)
	}
	if diff := cmp.Diff(step, session.ParseLine(line, dialects)); diff != "" {
		t.Fatalf("the step changed on the way:\n%s", diff)
	}
}

func TestEveryStepFitsALine(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	long := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.SampledFrom([]string{"a ", "\x01", `"\`, "é", "😀\n", "\xff", "k"}).Draw(t, "unit")
		return strings.Repeat(unit, rapid.SampledFrom([]int{0, 3, 90, 700, 9000}).Draw(t, "times"))
	})
	var value func(t *rapid.T, depth int) rawjson.Value
	value = func(t *rapid.T, depth int) rawjson.Value {
		switch shape := rapid.IntRange(0, 3).Draw(t, "shape"); {
		case depth == 0 || depth < 3 && shape == 0:
			var o rawjson.Object
			member := value(t, depth+1)
			o.Text("command", long.Draw(t, "command")).Raw(long.Draw(t, "key"), value(t, depth+1))
			for i := range rapid.SampledFrom([]int{0, 2, 400 >> (4 * depth)}).Draw(t, "members") {
				o.Raw(fmt.Sprint("k", i), member)
			}
			return o.Value()
		case shape == 1:
			return rawjson.Value("[" + strings.Repeat(`"x",`, rapid.IntRange(0, 900).Draw(t, "items")) + "1.5]")
		}
		return rawjson.Value(rawjson.AppendString(nil, long.Draw(t, "text")))
	}
	rapid.Check(t, func(t *rapid.T) {
		step := capture.Call(session.RawCall{
			Dialect: claude.Dialect{}, Time: noon, Tool: "T" + long.Draw(t, "tool"), ID: long.Draw(t, "id"), Agent: long.Draw(t, "agent"),
			Input: value(t, 0), AgentID: long.Draw(t, "agent id"),
			Outcome: rapid.SampledFrom([]session.Outcome{ok, session.Rejected, session.Unknown}).Draw(t, "outcome"),
			Output:  long.Draw(t, "output"), Said: long.Draw(t, "said"),
		}, capture.Depth{MaxOutput: rapid.IntRange(0, 9000).Draw(t, "max output")})
		checkLine(t, step)
		interrupted := step
		interrupted.Outcome, interrupted.Complaint = session.Interrupted, session.Complaint{}
		interrupted.Interpret(claude.Dialect{})
		checkLine(t, interrupted)
		prompt := session.RawText{Time: noon, Kind: session.Prompt, Text: long.Draw(t, "prompt"), ID: step.ID, Agent: step.Agent}
		checkLine(t, capture.Text(prompt))
	})
}

func FuzzNewCall(f *testing.F) {
	f.Add(`{"command":"cat .env","a":[[[[[[[[1]]]]]]]],"b":{"c":nope,"d":[}]}`, "out")
	f.Fuzz(func(t *testing.T, input, output string) {
		session.ParseLine(input, dialects)
		raw := session.RawCall{
			Dialect: claude.Dialect{}, Time: noon, Tool: "Bash", Input: rawjson.Value(input), Outcome: failed, Output: output,
		}
		checkLine(t, capture.Call(raw, usualDepth))
	})
}

func TestAHiddenFailureIsNoCommit(t *testing.T) {
	const command = "make lint | tail -5; git commit -m x 2>&1 | tail -5"
	for name, c := range map[string]struct {
		output    string
		committed bool
	}{
		"git failed":             {"fatal: not a git repository (or any of the parent directories): .git", false},
		"only the linter failed": {"make: *** No rule to make target 'lint'.  Stop.\n[main 1a2b3c4] x", true},
		"nothing failed":         {"", true},
	} {
		if step := capture.Call(shellCall(command, c.output), usualDepth); step.Committed != c.committed {
			t.Errorf("%s: Committed is %t", name, step.Committed)
		}
	}
}

func TestAWithheldPatchKeepsItsPaths(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.go\n@@\n-a\n+b\n*** Add File: .env\n+COLOUR=mauve\n*** End Patch\n"
	for tool, command := range map[string]string{"apply_patch": patch, "Bash": "apply_patch <<'EOF'\n" + patch + "EOF"} {
		input := new(rawjson.Object).Text("command", command).Value()
		step := capture.Call(session.RawCall{Dialect: codex.Dialect{}, Tool: tool, Input: input, Outcome: ok}, usualDepth)
		if !slices.Equal(step.Paths, []string{"a.go", ".env"}) || strings.Contains(step.Line(), "mauve") {
			t.Errorf("%s has the paths %q in %s", tool, step.Paths, step.Line())
		}
	}
}
