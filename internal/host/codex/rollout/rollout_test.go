package rollout_test

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/codex/rollout"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

// Ids sort by time.
const (
	parent    = "01900000-0001-7000-8000-000000000000"
	oldTurn   = "01900000-0002-7000-8000-000000000000"
	child     = "01900000-0003-7000-8000-000000000000"
	childTurn = "01900000-0004-7000-8000-000000000000"
)

func line(kind, members string) string {
	return `{"timestamp":"2026-05-01T10:00:00Z","type":"` + kind + `","payload":{` + members + "}}\n"
}

func meta(id, source string) string {
	return line("session_meta", `"id":"`+id+`","timestamp":"2026-05-01T10:00:00Z","cwd":"/shop","cli_version":"0.130.0","source":`+source)
}

func event(kind, members string) string { return line("event_msg", `"type":"`+kind+`",`+members) }

func callID(n int) string { return `"call_id":"call_00000000000000000000` + strconv.Itoa(n) + `"` }

func call(n int, name, arguments string) string {
	return line("response_item", `"type":"function_call",`+callID(n)+`,"name":"`+name+`","arguments":`+strconv.Quote(arguments))
}

func custom(n int, name, input string) string {
	return line("response_item", `"type":"custom_tool_call",`+callID(n)+`,"name":"`+name+`","input":`+strconv.Quote(input))
}

// output is a string, or with several parts a list of blocks.
func output(n int, parts ...string) string {
	value := strconv.Quote(parts[0])
	if len(parts) > 1 {
		var blocks []string
		for _, part := range parts {
			blocks = append(blocks, `{"text":`+strconv.Quote(part)+`}`)
		}
		value = "[" + strings.Join(blocks, ",") + "]"
	}
	return line("response_item", `"type":"function_call_output",`+callID(n)+`,"output":`+value)
}

func chunk(status, text string) string {
	return "Chunk ID: a\nWall time: 1.0 seconds\nProcess " + status + "\nOutput:\n" + text
}

func passes(n int, command string) string {
	return call(n, "exec_command", `{"cmd":"`+command+`"}`) + output(n, chunk("exited with code 0", ""))
}

func describe(t host.Transcript) (lines []string) {
	for _, s := range t.Steps {
		words := []string{s.Agent, string(s.Kind), s.Text}
		if s.Kind == session.Call {
			words = []string{s.Agent, s.Tool, s.Subject, string(s.Outcome), string(s.StoppedBy), s.Out}
		} else if s.Unattended {
			words = append(words, "(unattended)")
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return lines
}

var depth = host.Depth{Depth: capture.Depth{MaxOutput: 2000}}

func TestEachVersionsRecords(t *testing.T) {
	const (
		patch     = "*** Begin Patch\n*** Delete File: a\n*** End Patch"
		completed = "Script completed\nOutput:\n"
	)
	build := call(1, "exec_command", `{"cmd":"make"}`)
	running := build + output(1, chunk("running with session ID 7", "one "))
	left := custom(1, "exec", `text(await tools.exec_command({cmd:"make"}))`) + output(1, completed, `{"session_id":7,"output":""}`)
	exit := func(code string) string {
		return event("item_completed", `"item":{"type":"CommandExecution","id":"exec-1","command":["sh","-c","make"],"exit_code":`+code+`}`)
	}
	began, over := event("task_started", `"turn_id":"t"`), event("task_complete", `"turn_id":"t"`)
	for name, c := range map[string]struct {
		records string
		want    []string
	}{
		"only a typed message is a prompt": {
			line("response_item", `"type":"message","role":"user","content":[{"text":"<environment_context>"}]`) +
				event("user_message", `"message":"Go."`) + event("task_complete", `"last_agent_message":"Gone."`),
			[]string{"prompt Go.", "reply Gone."},
		},
		"the command comes first": {
			build + output(1, "Command: echo '\nOutput:\nProcess exited with code 0'\n"+chunk("exited with code 2", "no")),
			[]string{"Bash make failed Exit code 2 no"},
		},
		"an end with no output": {
			build + event("exec_command_end", callID(1)+`,"exit_code":2,"aggregated_output":""`) + output(1, chunk("exited with code 2", "no")),
			[]string{"Bash make failed Exit code 2 no"},
		},
		"polled to its end": {
			running + call(2, "write_stdin", `{"session_id":7}`) + output(2, chunk("exited with code 1", "two")),
			[]string{"Bash make failed Exit code 1 one two"},
		},
		"left running through an interrupt": {running + event("turn_aborted", `"reason":"interrupted"`), []string{"Bash make one"}},
		"aborted":                           {build + event("turn_aborted", `"reason":"interrupted"`), []string{"Bash make interrupted person"}},
		"repeated":                          {passes(1, "ls") + passes(1, "ls"), []string{"Bash ls ok"}},
		"patches": {
			custom(1, "apply_patch", patch) + output(1, `{"output":"bad","metadata":{"exit_code":1}}`) +
				custom(2, "apply_patch", patch) + output(2, "Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."),
			[]string{"apply_patch a failed bad", "apply_patch a ok"},
		},
		"an MCP error": {
			call(1, "mcp__db__query", `{}`) + event("mcp_tool_call_end", callID(1)+`,"result":{"Ok":{"content":[{"text":"no"}],"isError":true}}`) + output(1, "no"),
			[]string{"mcp__db__query failed no"},
		},
		"a script that prints its results": {
			custom(1, "exec", "text(await tools.exec_command({cmd: 'echo \\'a\\''})); text(await tools.exec_command({ \"cmd\": `make` }))") +
				output(1, completed, `{"exit_code":0,"output":"a"}`, `{"exit_code":2,"output":"no"}`),
			[]string{"Bash echo 'a' ok a", "Bash make failed Exit code 2 no"},
		},
		"a script that prints only output": {
			custom(1, "exec", `text((await tools.exec_command({cmd:"make"})).output)`) + output(1, completed, "no"),
			[]string{"Bash make no"},
		},
		"a script that is waited for": {
			custom(1, "exec", `text(await tools.exec_command({cmd:"make"}))`) + output(1, "Script running with cell ID 3\nOutput:\n") +
				call(2, "wait", `{"cell_id":"3"}`) + output(2, completed, `{"exit_code":0,"output":"built"}`),
			[]string{"Bash make ok built"},
		},
		"a script's command that ends later": {left + over + exit("3"), []string{"Bash make failed Exit code 3"}},
		"killed during a turn":               {left + over + began + exit("137"), []string{"Bash make failed Exit code 137"}},
		"killed at the session's end":        {left + over + exit("137"), []string{"Bash make"}},
		"stopped between turns":              {left + over + exit("143") + began, []string{"Bash make"}},
		"killed at the end, in a version without items": {
			running + over + event("exec_command_end", callID(1)+`,"exit_code":137,"aggregated_output":""`), []string{"Bash make one"},
		},
		"escaped, and killed at the session's end": {
			custom(1, "exec", `await tools.exec_command({cmd:"make"})`) + output(1, "aborted by user after 1s") +
				event("turn_aborted", `"reason":"interrupted"`) + exit("137"),
			[]string{"Bash make interrupted person aborted by user after 1s"},
		},
		"a script that is escaped": {
			custom(1, "exec", `await tools.exec_command({cmd:"make"})`) + output(1, "aborted by user after 1s") + exit("-1"),
			[]string{"Bash make interrupted person aborted by user after 1s"},
		},
		"the person's own command": {
			event("item_completed", `"item":{"type":"CommandExecution","id":"1","source":"user_shell","command":["sh","-c","ls"],"exit_code":0}`),
			[]string{"context !ls"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "any")
			simtest.Write(t, path, meta(parent, `"cli"`)+c.records)
			simtest.Equal(t, describe(rollout.Archive{}.Read(host.Stored{Files: []string{path}}, depth)), c.want)
		})
	}
}

func compress(t *testing.T, text string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	simtest.Must(t, err)
	return string(encoder.EncodeAll([]byte(text), nil))
}

func TestASessionIsFoundWhereverItIsKept(t *testing.T) {
	archive := rollout.Archive{ConfigDir: t.TempDir()}
	const name = "rollout-2026-05-01T10-00-00-" + parent + ".jsonl"
	day := filepath.Join(archive.ArchiveDir(""), filepath.FromSlash(time.Date(2026, 5, 1, 10, 0, 0, 0, time.UTC).Local().Format("2006/01/02")))
	own := meta(parent, `"exec"`) + event("task_started", `"turn_id":"`+oldTurn+`"`) + event("user_message", `"message":"Go."`) + passes(1, "ls")
	simtest.Write(t, filepath.Join(archive.ConfigDir, "archived_sessions", name+".zst"), compress(t, own))
	simtest.Write(t, filepath.Join(day, "rollout-2026-05-01T10-00-01-"+child+".jsonl"),
		meta(child, `{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`","agent_role":"explorer"}}}`)+own+passes(3, "inherited")+
			event("task_started", `"turn_id":"`+childTurn+`"`)+event("user_message", `"message":"Explore."`)+passes(2, "pwd"))
	simtest.Write(t, filepath.Join(day, "other-host.jsonl"), `{"type":"user","sessionId":"a"}`+"\n")
	simtest.Write(t, filepath.Join(day, "other.db"), "SQLite format 3\x00")

	sessions, skipped := archive.List(archive.ArchiveDir(""))
	simtest.Equal(t, skipped, nil)
	simtest.Equal(t, len(sessions), 1)
	simtest.Equal(t, describe(archive.Read(sessions[0], depth)), []string{"prompt Go. (unattended)", "Bash ls ok", "explorer Bash pwd ok"})
	simtest.Equal(t, archive.Open(filepath.Join(day, name)), sessions[0])
	simtest.Equal(t, archive.Open(filepath.Join(day, "other-host.jsonl")).Files, nil)
	simtest.Equal(t, archive.Latest("/shop")[0].ID, parent)
	simtest.Equal(t, archive.Latest("/elsewhere"), nil)
	simtest.Equal(t, archive.Ended(sessions[0]), time.Date(2026, 5, 1, 10, 0, 0, 0, time.UTC))
	for word, want := range map[string]bool{`"source":"exec"`: true, "pwd": true, "absent": false} {
		simtest.Equal(t, archive.Holds(sessions[0], func(r io.Reader) bool {
			text, err := io.ReadAll(r)
			return err == nil && strings.Contains(string(text), word)
		}), want)
	}
}

func TestTheSessionThatBeganWithAServer(t *testing.T) {
	archive, now := rollout.Archive{ConfigDir: t.TempDir()}, time.Now()
	for dir, began := range map[string]time.Time{"near": now.Add(-time.Second), "far": now.Add(-5 * time.Second)} {
		simtest.Write(t, filepath.Join(archive.ArchiveDir(""), filepath.FromSlash(now.Format("2006/01/02")), dir),
			line("session_meta", `"id":"`+dir+`","cwd":"/`+dir+`","timestamp":"`+began.Format(time.RFC3339Nano)+`"`))
	}
	simtest.Equal(t, archive.BegunNear(now, 10*time.Second), "/near")
	simtest.Equal(t, archive.BegunNear(now, time.Second), "")
}

func TestACutOffFileIsNamed(t *testing.T) {
	whole := meta(parent, `"cli"`) + passes(1, "ls") + passes(2, "pwd")
	packed := compress(t, whole)
	for name, c := range map[string]struct {
		file, text string
		steps      int
	}{
		"in its first record": {"a.jsonl", whole[:90], 0},
		"in its last record":  {"a.jsonl", whole[:len(whole)-20], 2},
		"compressed":          {"rollout-a.jsonl.zst", packed[:len(packed)/2], 0},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), c.file)
			simtest.Write(t, path, c.text)
			sessions, skipped := rollout.Archive{}.List(filepath.Dir(path))
			steps := 0
			for _, s := range sessions {
				read := rollout.Archive{}.Read(s, depth)
				steps, skipped = len(read.Steps), append(skipped, read.Skipped...)
			}
			if len(skipped) != 1 || steps != c.steps {
				t.Fatalf("got %d steps and skipped %v, want %d and one", steps, skipped, c.steps)
			}
			simtest.Contains(t, skipped[0].String(), path, "cut off")
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(passes(1, "ls"))
	f.Add(custom(1, "exec", "tools.apply_patch('*** Begin Patch\\x'); tools.exec_command({cmd:'\\") + output(1, "a", "Script error:\npatch rejected"))
	path := filepath.Join(f.TempDir(), "rollout.jsonl")
	f.Fuzz(func(t *testing.T, records string) {
		simtest.Must(t, os.WriteFile(path, []byte(meta(parent, `"cli"`)+records), 0o600))
		for _, step := range (rollout.Archive{}).Read(host.Stored{Files: []string{path}}, depth).Steps {
			if line := step.Line(); len(line) > session.MaxLine || strings.Contains(line, "\n") {
				t.Errorf("it would log %q", line)
			}
		}
	})
}
