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

	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/store"
)

// Day is a day on a host's clock.
const Day = 24 * time.Hour

// Host returns a new host, with a space and a non-ASCII letter in every path.
// The test fails if plugin.log has anything in it at the end: see TakeFaults.
func Host(t testing.TB) *sim.Host {
	t.Helper()
	home := filepath.Join(t.TempDir(), "my hüme")
	Must(t, os.Mkdir(home, 0o700))
	h, err := sim.NewHost(home, time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC))
	Must(t, err)
	t.Cleanup(func() {
		if faults := TakeFaults(h); faults != "" {
			t.Errorf("plugin.log:\n%s", faults)
		}
	})
	return h
}

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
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
func Steps(t testing.TB, h *sim.Host, id string) []session.Step {
	t.Helper()
	steps, err := h.Store().Steps(store.ID(id))
	Must(t, err)
	return steps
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
func Use[Result any](t testing.TB, s *sim.Session, tool, args string) (result Result) {
	t.Helper()
	if _, err := s.Use(t.Context(), tool, json.RawMessage(args), &result); err != nil {
		t.Fatalf("%s %s: %v", tool, args, err)
	}
	return result
}

// Refused calls a tool that must fail with an error that contains want.
func Refused(t testing.TB, s *sim.Session, tool, args, want string) {
	t.Helper()
	if _, err := s.Use(t.Context(), tool, json.RawMessage(args), nil); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s %.200s: error %v, want one with %q", tool, args, err, want)
	}
}

// Retro plays a retro that saves nothing.
func Retro(t testing.TB, s *sim.Session) {
	t.Helper()
	s.Prompt("/retro")
	Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
	Use[json.RawMessage](t, s, "mark_retro_done", `{}`)
	s.Stop("Nothing to keep.")
}

// Write writes a file, making its folder.
func Write(t testing.TB, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(t, os.WriteFile(path, []byte(text), 0o600))
}

// Files returns the text of every file under dir, by its path from there.
func Files(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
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
func Git(t testing.TB, h *sim.Host, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir = h.Project
	cmd.Env = []string{"HOME=" + h.Home, "PATH=" + os.Getenv("PATH"), "GIT_COMMITTER_DATE=" + h.Now.Format(time.RFC3339)}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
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
func Replay(t testing.TB, h *sim.Host, name string) (id string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Recording(name), "hooks.jsonl"))
	Must(t, err)
	for payload := range strings.Lines(string(data)) {
		if id == "" {
			var p sim.Payload
			Must(t, json.Unmarshal([]byte(payload), &p))
			id = p.SessionID
		}
		if out := h.Pipe(payload); out != "" && !strings.Contains(payload, `"SessionStart"`) {
			t.Errorf("the hook answered %s", out)
		}
	}
	return id
}
