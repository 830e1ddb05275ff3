package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// filler is output that looks like a build's, in about n bytes.
func filler(n int) string {
	const line = "src/cart/total.go:41: rounding \"total\" for key=value (3 items) took 12ms\n"
	return strings.Repeat(line, n/len(line)+1)[:n]
}

// events returns a turn's events in the host's order, each of about 2 KB.
func events(turn int) []sim.Payload {
	call := sim.Payload{Tool: "Bash", ToolID: fmt.Sprint("ok", turn), Input: sim.Input{Command: "cd api && go test ./... 2>&1 | tail -40"}}
	as := func(event string, p sim.Payload) sim.Payload { p.Event = event; return p }
	done, failed := call, call
	done.Response = struct {
		Stdout string `json:"stdout"`
	}{filler(1700)}
	failed.ToolID, failed.Error = fmt.Sprint("failed", turn), fmt.Sprintf("Exit code 1\n%s\nFAIL: TestTotal%c", filler(1700), 'A'+turn%26)
	announced := call
	announced.Input = sim.Input{Command: "cd api && cat > notes.txt <<'EOF'\n" + filler(1700) + "\nEOF"}
	return []sim.Payload{
		{Event: claude.SessionStart, Source: "startup"},
		{Event: claude.UserPromptSubmit, Prompt: filler(1800)},
		as(claude.PreToolUse, announced),
		as(claude.PostToolUse, done),
		{Event: claude.PostToolBatch, Calls: []sim.Payload{done}},
		as(claude.PostToolUseFailure, failed),
		{Event: claude.SubagentStop, AgentID: "a1", LastReply: filler(1800)},
		{Event: claude.PreCompact, Trigger: "auto"},
		{Event: claude.Stop, LastReply: filler(1800)},
		{Event: claude.SessionEnd},
	}
}

func payload(b *testing.B, h *sim.Host, id string, p sim.Payload) string {
	b.Helper()
	p.SessionID, p.Cwd = id, h.Project
	data, err := json.Marshal(p)
	simtest.Must(b, err)
	return string(data)
}

// eventInTurn returns a run that plays a whole turn, and times only its event
// number i, as a process. So each event meets the files that it really would.
// A session lasts ten turns, except that each SessionStart is a new session's.
func eventInTurn(b *testing.B, h *sim.Host, i int) run {
	b.Helper()
	hook, turn, turns := binary(b, "retro/cmd/retro-hook"), 0, 10
	if i == 0 {
		turns = 1
	}
	sessionOf := func(turn int) string { return fmt.Sprint("event", i, "-", turn/turns) }
	return func() (took time.Duration) {
		turn++
		h.Now = time.Now()
		for j, event := range events(turn) {
			if text := payload(b, h, sessionOf(turn), event); j == i {
				took = process(b, h, text, hook)()
			} else {
				h.Pipe(text)
			}
		}
		return took
	}
}

// eachEvent compares each hook event with a yardstick that gets the same input.
func eachEvent(b *testing.B, h *sim.Host, unit string, yardstick func(input string) run) {
	b.Helper()
	for i, event := range events(0) {
		b.Run(event.Event, func(b *testing.B) {
			compare(b, unit, eventInTurn(b, h, i), yardstick(payload(b, h, "s", event)))
		})
	}
}

// BenchmarkEvent compares each hook event with an empty Go program.
func BenchmarkEvent(b *testing.B) {
	h := simtest.Host(b)
	eachEvent(b, h, "×empty", func(input string) run { return process(b, h, input, binary(b, "./testdata/empty")) })
}

// BenchmarkAgainstNode compares each hook event with a minimal hook in Node.
func BenchmarkAgainstNode(b *testing.B) {
	h, node := simtest.Host(b), tool(b, "node")
	eachEvent(b, h, "×node", func(input string) run { return process(b, h, input, node, "testdata/hook.js") })
}

// BenchmarkLauncher compares the hook behind the repository's launcher with the hook alone.
func BenchmarkLauncher(b *testing.B) {
	h, hook, root := simtest.Host(b), binary(b, "retro/cmd/retro-hook"), simtest.Checkout()
	built := filepath.Join(h.Home, ".cache", "retro", "builds", root, "retro-hook")
	simtest.Must(b, os.MkdirAll(filepath.Dir(built), 0o700))
	simtest.Must(b, os.Symlink(hook, built))
	input := payload(b, h, "s", events(0)[3])
	compare(b, "×direct", process(b, h, input, filepath.Join(root, "bin", "retro-hook")), process(b, h, input, hook))
}

// BenchmarkLargePayload compares events of 5 MB with a program that only reads them.
func BenchmarkLargePayload(b *testing.B) {
	h, large := simtest.Host(b), filler(5<<20)
	type response struct {
		Stdout   string `json:"stdout,omitempty"`
		Original string `json:"originalFile,omitempty"`
	}
	for _, event := range []sim.Payload{
		{Tool: "Edit", Input: sim.Input{FilePath: "a.go", Old: "a", New: "b"}, Response: response{Original: large}},
		{Tool: "Bash", Input: sim.Input{Command: "make test"}, Response: response{Stdout: large}},
		{Tool: "Write", Input: sim.Input{FilePath: "a.go", Content: large}},
	} {
		b.Run(event.Tool, func(b *testing.B) {
			event.Event = claude.PostToolUse
			input := payload(b, h, "s", event)
			compare(b, "×reading", process(b, h, input, binary(b, "retro/cmd/retro-hook")), process(b, h, input, binary(b, "./testdata/reader")))
		})
	}
}

// BenchmarkHookMemory reports the most that any event of a turn has resident.
func BenchmarkHookMemory(b *testing.B) {
	h, hook, peak := simtest.Host(b), binary(b, "retro/cmd/retro-hook"), 0.0
	for b.Loop() {
		for _, event := range events(0) {
			peak = max(peak, peakMB(b, h, payload(b, h, "s", event), hook))
		}
	}
	b.ReportMetric(peak, "MB")
}
