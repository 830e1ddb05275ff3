// Package simtest sets up simulated hosts for tests.
package simtest

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/store"
	"retro/internal/workspace"
)

// Day is a day on a host's clock.
const Day = 24 * time.Hour

// Host returns a new host, with a space and a non-ASCII letter in every path.
// The test fails if plugin.log has anything in it at the end: see TakeFaults.
func Host(tb testing.TB) *sim.Host {
	tb.Helper()
	home := filepath.Join(tb.TempDir(), "my hüme")
	Must(tb, os.Mkdir(home, 0o700))
	h, err := sim.NewHost(home, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))
	Must(tb, err)
	tb.Cleanup(func() {
		if faults := TakeFaults(h); faults != "" {
			tb.Errorf("plugin.log:\n%s", faults)
		}
	})
	return h
}

// Must stops the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// TakeFaults returns plugin.log and removes it.
func TakeFaults(h *sim.Host) string {
	path := filepath.Join(h.Store().Dir(), "plugin.log")
	data, _ := os.ReadFile(path)
	_ = os.Remove(path)
	return string(data)
}

// Steps returns a session's log.
func Steps(tb testing.TB, h *sim.Host, id string) []session.Step {
	tb.Helper()
	steps, err := h.Store().Session(store.ID(id)).Steps()
	Must(tb, err)
	return steps
}

// Info returns what is known of a session besides its steps.
func Info(tb testing.TB, h *sim.Host, id string) store.Info {
	tb.Helper()
	info, err := h.Store().Session(store.ID(id)).Info()
	Must(tb, err)
	return info
}

// Workspace opens the host's project for retro's use cases.
func Workspace(tb testing.TB, h *sim.Host) workspace.Workspace {
	tb.Helper()
	ws, err := h.Workspace()
	Must(tb, err)
	return ws
}

// Work plays a turn that is worthy for "3 edits across 2 files".
func Work(s *sim.Session) {
	s.Prompt("Rename the rate.")
	s.Edit("a.py", "1", "2")
	s.Edit("a.py", "3", "4")
	s.Edit("b.py", "5", "6")
	s.Stop("Renamed.")
}

// WorthySessions plays a worthy session for each id.
func WorthySessions(h *sim.Host, ids ...string) {
	for _, id := range ids {
		s := h.Start(id)
		Work(s)
		s.End()
	}
}

// Use calls a tool that must succeed, with arguments written as JSON.
func Use[Result any](tb testing.TB, s *sim.Session, tool, args string) (result Result) {
	tb.Helper()
	if _, err := s.Use(tb.Context(), tool, json.RawMessage(args), &result); err != nil {
		tb.Fatalf("%s %s: %v", tool, args, err)
	}
	return result
}

// Refused calls a tool that must fail with an error that contains want.
func Refused(tb testing.TB, s *sim.Session, tool, args, want string) {
	tb.Helper()
	if _, err := s.Use(tb.Context(), tool, json.RawMessage(args), nil); err == nil || !strings.Contains(err.Error(), want) {
		tb.Errorf("%s %.200s: error %v, want one with %q", tool, args, err, want)
	}
}

// Retro plays a retro that saves nothing.
func Retro(tb testing.TB, s *sim.Session) {
	tb.Helper()
	s.Prompt("/retro")
	Use[json.RawMessage](tb, s, "get_batch_snapshot", `{}`)
	Use[json.RawMessage](tb, s, "mark_retro_done", `{}`)
	s.Stop("Nothing to keep.")
}

// Write writes a file, making its folder.
func Write(tb testing.TB, path, text string) {
	tb.Helper()
	Must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(tb, os.WriteFile(path, []byte(text), 0o600))
}

// Files returns the text of every file under dir, by its path from there.
func Files(tb testing.TB, dir string) map[string]string {
	tb.Helper()
	files := map[string]string{}
	Must(tb, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if os.IsNotExist(err) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator)))] = string(data)
		return err
	}))
	return files
}

// Git runs git in the host's project, at the host's time.
func Git(tb testing.TB, h *sim.Host, args ...string) {
	tb.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = h.Project
	cmd.Env = []string{"HOME=" + h.Home, "PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=" + h.Now.Format(time.RFC3339)}
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// Checkout is the root of retro's repository.
func Checkout() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Recording is the folder of a recording of real Claude Code.
func Recording(name string) string { return filepath.Join(Checkout(), "testdata", "recordings", name) }

// Replay sends a recording's payloads to the hook, and returns the id of its first session.
func Replay(tb testing.TB, h *sim.Host, name string) (id string) {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(Recording(name), "hooks.jsonl"))
	Must(tb, err)
	for payload := range strings.Lines(string(data)) {
		if id == "" {
			var p sim.Payload
			Must(tb, json.Unmarshal([]byte(payload), &p))
			id = p.SessionID
		}
		if out := h.Pipe(payload); strings.Contains(out, "permissionDecision") || out != "" && !json.Valid([]byte(out)) {
			tb.Errorf("the hook answered %s", out)
		}
	}
	return id
}

// Shared returns a path in the folder of public data beside the checkout, and
// skips the test if it is not there.
func Shared(tb testing.TB, names ...string) string {
	tb.Helper()
	path := filepath.Join(append([]string{Checkout(), "..", "shared"}, names...)...)
	if _, err := os.Stat(path); err != nil {
		tb.Skip("no public data: ", err)
	}
	return path
}

// Equal fails the test if got is not want.
func Equal[T any](tb testing.TB, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		tb.Errorf("(-want +got):\n%s", diff)
	}
}

// Contains fails the test for each of the parts that text lacks.
func Contains(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("no %q in:\n%s", part, text)
		}
	}
}
