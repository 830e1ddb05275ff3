package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"retro/internal/history"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/reporting"
	"retro/internal/usecase/review"
	"retro/internal/usecase/searching"
)

// The long session has three parts. Its last three steps are a prompt, a failure and its fix.
const (
	longTurns, turnSteps = 45, 101
	longPrompts          = longTurns + 2
	longFailure          = longTurns*turnSteps + 3
	longTotal            = longFailure + 1
)

// longSession imports it, and returns its transcript.
func longSession(t *testing.T, h *sim.Host) *sim.Transcript {
	t.Helper()
	long := h.Transcript("long").Prompt("Do the groundwork")
	for turn := range longTurns {
		long.Prompt(fmt.Sprint("Do job ", turn)).Shell("sleep 60", "")
		for i := range turnSteps - 2 {
			long.Shell(fmt.Sprint("touch file-", turn, "-", i), "")
		}
	}
	long.Prompt("Now verify it.").Shell("make check", simtest.NoTarget).Shell("make test", "OK")
	importNow(t, h, long)
	return long
}

func importNow(t *testing.T, h *sim.Host, transcript *sim.Transcript) history.Imported {
	t.Helper()
	simtest.Must(t, transcript.Save())
	done, err := h.History().Import(t.Context(), history.Scope{Root: h.Project}, h.Now)
	simtest.Must(t, err)
	return done
}

func TestALongSessionIsOneSession(t *testing.T) {
	t.Parallel()
	if longTotal <= 2*store.MaxPart {
		t.Fatal("the session is too short for three parts")
	}
	h := simtest.Host(t)
	long := longSession(t, h)
	simtest.Stumble(h, "short")
	s := h.Start("now")

	t.Run("scan", func(t *testing.T) {
		found, err := h.History().Scan(t.Context(), history.Scope{Root: h.Project}, nil)
		simtest.Must(t, err)
		simtest.Equal(t, found.Sessions, 2)
		simtest.Equal(t, found.ToolCalls, longTotal-longPrompts+3) // and three of the short one
		simtest.Equal(t, found.Recurring[0].Sessions, 2)
		simtest.Equal(t, len(found.Waste), 0) // it sleeps in every part, but in no other session
	})
	t.Run("snapshot", func(t *testing.T) {
		past := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`).Past
		at := slices.IndexFunc(past, func(r review.SessionReport) bool { return r.ID == "long" })
		if at < 0 {
			t.Fatalf("it is not among %+v", past)
		}
		simtest.Equal(t, past[at].Task, "Do the groundwork")
		simtest.Equal(t, past[at].FailedCalls[0].Step, longFailure)
	})
	t.Run("analyst's view", func(t *testing.T) {
		got := simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"long"}`)
		prompts, steps := 0, 0
		for _, step := range got.Steps {
			steps += max(step.Omitted, 1)
			if step.Kind == "prompt" {
				prompts++
			}
		}
		simtest.Equal(t, prompts, longPrompts)
		simtest.Equal(t, steps, longTotal)
		simtest.Contains(t, fmt.Sprint(got.Steps), "No rule to make target")
	})
	t.Run("search", func(t *testing.T) {
		for query, want := range map[string]int{"groundwork": 1, "verify": longFailure - 1} {
			hit := simtest.Use[searching.Result](t, s, "search_history", `{"query":"`+query+`"}`).Hits[0]
			simtest.Equal(t, hit.Step, want)
		}
	})
	t.Run("evidence", func(t *testing.T) {
		cite := func(to int) string {
			return simtest.Report("long", "check", fmt.Sprintf(`,"steps":[%d,%d]`, longFailure, to))
		}
		simtest.Refused(t, s, "record_lessons", cite(longTotal+1), fmt.Sprint("steps 1 to ", longTotal))
		simtest.Use[json.RawMessage](t, s, "record_lessons", cite(longTotal))
	})
	t.Run("report", func(t *testing.T) {
		out := filepath.Join(t.TempDir(), "report.html")
		_, _, err := reporting.Write(t.Context(), simtest.Workspace(t, h), h.History(), history.Scope{Root: h.Project}, out)
		simtest.Must(t, err)
		html, err := os.ReadFile(out)
		simtest.Must(t, err)
		simtest.Contains(t, string(html), `"task":"Do the groundwork"`, fmt.Sprintf(`"total":%d`, longTotal), fmt.Sprintf(`"worked":%d`, longTotal))
	})
	t.Run("import", func(t *testing.T) {
		simtest.Equal(t, importNow(t, h, long).Steps, 0)
		simtest.Equal(t, importNow(t, h, long.Prompt("One more.")).Steps, 1)
		simtest.Equal(t, simtest.Info(t, h, "long").Imported, longTotal+1)
	})
}
