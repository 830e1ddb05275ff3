package transcript_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/claude/transcript"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

func user(content string, extra ...string) string { return record("user", content, extra) }

func agent(content string, extra ...string) string { return record("assistant", content, extra) }

func record(kind, content string, extra []string) string {
	members := strings.Join(append([]string{""}, extra...), ",")
	return fmt.Sprintf(`{"parentUuid":null,"type":%q,"message":{"content":%s}%s}`, kind, content, members)
}

func call(id, command string, extra ...string) string {
	return agent(fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]`, id, command), extra...)
}

func result(id, text string, isError bool, extra ...string) string {
	return user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]`, id, text, isError), extra...)
}

func at(second int) string { return fmt.Sprintf(`"timestamp":"2026-03-02T09:00:%02d.5Z"`, second) }

// describe lists a step's agent, kind, text or command, outcome, output,
// what was said before it and what rules did, leaving out those that are empty.
func describe(s session.Step) string {
	all := fmt.Sprintln(s.Agent, s.Kind, s.Text+s.Command, s.Outcome, s.Out, s.Said)
	for _, act := range s.Acts {
		all += fmt.Sprint(" ", act)
	}
	return strings.Join(strings.Fields(all), " ")
}

func read(tb testing.TB, files map[string]string) (steps []string, skipped []host.Skip) {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range files {
		simtest.Write(tb, filepath.Join(dir, name), text)
	}
	sources, skipped := transcript.Archive{}.List(dir)
	for _, source := range sources {
		t := (transcript.Archive{}).Read(source, host.Depth{Depth: capture.Depth{MaxOutput: 2000}})
		for _, s := range t.Steps {
			steps = append(steps, describe(s))
		}
		skipped = append(skipped, t.Skipped...)
	}
	for i := range skipped {
		skipped[i].File = filepath.Base(skipped[i].File)
	}
	return steps, skipped
}

const refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected."

const (
	detached   = "Command did not complete within its 1s timeout and was moved to the background (ID: b1)."
	failedTask = `"<task-notification><task-id>b1</task-id><status>failed</status><summary>failed with exit code 2</summary></task-notification>"`
)

// beside is an empty result with a text next to it.
func beside(id, text string, extra ...string) string {
	return user(fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q},{"type":"text","text":%q}]`, id, text), extra...)
}

func TestRecordsBecomeSteps(t *testing.T) {
	for name, c := range map[string]struct{ lines, want []string }{
		"a turn": {
			lines: []string{
				user(`"Fix it."`), agent(`"Looking."`), call("a", "ls"), result("a", "x.go", false), agent(`"Done."`), user(`"Thanks."`),
			},
			want: []string{"prompt Fix it.", "call ls ok x.go Looking.", "reply Done.", "prompt Thanks."},
		},
		"a result before its call": {
			lines: []string{result("a", "Exit code 1", true), call("a", "false")},
			want:  []string{"call false failed Exit code 1"},
		},
		"no result": {
			lines: []string{call("a", "sleep 9"), user(`"Go on."`)},
			want:  []string{"call sleep 9", "prompt Go on."},
		},
		"ids used again": {
			lines: []string{call("0", "a"), result("0", "1", false), call("0", "b"), result("0", "2", false)},
			want:  []string{"call a ok 1", "call b ok 2"},
		},
		"a cancelled sibling": {
			lines: []string{call("a", "ls"), result("a", "<tool_use_error>Sibling tool call errored</tool_use_error>", true)},
			want:  []string{"call ls Sibling tool call errored"},
		},
		"a denial with words": {
			lines: []string{
				call("a", "npm i"),
				result("a", refusal+" To tell you how to proceed, the user said:\nuse pnpm\n\nNote: The user's next message may help.", true),
			},
			want: []string{"call npm i denied use pnpm"},
		},
		"a denial in the host's words": {
			lines: []string{
				call("a", "npm i"),
				result("a", refusal+" To tell you how to proceed, the user said:\nThe user wants to clarify these questions.", true),
			},
			want: []string{"call npm i denied"},
		},
		"an escape": {
			lines: []string{call("a", "rm x"), result("a", refusal, true),
				user(`[{"type":"text","text":"[Request interrupted by user for tool use]"}]`), user(`"Keep it."`)},
			want: []string{"call rm x interrupted", "prompt Keep it."},
		},
		"a denial by a rule": {
			lines: []string{call("a", "rm x"), result("a", "Not here.", true, `"toolDenialKind":"permission-rule"`)},
			want:  []string{"call rm x denied Not here."},
		},
		"the host talking": {
			lines: []string{
				user(`"Caveat"`, `"isMeta":true`), user(`"Summary"`, `"isCompactSummary":true`),
				user(`"<task-notification>no, wrong</task-notification>"`),
				user(`"<local-command-stdout>ok</local-command-stdout>"`), agent(`"API Error"`, `"isApiErrorMessage":true`),
				`{"type":"progress"}`, `{"type":"new-kind"}`,
			},
			want: nil,
		},
		"context": {
			lines: []string{
				user(`"<command-name>/review</command-name><command-args>12</command-args>"`),
				user(`[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"Why?"}]`),
				`{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"And b.go."}}`,
				`{"type":"system","subtype":"compact_boundary","compactMetadata":{"trigger":"auto"}}`,
			},
			want: []string{"context /review 12", "prompt Why?", "prompt And b.go.", "compact auto"},
		},
		"an inline subagent": {
			lines: []string{
				user(`"Search."`, `"isSidechain":true`), call("a", "ls", `"isSidechain":true`), result("a", "x", false),
				agent(`"Found."`, `"isSidechain":true`),
			},
			want: []string{"subagent call ls ok x"},
		},
		"a repeated block": {
			lines: strings.Split(strings.Repeat(user(`"Go."`, `"uuid":"1"`)+"\n"+call("a", "ls", `"uuid":"2"`)+"\n"+
				result("a", "x", false, `"uuid":"3"`)+"\n", 2), "\n"),
			want: []string{"prompt Go.", "call ls ok x"},
		},
		"two objects on a line, a BOM and CRLF": {
			lines: []string{"\uFEFF" + user(`"a"`) + user(`"b"`) + "\r", user(`"c"`)},
			want:  []string{"prompt a", "prompt b", "prompt c"},
		},
		"speakers that only the record names": {
			lines: []string{
				user(`"No, check again"`, `"promptSource":"system"`), user(`"No, wrong"`, `"origin":{"kind":"peer"}`),
				`{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"No.","origin":{"kind":"peer"}}}`,
			},
			want: nil,
		},
		"words beside a result": {
			lines: []string{
				call("a", "ls"), beside("a", "Tool loaded."),
				call("b", "ls"), beside("b", "A note.", `"permissionDecision":{"source":"config"}`),
				call("c", "npm i"), beside("c", "Never npm.", `"permissionDecision":{"source":"user_temporary"}`),
			},
			want: []string{"call ls ok", "call ls ok", "call npm i ok", "prompt Never npm."},
		},
		"one id for parallel calls": {
			lines: []string{call("0", "a"), call("0", "b"), result("0", "1", false), result("0", "2", false)},
			want:  []string{"call a ok 1", "call b ok 2"},
		},
		"an id used again after no result": {
			lines: []string{call("0", "a"), user(`"Go on."`), call("0", "b"), result("0", "2", false)},
			want:  []string{"call a", "prompt Go on.", "call b ok 2"},
		},
		"a failure in the background": {
			lines: []string{call("a", "make"), result("a", detached, false), user(`"Hurry."`), user(failedTask), user(failedTask)},
			want:  []string{"prompt Hurry.", "call make failed Exit code 2"},
		},
		"an end that was only queued": {
			lines: []string{call("a", "make"), `{"type":"queue-operation","content":` + failedTask + `}`, result("a", detached, false)},
			want:  []string{"call make failed Exit code 2"},
		},
		"an end that the agent polled": {
			lines: []string{
				call("a", "make"), result("a", detached, false),
				agent(`[{"type":"tool_use","id":"b","name":"TaskOutput","input":{"task_id":"b1"}}]`),
				result("b", "", false, `"toolUseResult":{"task":{"status":"failed","exitCode":2,"output":"red"}}`),
			},
			want: []string{"call ok", "call make failed Exit code 2 red"},
		},
		"no end in the background": {
			lines: []string{call("a", "make"), result("a", "", false, `"toolUseResult":{"backgroundTaskId":"b1"}`), user(`"Hurry."`)},
			want:  []string{"prompt Hurry.", "call make"},
		},
		"a reminder for the model": {
			lines: []string{call("a", "ls"), result("a", "x\n<system-reminder>error</system-reminder>\n", false)},
			want:  []string{"call ls ok x"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			steps, skipped := read(t, map[string]string{"s.jsonl": strings.Join(c.lines, "\n")})
			simtest.Equal(t, steps, c.want)
			simtest.Equal(t, skipped, nil)
		})
	}
}

func TestSubagentsJoinTheirSessionInTheOrderThatCallsEnded(t *testing.T) {
	steps, _ := read(t, map[string]string{
		"s.jsonl":                       user(`"Go."`, at(1)) + "\n" + call("a", "delegate", at(2)) + "\n" + result("a", "", false, at(9)),
		"s/subagents/agent-1.jsonl":     call("b", "nested", at(3)) + "\n" + result("b", "", false, at(4)),
		"s/subagents/agent-1.meta.json": `{"agentType":"Explore"}`,
		"agent-2.jsonl":                 call("c", "beside", at(5), `"sessionId":"s"`) + "\n" + result("c", "", false, at(6)),
		"agent-3.jsonl":                 user(`"Warmup"`, `"sessionId":"other"`) + "\n" + agent(`"Ready."`),
	})
	simtest.Equal(t, steps, []string{"prompt Go.", "Explore call nested ok", "subagent call beside ok", "call delegate ok"})
}

func TestCallsInProgressRecordsAreCountedOnce(t *testing.T) {
	progress := func(record string) string {
		return `{"type":"progress","parentToolUseID":"p","data":{"type":"agent_progress","message":` + record + `,"agentId":"1"}}`
	}
	first, firstResult := call("b", "first", at(3), `"uuid":"u1"`, `"agentId":"1"`), result("b", "", false, at(4), `"uuid":"u2"`)
	own := strings.Join([]string{
		agent(`[{"type":"tool_use","id":"p","name":"Agent","input":{"subagent_type":"Explore"}}]`, at(2)),
		progress(user(`"No, look again."`)), progress(first), progress(first), progress(firstResult),
		progress(call("c", "second", at(5))), progress(result("c", "Exit code 1", true, at(6))),
		result("p", "", false, at(9)),
	}, "\n")
	for name, files := range map[string]map[string]string{
		"with no file of the subagent's": {"s.jsonl": own},
		"with a file that has only some": {
			"s.jsonl": own, "s/subagents/agent-1.jsonl": first + "\n" + firstResult, "s/subagents/agent-1.meta.json": `{"agentType":"Explore"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			steps, _ := read(t, files)
			simtest.Equal(t, steps, []string{"Explore call first ok", "Explore call second failed Exit code 1", "call ok"})
		})
	}
}

func TestUnreadableLinesAreNamedAndTheRestIsRead(t *testing.T) {
	torn := user(`"torn"`)[:30]
	steps, skipped := read(t, map[string]string{"s.jsonl": strings.Join([]string{
		call("a", "cat big"), result("a", strings.Repeat("x", 15<<20), false),
		"not json", strings.Repeat("y", host.MaxRecord+2), torn + user(`"after a tear"`), "nor this", user(`"last"`),
	}, "\n")})
	if len(steps) != 3 || len(steps[0]) > session.MaxLine || steps[1] != "prompt after a tear" || steps[2] != "prompt last" {
		t.Errorf("steps: %.60q", steps)
	}
	var lines []int
	count := 0
	for _, skip := range skipped {
		lines, count = append(lines, skip.Line), count+skip.Count
	}
	if count != 4 || lines[0] != 3 || skipped[1].String() != "s.jsonl:4: the line is over the limit of 64 MiB" {
		t.Errorf("skipped: %v", skipped)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(call("a", "ls") + "\n" + result("a", refusal, true) + user(`"[Request interrupted by user]"`))
	f.Add(result("a", "</system-reminder>", false) + `{"type":"attachment","attachment":{"type":"queued_command"}}`)
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, text string) {
		simtest.Must(t, os.WriteFile(path, []byte(text), 0o600))
		got := transcript.Archive{}.Read(host.Stored{Files: []string{path}}, host.Depth{Depth: capture.Depth{MaxOutput: 2000}})
		for _, step := range got.Steps {
			line := step.Line()
			if len(line) > session.MaxLine || session.ParseLine(line, session.Dialects{claude.Dialect{}}).Kind != step.Kind {
				t.Errorf("not a log line: %s", line)
			}
		}
	})
}
