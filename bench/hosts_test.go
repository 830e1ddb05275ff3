package bench

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/hook"
	"retro/internal/host/hosts"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// hostEvents names the payloads of a turn in OpenCode or Codex, in order.
var hostEvents = []string{"start", "prompt", "call", "passed", "second_call", "failed", "stop"}

const (
	longCommand = "cd api && cat > notes.txt <<'EOF'\n"
	testCommand = "cd api && go test ./... 2>&1 | tail -40"
)

func quoted(text string) string { return string(rawjson.AppendString(nil, text)) }

func failing(turn int) string { return fmt.Sprintf("%s\nFAIL: TestTotal%c", filler(1700), 'A'+turn%26) }

func openCodeTurn(_ *testing.B, h *sim.Host, id string, turn int) []string {
	about := fmt.Sprintf(`{"id":%q,"location":{"directory":%s}}`, id, quoted(h.Project))
	event := func(via, rest string) string {
		return fmt.Sprintf(`{"via":%q,"session":%s,"root":%[2]s,"promptKeys":["text"]%s}`, via, about, rest)
	}
	call := func(name, command string) string {
		return fmt.Sprintf(`,"tool":"shell","id":"%s%d","input":{"command":%s}`, name, turn, quoted(command))
	}
	result := func(output string, exit int) string {
		return fmt.Sprintf(`,"status":"completed","result":{"content":[{"type":"text","text":%s}],"metadata":{"exit":%d}}`, quoted(output), exit)
	}
	return []string{
		event("start", ""),
		event("session:prompt", `,"prompt":{"text":`+quoted(filler(1800))+`}`),
		event("tool:execute.before", call("ok", longCommand+filler(1700)+"\nEOF")),
		event("tool:execute.after", call("ok", testCommand)+result(filler(1700), 0)),
		event("tool:execute.before", call("failed", testCommand)),
		event("tool:execute.after", call("failed", testCommand)+result(failing(turn), 1)),
		event("session:experimental.idle", `,"reply":`+quoted(filler(1800))),
	}
}

// codexTurn also writes the rollout in which the hook finds how the turn's calls ended.
func codexTurn(b *testing.B, h *sim.Host, id string, turn int) []string {
	b.Helper()
	rollout := filepath.Join(h.Home, "rollout-"+id+".jsonl")
	item := func(name, output string, exit int) string {
		return fmt.Sprintf(`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"%s%d",`+
			`"status":"completed","aggregated_output":%s,"exit_code":%d}}}`+"\n", name, turn, quoted(output), exit)
	}
	meta := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%s,"source":"cli","history_mode":"paginated"}}`+"\n", id, quoted(h.Project))
	simtest.Write(b, rollout, meta+item("ok", filler(1700), 0)+item("failed", failing(turn), 1))
	event := func(name, rest string) string {
		return fmt.Sprintf(`{"session_id":%q,"turn_id":"t%d","transcript_path":%s,"cwd":%s,"hook_event_name":%q%s}`,
			id, turn, quoted(rollout), quoted(h.Project), name, rest)
	}
	call := func(name, command string) string {
		return fmt.Sprintf(`,"tool_name":"Bash","tool_use_id":"%s%d","tool_input":{"command":%s}`, name, turn, quoted(command))
	}
	return []string{
		event("SessionStart", `,"source":"startup"`),
		event("UserPromptSubmit", `,"prompt":`+quoted(filler(1800))),
		event("PreToolUse", call("ok", longCommand+filler(1700)+"\nEOF")),
		event("PostToolUse", call("ok", testCommand)+`,"tool_response":`+quoted(filler(1700))),
		event("PreToolUse", call("failed", testCommand)),
		event("PostToolUse", call("failed", testCommand)+`,"tool_response":`+quoted(failing(turn))),
		event("Stop", `,"last_assistant_message":`+quoted(filler(1800))),
	}
}

// BenchmarkOtherHosts is BenchmarkEvent for OpenCode and Codex.
func BenchmarkOtherHosts(b *testing.B) {
	for _, host := range []struct {
		id   string
		turn func(*testing.B, *sim.Host, string, int) []string
	}{{"opencode", openCodeTurn}, {"codex", codexTurn}} {
		for i, name := range hostEvents {
			b.Run(host.id+"/"+name, func(b *testing.B) {
				h, program, turn, id := simtest.Host(b), binary(b, "retro/cmd/retro-hook"), 0, ""
				h.Vars["RETRO_DATA_DIR"] = h.Store().Dir()
				subject := func() (took time.Duration) {
					turn++
					id = fmt.Sprint("s", turn/10)
					if i == 0 { // each start is a new session's
						id = fmt.Sprint("s", turn)
					}
					for j, text := range host.turn(b, h, id, turn) {
						if j == i {
							took = process(b, h, text, program, host.id)()
							continue
						}
						hooks, _ := hosts.Hooks(host.id, h.Env())
						hook.Run(strings.NewReader(text), io.Discard, hooks, h.Env(), time.Now(), hosts.Dialects()...)
					}
					return took
				}
				compare(b, "×empty", subject, process(b, h, host.turn(b, h, "s", 0)[i], binary(b, "./testdata/empty")))
				if steps := simtest.Steps(b, h, id); len(steps) < 4 || steps[len(steps)-2].Outcome != session.Failed {
					b.Fatalf("the last turn was not recorded: %+v", steps)
				}
			})
		}
	}
}
