package hook_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/failure"
	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

const advice = "[retro] Run make test. (Lesson make-check, approved by the user.)"

func check(s *sim.Session) (told string) {
	s.Edit("a.py", "1", "2") // so that no loop is seen
	return s.Shell("make check").Fail(simtest.NoTarget)
}

func TestAdviceComesOncePerAgentAndAgainAfterACompaction(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	s := h.Start("s")
	sub := s.Subagent("Explore")
	quiet := s.Shell("make lint").Fail("Exit code 2\nmake: *** No rule to make target 'lint'.  Stop.") + s.Shell("cat log").Succeed(simtest.NoTarget)
	masked := s.Shell("cd api && make check 2>&1 | tail").Succeed(strings.TrimPrefix(simtest.NoTarget, "Exit code 2\n"))
	simtest.Equal(t, []string{quiet, masked, check(s), check(sub), check(sub)}, []string{"", advice, "", advice, ""})
	s.Compact()
	simtest.Equal(t, []string{check(s), check(sub)}, []string{advice, ""})

	h.Project = t.TempDir()
	simtest.Equal(t, check(h.Start("elsewhere")), "")
}

func TestAdviceIsShortAndAsTheDialogShowedIt(t *testing.T) {
	h := simtest.Host(t)
	dialog := simtest.Learn(t, h, `,"advice":"`+strings.Repeat("長い ", 300)+`"`)
	told := check(h.Start("s"))
	spoken, _, _ := strings.Cut(strings.TrimPrefix(told, "[retro] "), " (Lesson")
	simtest.Equal(t, utf8.RuneCountInString(told), 399)
	simtest.Contains(t, dialog, "Advice to the agent: "+spoken+"\n")
}

func TestOnlyAnAcceptedLessonSpeaks(t *testing.T) {
	h := simtest.Host(t)
	speaks := func(id string) bool {
		s := h.Start(id)
		return s.Shell("make check").Verdict.Decision != "" || check(s) != ""
	}
	simtest.Learn(t, h, `,"guard":"make check"`)
	h.Vars["RETRO_RECALL"] = "false"
	simtest.Equal(t, speaks("off"), false)
	delete(h.Vars, "RETRO_RECALL")
	simtest.Equal(t, speaks("on"), true)
	simtest.Contains(t, simtest.Decide(t, h.Start("retro"), "make-check", "reject", ""), "switched off")
	simtest.Equal(t, speaks("rejected"), false)
	simtest.Decide(t, h.Start("retro"), "make-check", "later", "")
	simtest.Equal(t, speaks("open"), false)
}

func TestAGuardDeniesOnceAndIsNoFriction(t *testing.T) {
	h := simtest.Host(t)
	simtest.Contains(t, simtest.Learn(t, h, `,"guard":"make check"`), "Guard: `make check`", "would have stopped 2 calls")
	s := h.Start("s")
	call := s.Shell("make check")
	call.Refuse("PreToolUse:Bash hook error: " + call.Verdict.Reason)
	simtest.Contains(t, call.Verdict.Reason, advice)
	simtest.Equal(t, call.Verdict.Decision, "deny")
	retry := s.Subagent("Explore").Shell("make check")
	retry.Succeed("OK")
	simtest.Equal(t, retry.Verdict.Decision, "")
	s.End()
	steps := simtest.Steps(t, h, "s")
	tally := session.Count(steps)
	simtest.Equal(t, outline(t, h, "s"), "Bash:guarded Bash:ok@Explore")
	simtest.Equal(t, tally.Failures+tally.Refusals, 0)
}

func TestTheLoopBreaker(t *testing.T) {
	// A move returns what the hook tells the agent.
	type move func(*sim.Session) string
	fail := func(s *sim.Session) string { return s.Shell("make check").Fail(simtest.NoTarget) }
	failOtherwise := func(s *sim.Session) string { return s.Shell("false").Fail("Exit code 1") }
	failInSubagent := func(s *sim.Session) string { return fail(s.Subagent("Explore")) }
	look := func(s *sim.Session) string { return s.Shell("ls -l").Succeed("Makefile") }
	editByShell := func(s *sim.Session) string { return s.Shell("sed -i s/a/b/ Makefile").Succeed("") }
	edit := func(s *sim.Session) string {
		s.Edit("Makefile", "a", "b")
		return ""
	}
	missEdit := func(s *sim.Session) string {
		return s.Reject("Edit", sim.Input{FilePath: "a", Old: "x"}, "String to replace not found in file.")
	}
	missFile := func(name string) move {
		return func(s *sim.Session) string {
			return s.Begin("Read", sim.Input{FilePath: name}).Fail("File does not exist.")
		}
	}
	for name, c := range map[string]struct {
		moves    []move
		speaksAt []int // counted from 1
	}{
		"only the third of five":     {moves: []move{fail, fail, fail, fail, fail}, speaksAt: []int{3}},
		"looking changes nothing":    {moves: []move{fail, look, fail, look, fail}, speaksAt: []int{5}},
		"an edit between":            {moves: []move{fail, fail, edit, fail, fail}},
		"an edit by the shell":       {moves: []move{fail, fail, editByShell, fail}},
		"another failure between":    {moves: []move{fail, fail, failOtherwise, fail}},
		"subagents count apart":      {moves: []move{fail, failInSubagent, fail, failInSubagent, fail}, speaksAt: []int{5}},
		"the same missed edit":       {moves: []move{missEdit, missEdit, missEdit}, speaksAt: []int{3}},
		"three different lost files": {moves: []move{missFile("a"), missFile("b"), missFile("c")}},
	} {
		t.Run(name, func(t *testing.T) {
			s := simtest.Host(t).Start("s")
			var spokeAt []int
			for i, play := range c.moves {
				if strings.Contains(play(s), "three times in a row") {
					spokeAt = append(spokeAt, i+1)
				}
			}
			simtest.Equal(t, spokeAt, c.speaksAt)
		})
	}
}

func TestKeepingNoOutputHidesNoFailure(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	h.Vars["RETRO_MAX_OUTPUT"] = "0"
	told := h.Start("s").Shell("make check | tail").Succeed(strings.TrimPrefix(simtest.NoTarget, "Exit code 2\n"))
	step := simtest.Steps(t, h, "s")[0]
	cause, _ := failure.Of(step)
	simtest.Equal(t, []string{told, step.Out, cause.Signature}, []string{advice, "", simtest.NoTargetSignature})
}

func TestAdviceCanBeConfined(t *testing.T) {
	for when, c := range map[string]struct{ in, out string }{
		`{"command":"make -C api"}`: {in: "make -C api check", out: "make check"},
		`{"files":"*.mk"}`:          {in: "make check rules/a.mk", out: "make check a.go"},
	} {
		t.Run(when, func(t *testing.T) {
			h := simtest.Host(t)
			simtest.Learn(t, h, `,"when":`+when)
			s := h.Start("s")
			simtest.Equal(t, s.Shell(c.out).Fail(simtest.NoTarget), "")
			simtest.Equal(t, s.Shell(c.in).Fail(simtest.NoTarget), advice)
		})
	}
}

func TestALessonAboutTabsIsSilentWhereThereAreNone(t *testing.T) {
	h := simtest.Host(t)
	miss := func(s *sim.Session, old string) string {
		return s.Reject("Edit", sim.Input{FilePath: "a.go", Old: old}, "String to replace not found in file.")
	}
	miss(h.Start("first"), "{\n\tx")
	cause, _ := failure.Of(simtest.Steps(t, h, "first")[0])
	s := h.Start("retro")
	simtest.Use[json.RawMessage](t, s, "record_lessons", simtest.Report("first", "tabs", `,"steps":[1,1],"signatures":["`+cause.Signature+`"]`))
	simtest.Decide(t, s, "tabs", "accept", "")
	s = h.Start("s")
	simtest.Equal(t, miss(s, "{\n    x"), "")
	simtest.Contains(t, miss(s, "{\n\ty"), "Lesson tabs")
}

func TestAFailureBeforeTheAdviceCouldBeReadIsNoRecurrence(t *testing.T) {
	for name, parallel := range map[string]bool{"in parallel": true, "one after the other": false} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			simtest.Learn(t, h, "")
			s := h.Start("s")
			s.Prompt("Test both.")
			if parallel {
				simtest.Equal(t, failTogether(s, simtest.NoTarget, "make check", "cd api && make check"), advice)
			} else {
				s.Shell("make check").Fail(simtest.NoTarget)
				s.Shell("cd api && make check").Fail(simtest.NoTarget)
			}
			s.Shell("make test").Succeed("OK")
			s.Stop("They pass.")
			s.End()
			listed := simtest.Use[json.RawMessage](t, h.Start("next"), "list_lessons", `{}`)
			simtest.Equal(t, strings.Contains(string(listed), "recurred"), !parallel)
		})
	}
}

// failTogether plays one batch of calls that all fail, and returns what the agent is told.
func failTogether(s *sim.Session, err string, commands ...string) (told string) {
	calls := make([]sim.Payload, len(commands))
	for i, command := range commands {
		calls[i] = sim.Payload{Event: claude.PreToolUse, Tool: "Bash", ToolID: fmt.Sprint("parallel", i), Input: sim.Input{Command: command}}
		s.Send(calls[i])
	}
	for i, call := range calls {
		call.Event, call.Error = claude.PostToolUseFailure, err
		told += s.Send(call).Context
		calls[i].Event, calls[i].Response = "", err
	}
	return told + s.Send(sim.Payload{Event: claude.PostToolBatch, Calls: calls}).Context
}

func TestAdviceOfRelease01OutlivesChangesToWithholding(t *testing.T) {
	for signature, c := range map[string]struct{ command, output string }{
		"cat: failed":               {"cat .env", "cat: .env: No such file or directory"},
		"grep: failed":              {"grep URL .env.local", "grep: .env.local: Permission denied"},
		"missing required flag app": {"heroku config", "Error: Missing required flag app"},
	} {
		h := simtest.Host(t)
		h.Start("s").Shell(c.command).Fail("Exit code 1\n" + c.output)
		cause, _ := failure.Of(simtest.Steps(t, h, "s")[0])
		if !slices.Contains(cause.Signatures(), signature) {
			t.Errorf("%s: got %q, without %q", c.command, cause.Signatures(), signature)
		}
	}
}
