package session_test

import (
	"testing"
	"unicode/utf8"

	"retro/internal/host/claude"
	"retro/internal/rawjson"
	"retro/internal/session"
)

func FuzzParseLine(f *testing.F) {
	f.Add(`{"ts":"2026-03-02T12:00:00Z","v":2,"tool":"Bash","input":{"command":"make"},"ok":false,"id":"a","why":"denied","clf":{"t":true},"input_truncated":["command"]}`)
	f.Add(`{"ts":"2026-03-02T12:00:00Z","tool":"Bash","input":{"command":"git commit"}}`)
	f.Add(`{"v":2,"kind":"prompt","text":"Hi \u00e9"}`)
	f.Fuzz(func(t *testing.T, line string) {
		step := session.ParseLine(line, session.Dialects{claude.Dialect{}})
		var stretch session.Stretch
		if stretch.Add(step); stretch.Steps != 1 {
			t.Errorf("one line counts as %d steps", stretch.Steps)
		}
		if step.Kind == session.Unreadable || !utf8.ValidString(line) { // which writing repairs
			return
		}
		again := session.ParseLine(step.Line(), session.Dialects{claude.Dialect{}})
		if again.Kind != step.Kind || again.Tool != "" && (again.Outcome.Ran() != step.Outcome.Ran() || again.Committed != step.Committed) {
			t.Errorf("%+v is written as %s, which reads as %+v", step, step.Line(), again)
		}
	})
}

func FuzzResumeStretch(f *testing.F) {
	var stretch session.Stretch
	stretch.Add(session.ParseLine(`{"tool":"Edit","input":{"file_path":"a.py"}}`, session.Dialects{claude.Dialect{}}))
	f.Add(string(stretch.Save()))
	f.Fuzz(func(t *testing.T, saved string) {
		stretch, ok := session.ResumeStretch(rawjson.Value(saved))
		if !ok {
			return
		}
		if again, ok := session.ResumeStretch(stretch.Save()); !ok || again.Steps != stretch.Steps || again.After != stretch.After {
			t.Errorf("%+v is saved as %s, which resumes as %+v", stretch, stretch.Save(), again)
		}
	})
}
