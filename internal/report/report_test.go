package report_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/demo"
	"retro/internal/history"
	"retro/internal/host/claude/plugin"
	"retro/internal/screen"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/reporting"
)

func write(t *testing.T, h *sim.Host) (path, html string) {
	t.Helper()
	path, _, err := reporting.Write(t.Context(), simtest.Workspace(t, h), h.History(), history.Scope{Root: h.Project}, filepath.Join(t.TempDir(), "report.html"))
	simtest.Must(t, err)
	data, err := os.ReadFile(path)
	simtest.Must(t, err)
	return path, string(data)
}

func demoHost(t *testing.T) *sim.Host {
	t.Helper()
	h, err := demo.Run(t.Context(), &screen.Page{Out: io.Discard}, t.TempDir(), time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC))
	simtest.Must(t, err)
	return h
}

func TestTheReportTellsTheStoryInOrder(t *testing.T) {
	h := demoHost(t)
	simtest.Write(t, filepath.Join(plugin.New(h.Env()).ProjectDir(h.Project), "memory", "stray.md"), "A memory that no line links to.")
	before := simtest.Files(t, h.Project)
	_, html := write(t, h)
	for _, part := range []string{
		"What to fix first", "docker compose up -d db", "Is it getting better?", "▲ 2", "<h2>Lessons", "Open", "Decided", `class="tag held"`,
		"Before: failed in 5 of 5 sessions", "Since: failed in 0 of 7, recalled 0; fired 1 time and worked 1", "<h2>Sessions", "<h2>Memory", "1 of 200 lines", "not indexed",
	} {
		_, rest, found := strings.Cut(html, part)
		if !found {
			t.Fatalf("no %q, or out of order", part)
		}
		html = rest
	}
	simtest.Equal(t, simtest.Files(t, h.Project), before)
}

func TestAnEmptyReportSaysWhatToDo(t *testing.T) {
	h := simtest.Host(t)
	_, html := write(t, h)
	simtest.Contains(t, html, "No sessions were found", plugin.New(h.Env()).TranscriptsDir(), "No lessons yet", "No memories yet")
	simtest.Equal(t, simtest.Files(t, h.Home), nil)
}

func TestAThousandSessionsFitTenMegabytes(t *testing.T) {
	h := simtest.Host(t)
	noisy := strings.Repeat("<é>", 130) // six bytes for each bracket, once escaped
	for i := range 1000 {
		past := h.Transcript(fmt.Sprint("session-", i))
		for j := range 6 {
			past.Prompt("No, not that. "+noisy).Shell(fmt.Sprint("tool", j, " ", i), fmt.Sprint("Exit code 127\nbash: tool", j, ": command not found\n", noisy))
		}
		simtest.Must(t, past.Save())
	}
	_, html := write(t, h)
	if len(html) > 10e6 || strings.Count(html, `"timeline":`) != 1000 {
		t.Errorf("%d bytes, %d sessions", len(html), strings.Count(html, `"timeline":`))
	}
	_, footer, _ := strings.Cut(html, "<footer>")
	simtest.Contains(t, footer[:1000], "Left out to keep this file small", "steps beside the evidence")
}
