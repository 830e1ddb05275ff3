package session_test

import (
	"testing"
	"unicode/utf8"

	"retro/internal/host/claude"
	"retro/internal/session"
)

func FuzzParseLine(f *testing.F) {
	f.Add(`{"ts":"2026-03-02T12:00:00Z","v":2,"tool":"Bash","input":{"command":"make"},"ok":false,"id":"a","why":"denied","clf":{"t":true},"input_truncated":["command"]}`)
	f.Add(`{"ts":"2026-03-02T12:00:00Z","tool":"Bash","input":{"command":"git commit"}}`)
	f.Add(`{"v":2,"kind":"prompt","text":"Hi \u00e9"}`)
	f.Fuzz(func(t *testing.T, line string) {
		step := session.ParseLine(line, session.Dialects{claude.Dialect{}})
		var work session.Unreviewed
		work.Add(step)
		if work.Steps != 1 {
			t.Errorf("one line counts as %d steps", work.Steps)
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
