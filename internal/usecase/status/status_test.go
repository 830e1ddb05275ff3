package status_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/config"
	"retro/internal/selfcheck"
	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/status"
)

func TestStatusSaysWhatIsInForceAndWhatWaits(t *testing.T) {
	h := simtest.Host(t)
	file := filepath.Join(h.Project, config.FileName)
	simtest.Write(t, file, `{"half_life":4}`)
	simtest.Write(t, filepath.Join(h.Project, ".retro", "prompts", "extract.md"), "Ours.")
	simtest.WorthySessions(h, "a", "b")
	heartbeat := h.Now.Format(time.RFC3339)
	s := h.Start("now")
	for range 3 {
		simtest.Use[analysis.Steps](t, s.Subagent(session.Analyst), "get_session_steps", `{"session":"a"}`)
	}
	for range 2000 {
		h.Store().NoteFault(h.Now, "test", errors.New(strings.Repeat("a fault ", 100)))
	}
	status := simtest.Use[selfcheck.Status](t, s, "get_status", `{}`)
	simtest.Equal(t, status.Problems, nil)
	simtest.Equal(t, []any{status.Heartbeat.Last, status.Waiting.Retro, status.Waiting.Analysis, status.Disk.Logs, len(status.Errors)}, []any{heartbeat, 2, 1, 3, 5})
	simtest.Contains(t, status.Markdown(), "half_life: 4 (project: "+file+")", "extract.md: project", "set aside: a: 3 analysts", "test: a fault")
	if status.Disk.Bytes > 600<<10 {
		t.Errorf("plugin.log is not bounded: %d bytes", status.Disk.Bytes)
	}
	simtest.TakeFaults(h)
}

func TestCaptureIsJudgedByTheTranscript(t *testing.T) {
	h := simtest.Host(t)
	verdict := func() string {
		got, err := status.Get(t.Context(), simtest.Workspace(t, h), "s")
		simtest.Must(t, err)
		return got.Capture.Verdict
	}
	past := h.Transcript("s").Shell("ls", "before any hook")
	simtest.Must(t, past.Save())
	simtest.Equal(t, verdict(), selfcheck.Broken)

	h.Now = h.Now.Add(time.Hour)
	h.Start("s")
	simtest.Equal(t, verdict(), selfcheck.Unknown)
	simtest.Must(t, past.Shell("ls", "logged").Save())
	h.Pipe(`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_use_id":"toolu_0004"}`)
	simtest.Equal(t, verdict(), selfcheck.Working)
	simtest.Must(t, past.Shell("ls", "missed").Shell("ls", "missed").Save())
	simtest.Equal(t, verdict(), selfcheck.Broken)
}

func TestTheSelfCheckIsRefreshedOnlyAfterWorkAndAHeartbeat(t *testing.T) {
	h := simtest.Host(t)
	path := filepath.Join(h.Store().Dir(), "selfcheck.md")
	over, cancel := context.WithCancel(t.Context())
	cancel() // so that KeepFresh looks once
	refreshes := func(age time.Duration, working bool) bool {
		if working {
			h.Start("s").Shell("ls")
		}
		simtest.Write(t, path, "old")
		written := h.Store().Active().Add(map[bool]time.Duration{true: -time.Second, false: time.Second}[working])
		simtest.Must(t, os.Chtimes(path, written, written))
		h.Now = written.Add(age)
		simtest.Must(t, status.KeepFresh(over, h.Opener(h.Project)))
		return simtest.Files(t, h.Store().Dir())["selfcheck.md"] != "old"
	}
	simtest.Equal(t, []bool{refreshes(59*time.Second, true), refreshes(time.Minute, true), refreshes(time.Hour, false)}, []bool{false, true, false})
}
