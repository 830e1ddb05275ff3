package hook_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// working returns a session that has made calls between 7:50 and 8:00 in the evening.
func working(t *testing.T) (*sim.Host, *sim.Session) {
	t.Helper()
	h := simtest.Host(t)
	h.Now = time.Date(2026, 3, 2, 19, 53, 0, 0, time.FixedZone("Nepal", 5*3600+45*60))
	simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"interval_ms": 600000}`)
	s := h.Start("s")
	s.Read("a.py", "x")
	s.Shell("make check").Fail(simtest.NoTarget)
	s.Shell("make check").Fail(simtest.NoTarget)
	return h, s
}

func TestACheckInHoldsBackTheFirstCallAfterABoundary(t *testing.T) {
	h, s := working(t)
	simtest.Contains(t, s.Opening.Context, filepath.Join(h.Project, "retro.config.json"), "every 10min", "answered in full")
	simtest.Contains(t, s.Opening.Message, "retro.config.json switches on interval_ms")
	simtest.Equal(t, s.Stop("Not yet.").Context, "")

	h.Now = h.Now.Add(3 * time.Hour)
	held := s.Shell("ls")
	held.Refuse(held.Verdict.Reason)
	simtest.Equal(t, held.Verdict.Decision, "deny")
	simtest.Contains(t, held.Verdict.Reason, "repeat the call", "\nSegment: 07:50 PM → 08:00 PM (10min), 3 calls (2 Bash, 1 Read)\nFailures:\n- `make check`: make:",
		"Repeats:\n- `make check` ran 2 times", "6. Should this work go on in a fresh session?")
	again := s.Shell("ls")
	again.Succeed("a.py")
	simtest.Equal(t, again.Verdict.Decision+s.Stop("Done.").Context, "")
	tally := session.Count(simtest.Steps(t, h, "s"))
	simtest.Equal(t, []int{tally.Failures, tally.Refusals}, []int{2, 0})
}

func TestACheckInContinuesATurnButNeverTwiceRunning(t *testing.T) {
	h, s := working(t)
	simtest.Write(t, filepath.Join(h.Project, ".retro", "prompts", "checkin.md"), "Still on track?")
	h.Now = h.Now.Add(10 * time.Minute)
	simtest.Contains(t, s.Stop("Done.").Context, "Segment: 07:50 PM", "Still on track?")
	s.Read("b.py", "x")
	h.Now = h.Now.Add(10 * time.Minute)
	simtest.Equal(t, s.Send(sim.Payload{Event: claude.Stop, Continued: true}).Context, "")
	simtest.Contains(t, s.Stop("Done.").Context, "08:00 PM → 08:10 PM (10min), 1 call (1 Read)\n\n")
	h.Now = h.Now.Add(time.Hour)
	simtest.Equal(t, s.Stop("Idle.").Context, "")
}

func TestWhereThereIsNoCheckIn(t *testing.T) {
	h, s := working(t)
	h.Now = h.Now.Add(10 * time.Minute)
	sub := s.Subagent("Explore")
	verdicts := []string{sub.Shell("ls").Verdict.Decision, sub.Stop("Found.").Context, s.Begin(claude.ToolPrefix+"list_lessons", sim.Input{}).Verdict.Decision}
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	verdicts = append(verdicts, s.Shell("ls").Verdict.Decision, h.Start("other").Stop("Done.").Context)
	delete(h.Vars, "CLAUDE_CODE_SESSION_ATTENDED")
	h.Now = h.Now.Add(-simtest.Day)
	simtest.Equal(t, append(verdicts, s.Shell("ls").Verdict.Decision), []string{"", "", "allow", "", "", ""})
}

func TestTwentyRacingHooksGiveOneCheckIn(t *testing.T) {
	h, _ := working(t)
	h.Now = h.Now.Add(10 * time.Minute)
	replies := race(h, 20, func(i int) sim.Payload {
		return sim.Payload{Event: []string{claude.PreToolUse, claude.Stop}[i%2], SessionID: "s", Tool: "Read", ToolID: fmt.Sprint("race", i)}
	})
	simtest.Equal(t, strings.Count(fmt.Sprint(replies), "Segment:"), 1)
}

func TestACheckInWaitsForARetroToEnd(t *testing.T) {
	h, s := working(t)
	simtest.Use[struct{}](t, s, "get_batch_snapshot", `{}`)
	h.Now = h.Now.Add(10 * time.Minute)
	simtest.Equal(t, s.Stop("Why did make check fail?").Context, "")
	simtest.Use[struct{}](t, s, "mark_retro_done", `{}`)
	simtest.Contains(t, s.Stop("Saved.").Context, "3 calls")
}
