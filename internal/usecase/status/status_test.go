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
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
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
	simtest.Equal(t, status.Heartbeat.Last, heartbeat)
	simtest.Equal(t, status.Waiting.Retro, 2)
	simtest.Equal(t, status.Waiting.Analysis, 1)
	simtest.Equal(t, status.Disk.Logs, 3)
	simtest.Equal(t, len(status.Errors), 5)
	simtest.Contains(t, status.Markdown(), "half_life: 4 (project: "+file+")", "extract.md: project", "set aside: a: 3 analysts", "test: a fault")
	if status.Disk.Bytes > 600<<10 {
		t.Errorf("plugin.log is not bounded: %d bytes", status.Disk.Bytes)
	}
	simtest.TakeFaults(h)
}

func captureOf(t *testing.T, h *sim.Host) selfcheck.Capture {
	t.Helper()
	got, err := status.Get(t.Context(), simtest.Workspace(t, h), "s")
	simtest.Must(t, err)
	return got.Capture
}

func TestCaptureIsJudgedByTheTranscript(t *testing.T) {
	h := simtest.Host(t)
	past := h.Transcript("s").Shell("ls", "before any hook")
	simtest.Must(t, past.Save())
	simtest.Equal(t, captureOf(t, h).Verdict, selfcheck.Broken)

	h.Now = h.Now.Add(time.Hour)
	h.Pipe(`{"hook_event_name":"SessionStart","session_id":"s","source":"resume"}`)
	simtest.Equal(t, captureOf(t, h).Verdict, selfcheck.Unknown)
	simtest.Must(t, past.Shell("ls", "logged").Save())
	h.Pipe(`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Bash","tool_use_id":"toolu_0004"}`)
	simtest.Equal(t, captureOf(t, h).Verdict, selfcheck.Working)
	simtest.Must(t, past.Shell("ls", "missed").Shell("ls", "missed").Save())
	simtest.Equal(t, captureOf(t, h).Verdict, selfcheck.Broken)
}

func TestCallsBeforeTheFirstLoggedStepCountUnlessInherited(t *testing.T) {
	for name, tt := range map[string]struct {
		source    string // of a SessionStart, if the hooks saw one
		hasParent bool
		swept     int // steps of a log that retention removed
		wantCalls int
	}{
		"the hooks came to life late":  {wantCalls: 3},
		"resumed":                      {source: "resume"},
		"resumed after a sweep":        {source: "resume", swept: 3},
		"forked":                       {source: "fork", hasParent: true},
		"forked from one that is gone": {source: "fork"},
		"late, beside another session": {hasParent: true, wantCalls: 3},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			past := h.Transcript("s").Shell("ls", "").Shell("ls", "").Shell("ls", "")
			simtest.Must(t, past.Save())
			if tt.hasParent {
				past.ID = "parent"
				simtest.Must(t, past.Save())
			}
			h.Now = h.Now.Add(time.Hour)
			if tt.swept > 0 {
				_, err := h.Store().Session("s").Update(time.Second, func(info *store.Info) error {
					*info = store.Info{Project: h.Project, Origin: store.Live, Swept: tt.swept}
					return nil
				})
				simtest.Must(t, err)
			}
			if tt.source != "" {
				h.Pipe(`{"hook_event_name":"SessionStart","session_id":"s","source":"` + tt.source + `"}`)
			}
			h.Pipe(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"Go on."}`)
			simtest.Equal(t, captureOf(t, h).TranscriptCalls, tt.wantCalls)
		})
	}
}

func TestTheSelfCheckIsRefreshedOnlyAfterWorkAndAHeartbeat(t *testing.T) {
	for name, tt := range map[string]struct {
		sinceWork time.Duration // from the last work to the last self-check
		age       time.Duration
		want      bool
	}{
		"work, within a heartbeat": {sinceWork: -time.Second, age: 59 * time.Second, want: false},
		"work, after a heartbeat":  {sinceWork: -time.Second, age: time.Minute, want: true},
		"no work since":            {sinceWork: time.Second, age: time.Hour, want: false},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			h.Start("s").Shell("ls")
			path := filepath.Join(h.Store().Dir(), "selfcheck.md")
			simtest.Write(t, path, "old")
			written := h.Store().Active().Add(tt.sinceWork)
			simtest.Must(t, os.Chtimes(path, written, written))
			h.Now = written.Add(tt.age)
			over, cancel := context.WithCancel(t.Context())
			cancel() // so that KeepFresh looks once
			simtest.Must(t, status.KeepFresh(over, h.Opener(h.Project)))
			simtest.Equal(t, simtest.Files(t, h.Store().Dir())["selfcheck.md"] != "old", tt.want)
		})
	}
}

func TestACallWhoseEndIsStoredBeforeItsHookRunsIsCaptured(t *testing.T) {
	h := simtest.Host(t)
	h.Start("s")
	simtest.Must(t, h.Transcript("s").Shell("ls", "stored").Save())
	h.Pipe(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_use_id":"toolu_0001"}`)
	simtest.Equal(t, captureOf(t, h).Verdict, selfcheck.Working)
}
