package hook_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/friction"
	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func TestOnlyThePersonRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		result string
		dialog bool
		by     session.Stopper
	}{
		"on the screen":             {result: "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nStay in plan mode", by: session.ByPerson},
		"through the SDK":           {result: "Not that file.", dialog: true, by: session.ByPerson},
		"a rule":                    {result: "Permission to use Bash with command rm x has been denied.", by: session.ByRule},
		"nobody to ask":             {result: "This command requires approval", by: session.ByRule},
		"a hook":                    {result: "PreToolUse:Bash hook error: Use pnpm here", by: session.ByHook},
		"auto mode":                 {result: "Permission for this action was denied by the Claude Code auto mode classifier. Reason: risky", by: session.ByMode},
		"no auto mode":              {result: "Auto mode is unavailable: its safety check does not run for this session", by: session.ByMode},
		"plan mode":                 {result: "<tool_use_error>Cannot write to a.go while in plan mode.</tool_use_error>", by: session.ByMode},
		"bare words, and no dialog": {result: "Blocked: never force push here", by: session.ByHook},
		"a rule, after a dialog":    {result: "This command requires approval", dialog: true, by: session.ByRule},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			s := h.Start("s")
			call := s.Shell("rm x")
			if c.dialog {
				s.Send(sim.Payload{Event: claude.PermissionRequest})
			}
			call.Refuse(c.result)
			steps := simtest.Steps(t, h, "s")
			simtest.Equal(t, steps[0].Outcome, session.Denied)
			simtest.Contains(t, steps[0].Line(), `"by":"`+string(c.by)+`"`)
			refusals := 0
			if c.by == session.ByPerson {
				refusals = 1
			}
			simtest.Equal(t, session.Count(steps).Refusals, refusals)
			simtest.Equal(t, len(friction.Find(steps, nil).Signals), refusals)
		})
	}
}

func TestAutoModeIsKnownWhateverItsWords(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s").WithID("toolu_1")
	call := s.Shell("rm x")
	s.Send(sim.Payload{Event: claude.PermissionDenied, Tool: "Bash", ToolID: "toolu_1", Input: sim.Input{Command: "rm x"}})
	call.Refuse("No, that is too risky.")
	step := simtest.Steps(t, h, "s")[0]
	simtest.Equal(t, step.StoppedBy, session.ByMode)
	simtest.Equal(t, step.Out, "No, that is too risky.")
}

func TestTheSandboxFailsACallThatRan(t *testing.T) {
	h := simtest.Host(t)
	h.Start("s").Shell("go test").Fail("Exit code 1\nno cache\n<sandbox_violations>\ndeny file-write /cache\n</sandbox_violations>")
	step := simtest.Steps(t, h, "s")[0]
	simtest.Equal(t, step.Outcome, session.Failed)
	simtest.Equal(t, step.StoppedBy, session.BySandbox)
}

func TestALineWithoutAStopperGoesByItsWords(t *testing.T) {
	const line = `{"v":2,"tool":"Bash","ok":false,"why":"denied","out":"Auto mode is unavailable"}`
	simtest.Equal(t, session.ParseLine(line, session.Dialects{claude.Dialect{}}).StoppedBy, session.ByMode)
}

func TestAFailureInTheBackgroundGetsItsAdvice(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	file := filepath.Join(t.TempDir(), "b1.output")
	simtest.Write(t, file, strings.TrimPrefix(simtest.NoTarget, "Exit code 2\n")+"\n\n[exited with code 2]\n")
	s := h.Start("s")
	s.Shell("make check").Detach("b1")
	simtest.Equal(t, s.Notify("b1", 2, file), advice)
	simtest.Equal(t, simtest.Steps(t, h, "s")[0].Out, simtest.NoTarget)
}

func TestSavedOutputIsNoWayAroundSecrecy(t *testing.T) {
	const secret = "Zq8vLm3Xw7Rt5Yb2Nc9Hd4Jf"
	for name, c := range map[string]struct{ command, file, content string }{
		"a secret file's contents": {"cat .env", "b1.output", "PLAIN=" + secret},
		"a file named in the clipped part of a command": {
			"echo " + strings.Repeat("x ", 4000) + "; cat .env; echo " + strings.Repeat("y ", 4000), "b1.output", "PLAIN=" + secret,
		},
		"a key":                       {"make deploy", "b1.output", "using sk-" + "ant-api03-" + secret},
		"a file that is not a task's": {"make deploy", ".env", "PLAIN=" + secret},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			file := filepath.Join(t.TempDir(), c.file)
			simtest.Write(t, file, c.content)
			s := h.Start("s")
			s.Shell(c.command).Detach("b1")
			s.Notify("b1", 0, file)
			simtest.Equal(t, outline(t, h, "s"), "Bash:ok")
			if line := simtest.Steps(t, h, "s")[0].Line(); strings.Contains(line, secret) {
				t.Errorf("the log holds the secret: %s", line)
			}
		})
	}
}

func TestAFailureAtTheEndOfSavedOutputIsFound(t *testing.T) {
	for name, lines := range map[string]int{"long": 4000, "too long to read whole": 400_000} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			file := filepath.Join(t.TempDir(), "tool-results", "b1.txt")
			simtest.Write(t, file, strings.Repeat("compiled a file\n", lines)+"bash: gen: command not found\n")
			h.Start("s").Send(sim.Payload{
				Event: claude.PostToolUse, Tool: "Bash", ToolID: "toolu_1", Input: sim.Input{Command: "./build.sh; gen; true"},
				Response: map[string]string{"stdout": "compiled a file", "persistedOutputPath": file},
			})
			signals := friction.Find(simtest.Steps(t, h, "s"), nil).Signals
			if len(signals) != 1 || signals[0].Kind != friction.MaskedFailure {
				t.Errorf("signals: %+v", signals)
			}
		})
	}
}

func TestWordsTypedWithAYesAreLoggedOnce(t *testing.T) {
	yes := func(words string) string {
		return `{"type":"user","message":{"content":[{"type":"tool_result","content":""},{"type":"text","text":"` + words +
			`"}]},"permissionDecision":{"decision":"accept","source":"user_temporary"}}` + "\n"
	}
	h := simtest.Host(t)
	path := filepath.Join(t.TempDir(), "s.jsonl")
	s := h.Start("s")
	simtest.Write(t, path, yes("before the dialog"))
	s.Send(sim.Payload{Event: claude.PermissionRequest, Transcript: path})
	simtest.Write(t, path, yes("before the dialog")+yes("never npm"))
	denied := sim.Payload{Tool: "Bash", ToolID: "toolu_1", Input: sim.Input{Command: "rm x"}, Response: "Not that."}
	s.Send(sim.Payload{Event: claude.PostToolBatch, Transcript: path, Calls: []sim.Payload{denied}})
	simtest.Equal(t, outline(t, h, "s"), "prompt Bash:denied")
	s.Send(sim.Payload{Event: claude.Stop, Transcript: path})
	simtest.Write(t, path, yes("before the dialog")+yes("never npm")+yes("written late"))
	s.Send(sim.Payload{Event: claude.SessionEnd, Transcript: path})

	var typed []string
	for _, step := range simtest.Steps(t, h, "s") {
		if step.Kind == session.Prompt {
			typed = append(typed, step.Text)
		}
	}
	simtest.Equal(t, typed, []string{"never npm", "written late"})
}

func TestAPromptScheduledByAnEarlierSessionIsNotThePersons(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, ".claude", "scheduled_tasks.json"), `{"tasks": [{"prompt": "No, check again"}]}`)
	s := h.Start("s")
	s.Prompt("No, check again")
	s.Prompt("Thanks")
	simtest.Equal(t, outline(t, h, "s"), "prompt")
}

func TestAnUnattendedSessionIsWorkOnlyWithCalls(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	s := h.Start("s")
	s.Prompt("No, that's wrong. " + strings.Repeat("Summarise it. ", 1000))
	s.Stop("A summary.")
	steps := simtest.Steps(t, h, "s")
	simtest.Equal(t, len(session.Work(steps, 0)), 0)
	if size := len(steps[0].Line()); size > session.MaxLine {
		t.Errorf("the prompt's line has %d bytes", size)
	}

	s.Shell("ls").Succeed("")
	simtest.Equal(t, session.Count(session.Work(simtest.Steps(t, h, "s"), 0)).Prompts, 1)
}

func TestACallThatBeganBeforeAFailureIsNotItsFix(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	s.Shell("make build").Detach("task1")
	h.Now = h.Now.Add(time.Minute)
	s.Shell("make check").Fail("Exit code 2\nmake: *** No rule to make target 'check'.  Stop.")
	s.Notify("task1", 0, "")
	incidents := friction.Incidents(simtest.Steps(t, h, "s"))
	simtest.Equal(t, len(incidents), 1)
	simtest.Equal(t, incidents[0].WorkedNext, "")
}
