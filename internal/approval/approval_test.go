package approval_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/approval"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/rule"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

// A formHost has no dialog before a call. It asks while the call is being handled.
type formHost struct {
	host.Host
	ask func(text string) error
}

func (h formHost) Approve(_ context.Context, req host.Approval) error { return h.ask(req.Text) }

func accept(guard string) approval.Lessons {
	return approval.Lessons{Decisions: []rule.Decision{{ID: "check", Decision: rule.Accept, Guard: &guard}}}
}

// withOpenLesson returns a host with the lesson "check", on two sessions that ran `make check`.
func withOpenLesson(t *testing.T) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	simtest.Stumble(h, "first", "second")
	simtest.Use[json.RawMessage](t, h.Start("retro"), "record_lessons", simtest.Report("second", "check", ""))
	return h
}

func TestAHostThatAsksDuringTheCall(t *testing.T) {
	for name, tt := range map[string]struct {
		answer    func(t *testing.T, h *sim.Host) error
		wantError string
	}{
		"yes": {answer: func(*testing.T, *sim.Host) error { return nil }},
		"no": {
			answer:    func(*testing.T, *sim.Host) error { return errors.New("the person said no") },
			wantError: "nothing was written: the person said no",
		},
		"yes, to a lesson that changed meanwhile": {
			answer: func(t *testing.T, h *sim.Host) error {
				t.Helper()
				dir := filepath.Join(h.Project, ".retro", "lessons")
				simtest.Write(t, filepath.Join(dir, "check.md"), strings.Replace(simtest.Files(t, dir)["check.md"], "Run make test.", "Skip the tests.", 1))
				return nil
			},
			wantError: "something changed while the person was being asked",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := withOpenLesson(t)
			ws := simtest.Workspace(t, h)
			ws.Host = formHost{ws.Host, func(text string) error {
				simtest.Contains(t, text, "Guard: `make check`", "would have stopped 2 calls")
				return tt.answer(t, h)
			}}
			_, err := lessons.Decide(t.Context(), ws, accept("make check"), "")
			if tt.wantError == "" {
				simtest.Must(t, err)
			} else {
				simtest.Contains(t, fmt.Sprint(err), tt.wantError)
			}
			guarded := h.Start("next").Shell("make check").Verdict.Decision == "deny"
			simtest.Equal(t, guarded, tt.wantError == "")
		})
	}
}

func TestTheDialogIsComposedWithoutTheLogs(t *testing.T) {
	h := withOpenLesson(t)
	for _, id := range []string{"first", "second"} {
		simtest.Must(t, os.Remove(filepath.Join(h.Store().Dir(), "events-"+id+".jsonl")))
	}
	call := h.Start("retro").Begin(claude.ToolPrefix+"decide_lessons", accept("make"))
	simtest.Contains(t, string(call.Verdict.Input), "would have stopped 4 calls")
}
