package hook_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// outline gives a word or two for each step of a log.
func outline(t *testing.T, h *sim.Host, id string) string {
	t.Helper()
	var words []string
	for _, s := range simtest.Steps(t, h, id) {
		word := string(s.Kind)
		if s.Kind == session.Call {
			word = s.Tool + ":" + cmp.Or(string(s.Outcome), "unknown")
		}
		words = append(words, strings.TrimSuffix(word+"@"+s.Agent, "@"))
	}
	return strings.Join(words, " ")
}

func reasons(t *testing.T, h *sim.Host) (lines []string) {
	t.Helper()
	entries, err := h.Store().Worthy().Entries()
	simtest.Must(t, err)
	for _, e := range entries {
		lines = append(lines, e.Reasons)
	}
	return lines
}

func TestRecordings(t *testing.T) {
	for name, want := range map[string]struct {
		steps   string
		reasons []string
	}{
		"smooth": {
			"prompt Read:ok Read:ok Edit:ok Edit:ok Edit:ok Bash:ok Bash:ok Bash:ok reply",
			[]string{"3 edits across 2 files + committed during session"},
		},
		"friction": {
			"prompt Read:ok Read:ok Edit:rejected Edit:ok Bash:failed Bash:failed Bash:failed Bash:ok Skill:ok " +
				"Bash:failed Bash:ok Edit:ok Read:failed Bash:denied reply prompt Edit:ok Bash:ok reply",
			[]string{"ran tests + 2 edits + 6 failed calls"},
		},
		"lifecycle": {steps: "prompt Bash:ok@general-purpose Agent:ok reply compact prompt Bash:ok reply"},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
			if got := outline(t, h, simtest.Replay(t, h, name)); got != want.steps {
				t.Errorf("steps:\n got %s\nwant %s", got, want.steps)
			}
			if got := reasons(t, h); !slices.Equal(got, want.reasons) {
				t.Errorf("worthy lines: %q, want %q", got, want.reasons)
			}
		})
	}
}

func TestEachCallIsLoggedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		play func(*sim.Session)
		want string
	}{
		"escaped, then a prompt": {func(s *sim.Session) {
			s.Shell("rm -r x")
			s.Prompt("no")
			s.Prompt("really")
		}, "Bash:interrupted prompt prompt"},
		"escaped, then the end": {func(s *sim.Session) { s.Shell("rm -r x"); s.End() }, "Bash:interrupted"},
		"denied, and reported twice": {func(s *sim.Session) {
			call := s.Shell("rm -r x")
			call.Refuse("Not now.")
			call.Refuse("Not now.")
			s.Stop("ok")
		}, "Bash:denied reply"},
		"running while the person types": {func(s *sim.Session) {
			call := s.Shell("make")
			s.Send(sim.Payload{Event: claude.UserPromptSubmit, Prompt: "and then lint"})
			call.Succeed("")
		}, "prompt Bash:ok"},
		"a subagent still running at the next prompt": {func(s *sim.Session) {
			call := s.Subagent("Explore").Shell("make")
			s.Stop("started")
			s.Prompt("meanwhile")
			call.Succeed("")
		}, "reply prompt Bash:ok@Explore"},
		"a subagent still running at the end": {func(s *sim.Session) {
			s.Subagent("Explore").Shell("make")
			s.End()
		}, "Bash:unknown@Explore"},
		"one of two subagents stopped": {func(s *sim.Session) {
			stopped := s.Subagent("Plan")
			s.Subagent("Explore").Shell("make")
			stopped.Shell("make")
			stopped.Stop("")
		}, "Bash:interrupted@Plan"},
		"cancelled for a sibling's failure": {func(s *sim.Session) {
			s.Reject("Bash", sim.Input{Command: "ls"}, "Sibling tool call errored")
		}, "Bash:unknown"},
		"denied by a rule before running": {func(s *sim.Session) {
			s.Reject("Read", sim.Input{FilePath: "/x"}, "File is in a directory that is denied by your permission settings.")
		}, "Read:denied"},
		"interrupted while running": {func(s *sim.Session) {
			s.Send(sim.Payload{Event: claude.PostToolUseFailure, Tool: "Bash", ToolID: "t", Error: "killed", Interrupt: true})
		}, "Bash:interrupted"},
		"stderr on a success": {func(s *sim.Session) {
			s.Send(sim.Payload{Event: claude.PostToolUse, Tool: "Bash", ToolID: "t", Response: map[string]string{"stderr": "error: x"}})
		}, "Bash:ok"},
		"a handback that ends after its subagent": {func(s *sim.Session) {
			sub := s.Subagent("Explore")
			call := sub.Begin("SubagentHandback", sim.Input{})
			sub.Stop("")
			call.Succeed("")
			s.Prompt(`<agent-message from="a1">You left out the index.</agent-message>`)
		}, "SubagentHandback:ok@Explore"},
		"in the background until the next turn": {func(s *sim.Session) {
			s.Shell("make check").Detach("b1")
			s.Stop("started")
			s.Prompt("meanwhile")
			s.Notify("b1", 2, "")
			s.Notify("b1", 2, "")
			s.End()
		}, "reply prompt Bash:failed"},
		"in the background at the end": {func(s *sim.Session) {
			sub := s.Subagent("Explore")
			sub.Shell("make serve").Detach("b1")
			sub.Stop("")
			s.Shell("make watch").Detach("b2")
			s.End()
		}, "Bash:unknown@Explore Bash:unknown"},
		"in the background until stopped": {func(s *sim.Session) {
			s.Shell("make serve").Detach("b1")
			s.Begin("TaskStop", map[string]string{"task_id": "b1"}).Succeed("")
		}, "TaskStop:ok Bash:unknown"},
		"one id for every call": {func(s *sim.Session) {
			same, edit := s.WithID("Edit:0"), sim.Input{FilePath: "a", Old: "x", New: "y"}
			same.Begin("Edit", edit).Succeed("")
			same.Reject("Edit", edit, "String to replace not found in file.")
			same.Reject("Edit", edit, "String to replace not found in file.")
			same.Begin("Edit", edit).Fail("File is locked.")
			same.Begin("Edit", edit).Refuse("Not that one.")
			same.Begin("Edit", edit)
			s.End()
		}, "Edit:ok Edit:rejected Edit:rejected Edit:failed Edit:denied Edit:interrupted"},
		"a scheduled prompt, and the same words once it is gone": {func(s *sim.Session) {
			s.Send(sim.Payload{Event: claude.Stop, Crons: []sim.Cron{{Prompt: "No, check again"}}})
			s.Prompt("No, check again")
			s.Stop("checked")
			s.Prompt("No, check again")
		}, "reply prompt"},
		"a scheduled prompt after a resume": {func(s *sim.Session) {
			s.Begin("CronCreate", map[string]string{"prompt": "No, check again"}).Succeed("")
			s.End()
			s.Send(sim.Payload{Event: claude.SessionStart, Source: "resume"})
			s.Prompt("No, check again")
		}, "CronCreate:ok"},
		"not typed by a person": {func(s *sim.Session) {
			s.Prompt("<task-notification>no, that's wrong</task-notification>")
			s.Prompt("/review 12")
			s.Prompt("<ide_opened_file>a.go</ide_opened_file>/etc/hosts is wrong")
		}, "context prompt"},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			s := h.Start("s")
			s.Prompt("go")
			c.play(s)
			if got := outline(t, h, "s"); got != "prompt "+c.want {
				t.Errorf("got %s, want prompt %s", got, c.want)
			}
		})
	}
}

func TestACallLoggedLongBeforeItsBatchIsNoDenial(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	read := sim.Payload{Event: claude.PostToolUse, Tool: "Read", ToolID: "early", Response: "text"}
	s.Send(read)
	sub := s.Subagent("Explore")
	for range 100 {
		sub.Read("a", strings.Repeat("x ", 1000))
	}
	s.Send(sim.Payload{Event: claude.PostToolBatch, Calls: []sim.Payload{read}})
	call := s.Shell("rm x")
	s.Send(sim.Payload{Event: claude.PermissionRequest})
	call.Refuse("No.")
	if tally := session.Count(simtest.Steps(t, h, "s")); tally.Calls != 102 || tally.Refusals != 1 {
		t.Errorf("%d calls and %d refusals, want 102 and 1", tally.Calls, tally.Refusals)
	}
}

func TestNoSecretReachesTheDisk(t *testing.T) {
	const body = "Zq8vLm3Xw7Rt5Yb2Nc9Hd4Jf"
	key := "sk-" + "ant-api03-" + body
	h := simtest.Host(t)
	s := h.Start("s")
	s.Prompt("use " + key)
	s.Shell("curl -H 'Authorization: Bearer " + body + "' https://u:" + body + "@example.com").Fail("bad key " + key)
	for pad := 950; pad < 1010; pad += 7 { // across the clip point
		s.Shell("cat log").Succeed(strings.Repeat("x", pad) + " " + key + " " + strings.Repeat("y ", 5000))
	}
	s.Begin("mcp__db__connect", map[string]map[string]string{"options": {"password": body}}).Succeed("")
	s.Read(".env", "PLAIN="+body)
	s.Edit("deploy/prod.env", "A="+body, "B="+body)
	s.Reject("Edit", sim.Input{FilePath: ".env", Old: body}, "String to replace not found in file.\nString: "+body)
	for _, command := range []string{"cat .env", "cd x && head -3 ~/.ssh/id_ed25519", "for f in .env*; do cat $f; done",
		`python3 -c "print(open('.env').read())"`, "source .env && env", "git show HEAD:.env", "find . -name .env | xargs cat"} {
		s.Shell(command).Succeed("PLAIN=" + body)
	}
	s.Shell("git diff").Succeed("diff --git a/.env b/.env\n+PLAIN=" + body)
	s.Shell("cat > .env <<EOF\nPLAIN=" + body + "\nEOF").Succeed("")
	s.Shell("echo PLAIN=" + body + " >> .env.local").Succeed("")
	s.Stop("The key is " + key)
	s.Shell("login --password " + body) // left running
	h.Pipe(`{"hook_event_name":"Stop","session_id":"` + key + `/"}`)

	for name, text := range simtest.Files(t, h.Home) {
		if strings.Contains(text, body[:8]) || strings.Contains(text, body[len(body)-8:]) {
			t.Errorf("%s holds a secret:\n%.3000s", name, text)
		}
	}
	if simtest.TakeFaults(h) == "" {
		t.Error("the bad session id was not noted")
	}
}

func TestOrdinaryWorkNearSecretFilesIsKept(t *testing.T) {
	const out = "4f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39 token = getToken()"
	h := simtest.Host(t)
	s := h.Start("s")
	for _, command := range []string{"source .env && make test", "ls -la .env", "cat .env.example", "git commit -m 'Ignore .env'", "grep -r process.env src"} {
		s.Shell(command).Succeed(out)
		if steps := simtest.Steps(t, h, "s"); steps[len(steps)-1].Out != out || steps[len(steps)-1].Command != command {
			t.Errorf("%s was logged as %s", command, steps[len(steps)-1].Line())
		}
	}
}

func TestACallWhoseHookWasKilledAfterLoggingIsLoggedOnce(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	call := sim.Payload{Tool: "Bash", ToolID: "call_0", Input: sim.Input{Command: "ls"}, Response: "cart.py"}
	send := func(event string) {
		p := call
		p.Event, p.Calls = event, []sim.Payload{call}
		s.Send(p)
	}
	send(claude.PreToolUse)
	marks := simtest.Files(t, filepath.Join(h.Store().Dir(), "calls"))
	simtest.Equal(t, len(marks), 1)
	send(claude.PostToolUse)
	for name, text := range marks { // as if it had not got to removing the call's mark
		simtest.Write(t, filepath.Join(h.Store().Dir(), "calls", filepath.Base(name)), text)
	}
	send(claude.PostToolBatch)
	simtest.Equal(t, len(simtest.Steps(t, h, "s")), 1)
}
