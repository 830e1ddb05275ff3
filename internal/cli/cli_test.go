package cli_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"retro/internal/cli"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func run(t *testing.T, h *sim.Host, stdin string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	h.Vars["CLAUDE_PROJECT_DIR"] = h.Project
	app := cli.App{Host: plugin.New(h.Env()), Env: h.Env(), Now: func() time.Time { return h.Now }, Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errs}
	status = app.Run(t.Context(), args)
	return out.String(), errs.String(), status
}

func TestServesUntilInputEndsAndWritesNothing(t *testing.T) {
	h := simtest.Host(t)
	stdout, stderr, status := run(t, h, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`+"\n")
	if status != 0 || stderr != "" || !strings.Contains(stdout, `"name":"retro"`) || len(simtest.Files(t, h.Home)) > 0 {
		t.Errorf("status %d, stdout %q, stderr %q, files %v", status, stdout, stderr, simtest.Files(t, h.Home))
	}
}

func TestDemoTellsTheStoryAndLeavesNothing(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["TMPDIR"] = t.TempDir()
	stdout, stderr, status := run(t, h, "", "demo")
	if status != 0 || stderr != "" {
		t.Fatalf("status %d: %s", status, stderr)
	}
	simtest.Contains(t, strings.Join(strings.Fields(stdout), " "), "3 sessions in this project are waiting", `fixing is "make: unknown task check", in 3 sessions`, "3 edits across 2 files", "| [NEW] no_force_push", "| **Why:**", "0 waiting",
		"1. make: unknown task check", "dead_end:", "(seen in 5 sessions)", "would have fixed 3 calls in 3 sessions", "retro changed `python` to `python3`",
		"Lesson migrate-needs-database", "stopped before it ran", "1 held", "fired 6 times and worked 6, failed in 0 of 8 sessions since")
	if left, _ := os.ReadDir(h.Vars["TMPDIR"]); len(left)+len(simtest.Files(t, h.Home)) > 0 {
		t.Error("the demo left files behind")
	}
}

func TestDemoLeavesTheRepositoryAroundItsScratchFolderAlone(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	h.Vars["TMPDIR"] = h.Project
	before := simtest.Files(t, h.Project)
	stdout, stderr, _ := run(t, h, "", "demo")
	simtest.Equal(t, stderr, "")
	simtest.Contains(t, stdout, "1 held")
	simtest.Equal(t, simtest.Files(t, h.Project), before)
}
