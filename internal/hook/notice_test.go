package hook_test

import (
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func TestThePersonGetsOneLineWhenRetroActs(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"guard":"git push"`)
	s := h.Start("s")
	simtest.Decide(t, s, "gen", "accept", `,"statement":"It is generated.","rule":{"protect":{"files":"gen"}}`)
	simtest.Decide(t, s, "lint", "accept", `,"statement":"Lint.","rule":{"require":{"run":"make lint","before":"git commit"}}`)
	s.Edit("a.go", "a", "b")
	for command, want := range map[string]string{
		"git push":        "retro stopped `git push` once: Run make test.",
		"echo > gen/a.go": "retro kept the agent from changing gen/a.go, as you asked.",
		"git commit":      "retro asked for `make lint` before `git commit`.",
		"ls":              "",
	} {
		simtest.Equal(t, s.Shell(command).Verdict.Message, want)
	}
	failed := sim.Payload{Event: claude.PostToolUseFailure, Tool: "Bash", ToolID: "toolu_x", Input: sim.Input{Command: "make check"}, Error: simtest.NoTarget}
	simtest.Equal(t, s.Send(failed).Message, "retro reminded the agent: Run make test.")
}

func TestWhatRetroDidInASubagentIsToldAsTheTurnEnds(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"rule":{"rewrite":{"from":"make check","to":"make test"}}`)
	s := h.Start("s")
	for range 2 {
		s.Subagent("worker").Shell("make check").Succeed("OK")
	}
	simtest.Equal(t, s.Stop("Done.").Message, "In a subagent, retro changed `make check` to `make test` (lesson make-check).")
	simtest.Equal(t, s.Stop("Done.").Message, "")
}
