package codex_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/hook"
	"retro/internal/host/codex"
	"retro/internal/host/hosts"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// A thread is a session of Codex, on a machine that also has Claude Code.
type thread struct {
	t *testing.T
	*sim.Host
	source, records string
}

// send runs the real hook on an event, about `make check` if it is a call's, and returns its answer.
func (th *thread) send(event, id string) string {
	path := filepath.Join(th.Home, "rollout.jsonl")
	first := new(rawjson.Object).Text("cwd", th.Project).Text("source", th.source).Value()
	writeRollout(th.t, path, `{"payload":`+string(first)+"}\n"+th.records)
	payload := new(rawjson.Object).Text("hook_event_name", event).Text("session_id", "codex").Text("transcript_path", path).
		Text("prompt", "Go.").Text("tool_name", "Bash").Text("tool_use_id", id).Raw("tool_input", `{"command":"make check"}`)
	hooks, _ := hosts.Hooks("codex", th.Env())
	var out strings.Builder
	th.Now = th.Now.Add(time.Second)
	hook.Run(strings.NewReader(string(payload.Value())), &out, hooks, th.Env(), th.Now, hosts.Dialects()...)
	return out.String()
}

func (th *thread) fail(id string) {
	output := rawjson.AppendString(nil, "make: *** No rule to make target 'check'.  Stop.")
	th.records += `{"payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"` + id + `","exit_code":2,"aggregated_output":` + string(output) + "}}}\n"
}

func TestACommandThatIsPolledAfterItsTurnIsLoggedOnce(t *testing.T) {
	th := &thread{t: t, Host: simtest.Host(t), source: "cli"}
	simtest.Learn(t, th.Host, "")
	th.send("PreToolUse", "c1")
	th.fail("c1")
	simtest.Equal(t, strings.Contains(th.send("Stop", ""), "block"), false)
	th.send("PostToolUse", "c1")
	steps := simtest.Steps(t, th.Host, "codex")
	simtest.Equal(t, len(steps), 1)
	simtest.Equal(t, steps[0].Outcome, session.Failed)
}

func TestAdviceIsUnreadUntilTheModelGetsAResult(t *testing.T) {
	for between, wantActs := range map[string]int{"": 1, `{"payload":{"type":"custom_tool_call_output"}}` + "\n": 0} {
		th := &thread{t: t, Host: simtest.Host(t), source: "cli"}
		simtest.Learn(t, th.Host, "")
		for _, id := range []string{"c1", "c2"} {
			th.send("PreToolUse", id)
			th.fail(id)
			th.send("PostToolUse", id)
			th.records += between
		}
		steps := simtest.Steps(t, th.Host, "codex")
		simtest.Equal(t, steps[0].Lesson, "make-check")
		simtest.Equal(t, len(steps[1].Acts), wantActs)
	}
}

func TestOnlyAPersonIsNudgedAndInCodexsWords(t *testing.T) {
	th := &thread{t: t, Host: simtest.Host(t), source: "exec"}
	th.Vars["RETRO_BATCH_MIN_SESSIONS"] = "1"
	simtest.WorthySessions(th.Host, "a")
	simtest.Equal(t, th.send("UserPromptSubmit", ""), "")
	th.source = "cli"
	simtest.Contains(t, th.send("UserPromptSubmit", ""), "offer a retro ($retro:retro)")
}

func TestAChangedLessonIsNamedInCodexsWords(t *testing.T) {
	th := &thread{t: t, Host: simtest.Host(t), source: "cli"}
	simtest.Learn(t, th.Host, "")
	simtest.Must(t, th.Store().Project(th.Project).SaveChanged("It has changed. /retro shows it again."))
	simtest.Contains(t, th.send("UserPromptSubmit", ""), "$retro:retro shows it again")
}

// newThread returns a thread on a machine where Claude Code has made the data folder.
func newThread(t *testing.T) *thread {
	t.Helper()
	th := &thread{t: t, Host: simtest.Host(t)}
	th.Start("claude").Prompt("Go.")
	return th
}

// sendIn runs the real hook on an event in a folder, and returns its answer. members are the payload's others, as JSON.
func (th *thread) sendIn(cwd, event, members string) string {
	path := filepath.Join(th.Home, "rollout.jsonl")
	writeRollout(th.t, path, `{"payload":`+string(new(rawjson.Object).Text("cwd", th.Project).Text("source", "cli").Value())+"}\n")
	payload := new(rawjson.Object).Text("hook_event_name", event).Text("session_id", "codex").Text("transcript_path", path).Text("cwd", cwd).Value()
	hooks, _ := hosts.Hooks("codex", th.Env())
	var out strings.Builder
	hook.Run(strings.NewReader("{"+members+","+string(payload[1:])), &out, hooks, th.Env(), th.Now, hosts.Dialects()...)
	return out.String()
}

func shellCall(command string) string {
	return `"tool_name":"Bash","tool_use_id":"c","tool_input":` + string(codex.CommandInput(command))
}

func TestRulesSeeAPatchAmongOtherCommands(t *testing.T) {
	th := newThread(t)
	simtest.Learn(t, th.Host, `,"rule":{"protect":{"files":"/gen"}}`)
	patch := func(file string) string { return "*** Begin Patch\n*** Add File: " + file + "\n+a\n*** End Patch" }
	for command, stopped := range map[string]bool{
		"apply_patch <<E\n" + patch("gen/a") + "\nE\necho done":  true,
		"apply_patch <<E\n" + patch("a") + "\nE\necho x >gen/a":  true,
		"ls && cd gen && apply_patch <<E\n" + patch("a") + "\nE": true,
		"apply_patch '" + patch("gen/a") + "'":                   true,
		"ls && apply_patch <<E\n" + patch("a") + "\nE":           false,
		"cat >example.patch <<E\n" + patch("gen/a") + "\nE":      false,
	} {
		if answer := th.sendIn(th.Project, "PreToolUse", shellCall(command)); strings.Contains(answer, "is protected") != stopped {
			t.Errorf("%q: got %q", command, answer)
		}
	}
}

func TestSecretsThatOnlyTheCallsSurroundingsShow(t *testing.T) {
	for name, c := range map[string]struct {
		dir, command string
		isKept       bool
	}{
		"a working folder":      {dir: ".kube", command: "cat config"},
		"a change of folder":    {command: "cd ~/.docker && cat config.json"},
		"a shell to type into":  {command: "bash --norc"},
		"a patch in the line":   {command: "ls && apply_patch <<E\n*** Begin Patch\n*** Add File: .env\n+COLOUR=mauve\n*** End Patch\nE"},
		"another hidden folder": {dir: ".github", command: "cat config", isKept: true},
		"a field's name":        {dir: ".trees", command: "jq .key a.json", isKept: true},
		"a shell with a script": {command: "bash <<E\nls\nE", isKept: true},
	} {
		t.Run(name, func(t *testing.T) {
			th := newThread(t)
			for _, event := range []string{"PreToolUse", "PostToolUse"} {
				th.sendIn(filepath.Join(th.Home, c.dir), event, shellCall(c.command)+`,"tool_response":"COLOUR=mauve"`)
			}
			line := simtest.Steps(t, th.Host, "codex")[0].Line()
			simtest.Equal(t, strings.Contains(line, "mauve"), c.isKept)
		})
	}
}

func TestASessionThatIsResumedElsewhereGoesByThatProject(t *testing.T) {
	th := newThread(t)
	other := t.TempDir()
	simtest.Write(t, filepath.Join(other, "retro.config.json"), `{"enabled": false}`)
	th.sendIn(th.Project, "SessionStart", `"source":"startup"`)
	th.sendIn(th.Project, "UserPromptSubmit", `"prompt":"Here."`)
	th.sendIn(other, "SessionStart", `"source":"resume"`)
	th.sendIn(other, "UserPromptSubmit", `"prompt":"There."`)
	simtest.Equal(t, len(simtest.Steps(t, th.Host, "codex")), 1)

	th.sendIn(th.Project, "SessionStart", `"source":"resume"`)
	th.sendIn(th.Project, "UserPromptSubmit", `"prompt":"Here again."`)
	simtest.Equal(t, len(simtest.Steps(t, th.Host, "codex")), 2)
}
