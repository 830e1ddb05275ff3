package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"retro/internal/sim/simtest"
	"retro/internal/usecase/analysis"
	"retro/internal/view"
)

func TestSessionSteps(t *testing.T) {
	const total = 402
	h := simtest.Host(t)
	long := h.Start("long")
	long.Prompt("Build it.")
	for i := 2; i < total; i++ {
		if call := long.Shell(fmt.Sprint("make ", i, strings.Repeat(" flag", 40))); i == 200 {
			call.Refuse("Not that one.")
		} else {
			call.Succeed(strings.Repeat("output ", 250))
		}
	}
	long.Stop("Built.")
	s := h.Start("now")

	for args, want := range map[string]int{``: total, `,"from":1`: total, `,"to":3`: 3, `,"from":400,"to":999`: 3} {
		got := simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"long"`+args+`}`)
		next := got.Steps[0].N
		for _, step := range got.Steps {
			if step.N != next {
				t.Errorf("%s: step %d where %d was due", args, step.N, next)
			}
			next += max(step.Omitted, 1)
		}
		if counted := next - got.Steps[0].N; counted != want || got.Total != total || view.Size(got) > 40_000 {
			t.Errorf("%s: %d of %d steps accounted for in %d bytes, want %d", args, counted, got.Total, view.Size(got), want)
		}
		if args == "" && !strings.Contains(fmt.Sprint(got.Steps), "denied Not that one.") {
			t.Error("the overview dropped the refusal in the middle")
		}
	}
	simtest.Refused(t, s, "get_session_steps", `{"session":"long","from":5,"to":4}`, "steps 1 to 402")
	simtest.Refused(t, s, "get_session_steps", `{"session":"long","from":403}`, "steps 1 to 402")
	simtest.Refused(t, s, "get_session_steps", `{"session":"nope"}`, "no log of session")
	simtest.Refused(t, s, "get_session_steps", `{"session":"../long"}`, "not an id")
}
