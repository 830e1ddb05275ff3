package chronicle_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"retro/internal/chronicle"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

var noon = time.Date(2026, 3, 2, 12, 5, 0, 0, time.UTC)

const front = "---\nsession_id: s\n---\n"

func open(tb testing.TB, text string) *chronicle.Chronicle {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "c.md")
	simtest.Write(tb, path, text)
	return reopen(tb, path)
}

func reopen(tb testing.TB, path string) *chronicle.Chronicle {
	tb.Helper()
	c, err := chronicle.Read(path, "s")
	simtest.Must(tb, err)
	return c
}

func text(tb testing.TB, c *chronicle.Chronicle) string {
	tb.Helper()
	data, err := os.ReadFile(c.Path)
	simtest.Must(tb, err)
	return string(data)
}

func TestTask(t *testing.T) {
	for branch, want := range map[string]string{
		"cws/96-x": "CWS-96", "feat/ABC-12-y": "ABC-12", "me/eng-7_fix": "ENG-7", "ABC-12": "ABC-12", "fix/12-x": "",
		"main": "", "upgrade-node-20": "", "release/1.2": "", "release/2026-03": "",
	} {
		if got := chronicle.Task(branch); got != want {
			t.Errorf("%s gives %q, want %q", branch, got, want)
		}
	}
}

func TestLinesByHandAreReadAndKept(t *testing.T) {
	const before = front + "\nA title line.\n\n## Events\n\n- 9:05 [decision] Use SQLite.\n  It is one file.\n* [ERROR] No time.\n- Just a note.\n\n## Summary\n- [ERROR] Appended."
	want := strings.NewReplacer(
		"note.\n", "note.\n- 12:05 [DECISION] Added.\n- [ERROR] Appended.\n",
		"## Summary\n- [ERROR] Appended.", "## Summary\n\nAuto-generated: 5 events (2 decision(s), 2 error(s))\n").Replace(before)
	for name, save := range map[string]func(string) string{
		"clean":                 func(s string) string { return s },
		"CRLF":                  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":                   func(s string) string { return "\uFEFF" + s },
		"UTF-16":                func(s string) string { return string(textfile.UTF16LE.Encode(s)) },
		"heading in lower case": strings.NewReplacer("## Summary", "## summary ").Replace,
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, save(before))
			simtest.Equal(t, c.Events(), []chronicle.Event{
				{Time: "9:05", Tag: "DECISION", Text: "Use SQLite.", Detail: "It is one file."},
				{Tag: "ERROR", Text: "No time."}, {Text: "Just a note."}, {Tag: "ERROR", Text: "Appended."},
			})
			simtest.Must(t, c.Add(noon, "DECISION", "Added.", ""))
			simtest.Must(t, reopen(t, c.Path).Close())
			simtest.Equal(t, text(t, c), save(want))
		})
	}
}

func TestClose(t *testing.T) {
	const event = "## Events\n\n- [PIVOT] x\n\n## Summary\n"
	for _, tt := range []struct{ name, before, after string }{
		{"prose without events stays", "## Events\nProse.\n## Summary\n", "## Events\nProse.\n## Summary\n"},
		{"a person's summary stays", event + "Mine.\n", event + "Mine.\n"},
		{"an old count is replaced", event + "Auto-generated: 9 events (9 pivot(s))\n", event + "\nAuto-generated: 1 event (1 pivot(s))\n"},
		{"an edited count stays", event + "Auto-generated: 9 events, and it went well", event + "Auto-generated: 9 events, and it went well"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := open(t, front+tt.before)
			simtest.Must(t, c.Close())
			simtest.Equal(t, text(t, c), front+tt.after)
		})
	}
}

func TestCloseRemovesAnEmptyChronicle(t *testing.T) {
	c := open(t, front+"## Events\n\n## Summary\n\n")
	simtest.Must(t, c.Close())
	if _, err := os.Stat(c.Path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the file to be gone", err)
	}
}

func TestCRLineEndsAreNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "c.md")
	simtest.Write(t, path, strings.ReplaceAll(front+"## Events\n- [PIVOT] x\n", "\n", "\r"))
	if _, err := chronicle.Read(path, "s"); !errors.Is(err, textfile.ErrCRLineEnds) {
		t.Errorf("got %v, want %v", err, textfile.ErrCRLineEnds)
	}
}

// No text can add a heading or an event.
func FuzzTextStaysText(f *testing.F) {
	f.Add("a\n## Summary\n- 10:00 [ERROR] b", "- [ERROR] c\u2028## Events", "## Events\n\n- [ERROR] d\n\n[PIVOT] e\r## Summary")
	f.Add("x", "## Summary", "12:00 [ERROR] x")
	f.Fuzz(func(t *testing.T, words, detail, summary string) {
		c := open(t, front+"\n## Events\n\n## Summary\n")
		if c.Add(noon, "INSIGHT", words, detail) != nil || c.SetSummary(summary) != nil {
			return
		}
		headings := 0
		for line := range strings.Lines(text(t, c)) {
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				headings++
			}
		}
		if again := reopen(t, c.Path); headings != 2 || len(again.Events()) != 1 || again.Summary() == "" {
			t.Errorf("%q", text(t, c))
		}
	})
}

func TestANewSummaryKeepsWhatWasAppendedByHand(t *testing.T) {
	c := open(t, front+"## Events\n\n## Summary\nOld.\n- 14:05 Asked about v1.\n- A note.\n## Follow-ups\n- Later.\n")
	simtest.Must(t, c.SetSummary("New."))
	simtest.Equal(t, text(t, c), front+"## Events\n\n- 14:05 Asked about v1.\n- A note.\n\n## Summary\n\nNew.\n\n## Follow-ups\n- Later.\n")
}
