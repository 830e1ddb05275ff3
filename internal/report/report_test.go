package report_test

import (
	"encoding/json"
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
		"Your rules", "What to fix first", "docker compose up -d db", "Is it getting better?", "▲ 3", "<h2>Lessons", "Decided", `class="tag held"`,
		"Stopped 1 call.", "Before: failed in 5 of 5 sessions", "Since: failed in 0 of 8 sessions", "Corrected 6 calls; 6 then passed.", "<h2>Sessions", "<h2>Memory", "1 of 200 lines", "not indexed",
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
	noisy := strings.Repeat("<é>", 60) // six bytes for each bracket, once escaped
	for i := range 1000 {
		past := h.Transcript(fmt.Sprint("session-", i))
		for j := range 3 {
			past.Prompt("No, not that. "+noisy).Shell("echo '"+noisy+noisy+"'", noisy).
				Shell(fmt.Sprint("tool", j, " ", i), fmt.Sprint("Exit code 127\nbash: tool", j, ": command not found\n", noisy))
		}
		simtest.Must(t, past.Save())
	}
	path, html := write(t, h)
	if len(html) > 10e6 || len(html) < 9.5e6 {
		t.Errorf("%d bytes", len(html))
	}
	rows, partial := rowsOf(t, html), 0
	simtest.Equal(t, len(rows), 1000)
	for _, r := range rows {
		prompts, failures := 0, 0
		for _, s := range r.Steps {
			if s.Kind == "prompt" {
				prompts++
			}
			if s.Error != "" {
				failures++
			}
		}
		if prompts != 3 || failures != 3 {
			t.Fatalf("%s keeps %d prompts and %d failures", r.ID, prompts, failures)
		}
		if r.Partial {
			partial++
		}
	}
	if rows[0].Partial || !rows[999].Partial {
		t.Error("the latest sessions should be whole, and the oldest not")
	}
	simtest.Contains(t, html, fmt.Sprintf("The filter is not complete: to keep this file small, %d of the 1,000 sessions", partial), "Left out to keep this file small")

	b := open(t, path)
	b.filter("no such words")
	simtest.Equal(t, b.texts("#shown"), fmt.Sprintf("No session matches. %d more sessions could not be searched in full.", partial))
}

// A row is a session, as the page's script gets it.
type row struct {
	ID                    string
	Calls, Failed, Hidden int
	Partial               bool
	Steps                 []struct{ Kind, Error string }
}

func rowsOf(t *testing.T, html string) (rows []row) {
	t.Helper()
	_, data, _ := strings.Cut(html, `id="data">`)
	simtest.Must(t, json.NewDecoder(strings.NewReader(data)).Decode(&rows))
	return rows
}

func TestTheFiguresAgreeWithEachOtherAndWithAScan(t *testing.T) {
	h := demoHost(t) // one of its sessions holds only a retro
	for _, id := range []string{"blocked-1", "blocked-2"} {
		past := h.Transcript(id).Prompt("Deploy.").Call("Bash", sim.Input{Command: "make deploy"}, "PreToolUse:Bash hook error: [check.sh]: Not on a Friday.", true)
		simtest.Must(t, past.Save())
	}
	found, err := h.History().Scan(t.Context(), history.Scope{Root: h.Project}, nil)
	simtest.Must(t, err)
	_, html := write(t, h)

	type totals struct{ Sessions, Calls, Failed, Hidden int }
	var listed totals
	for _, r := range rowsOf(t, html) {
		listed = totals{listed.Sessions + 1, listed.Calls + r.Calls, listed.Failed + r.Failed, listed.Hidden + r.Hidden}
	}
	simtest.Equal(t, listed, totals{found.Sessions, found.ToolCalls, found.Failures, found.Masked})
	simtest.Contains(t, html, "blocked by a hook", fmt.Sprintf("<b>%d</b> sessions", found.Sessions),
		fmt.Sprintf("These weeks</th><td>%d</td><td>%d</td><td>%d</td>", found.ToolCalls, found.Failures, found.Masked))
}

func TestASuggestedRuleIsShownUntilTheLessonHasOne(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b", "c")
	_, html := write(t, h)
	simtest.Contains(t, html, "<dt>Suggested rule</dt><dd>runs <code>make test</code> in place of <code>make check</code>")

	simtest.Learn(t, h, `,"rule":{"rewrite":{"from":"make check","to":"make test"}}`)
	_, html = write(t, h)
	simtest.Equal(t, strings.Contains(html, "Suggested rule"), false)
}

func TestAnOpenLessonShowsItsEvidence(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "first")
	simtest.Use[json.RawMessage](t, h.Start("retro"), "record_lessons", simtest.Report("first", "make-check", ""))
	_, html := write(t, h)
	simtest.Contains(t, html, "Open: waiting for your decision", "There is no make check.", `data-session="first" data-from="2" data-to="4"`)
}

func TestARuleIsCreditedWithWhatItDid(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"rule":{"protect":{"files":"gen/**"}}`)
	_, html := write(t, h)
	simtest.Contains(t, html, "stops every edit to gen/**", "It has not acted on this machine yet.")

	s := h.Start("later")
	s.Prompt("Change the client.")
	s.Begin("Write", map[string]string{"file_path": filepath.Join(h.Project, "gen", "client.go"), "content": "package gen"})
	s.Stop("It is generated.")
	_, html = write(t, h)
	simtest.Contains(t, html, "Stopped 1 call.", "stepped in <strong>1 time</strong>")
}
