package hook_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"retro/internal/hook"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/sim/simtest"
)

func TestBadInputGivesOneLineInTheLog(t *testing.T) {
	for want, in := range map[string]io.Reader{
		"is empty":           strings.NewReader(""),
		"cut off":            strings.NewReader(`{"hook_event_name":"Stop","session_id":"s","x":{"y":1}`),
		"not a JSON object":  strings.NewReader("[]"),
		"no hook_event_name": strings.NewReader(`{"session_id":"s"}`),
		"is not an id":       strings.NewReader(`{"hook_event_name":"Stop","session_id":"../x"}`),
		"no tool_name":       strings.NewReader(`{"hook_event_name":"PostToolUse","session_id":"s"}`),
		"limit of 64 MiB":    strings.NewReader(strings.Repeat(" ", host.MaxRecord+1)),
		"closed pipe":        iotest.ErrReader(io.ErrClosedPipe),
		"panic":              nil,
	} {
		h := simtest.Host(t)
		var out strings.Builder
		hook.Run(in, &out, claude.NewHooks(h.Env()), h.Env(), h.Now)
		if faults := simtest.TakeFaults(h); out.Len() > 0 || strings.Count(faults, "\n") != 1 || !strings.Contains(faults, want) {
			t.Errorf("output %q and faults %q, want nothing and one line with %q", &out, faults, want)
		}
	}
}

func TestInputThatNeverClosesIsStillHandled(t *testing.T) {
	h := simtest.Host(t)
	synctest.Test(t, func(*testing.T) {
		r, w := io.Pipe()
		defer w.Close()
		payload := strings.NewReader(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"hi"}`)
		hook.Run(io.MultiReader(payload, r), io.Discard, claude.NewHooks(h.Env()), h.Env(), h.Now)
	})
	if got := outline(t, h, "s"); got != "prompt" {
		t.Errorf("logged %q", got)
	}
}

func TestStopNeedsNoTranscriptAndNeverLoops(t *testing.T) {
	h := simtest.Host(t)
	h.Start("s").Shell("git commit -m x").Succeed("")
	out := h.Pipe(`{"hook_event_name":"Stop","session_id":"s","transcript_path":"/no/such","stop_hook_active":true}`)
	if got := reasons(t, h); out != "" || len(got) != 1 {
		t.Errorf("answered %q, worthy lines %q", out, got)
	}
}

func TestDisabledRecordsNothing(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"enabled": false}`)
	simtest.WorthySessions(h, "s")
	if files := simtest.Files(t, h.Store().Dir()); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}

func TestFilesArePrivateAndOutsideTheProject(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, os.MkdirAll(h.Store().Dir(), 0o755))
	simtest.WorthySessions(h, "a", "b", "c")
	s := h.Start("d")
	s.Prompt("hi")
	s.Shell("sleep 1")
	simtest.Must(t, filepath.Walk(h.Store().Dir(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	if files := simtest.Files(t, h.Project); len(files) > 0 {
		t.Errorf("wrote in the project: %v", files)
	}
}
