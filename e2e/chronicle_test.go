package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

const chronicleNotice = "This session's chronicle is "

// chroniclePath has the agent's shell and retro's tool each say where the chronicle is.
func chroniclePath(t *testing.T, s *rig.Session) string {
	t.Helper()
	got := s.Prompt("Note it.", rig.Bash(`printenv CHRONICLE_PATH`), rig.Retro("log_chronicle", rig.Args{"tag": "DECISION", "text": "Use SQLite."}))
	path := rig.Decode[struct{ Path string }](t, got.Requests[2].Last()).Path
	wantContains(t, "the first request", got.Requests[0].Text(), chronicleNotice+path)
	wantContains(t, "$CHRONICLE_PATH", got.Requests[1].Last().Text, path)
	for _, dialog := range got.Dialogs {
		wantEqual(t, "a dialog", dialog.Tool, "Bash")
	}
	return path
}

func TestTheChronicleThroughCompactResumeAndClear(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	s := home.Start(shop)
	path := chroniclePath(t, s)
	s.Prompt("/compact")
	wantEqual(t, "after a compaction", chroniclePath(t, s), path)
	s.Close()
	wantContains(t, "the chronicle", home.Read(path), "Auto-generated: 2 events (2 decision(s))")

	s = home.Start(shop, "--resume", s.ID)
	wantEqual(t, "after a resume", chroniclePath(t, s), path)
	got := s.Prompt("/retro:chronicle", rig.Retro("get_chronicle", nil), rig.Retro("log_chronicle", rig.Args{"summary": "We chose SQLite."}))
	wantContains(t, "the skill's prompt", got.Requests[0].Text(), "fit for a blog")
	wantEqual(t, "events", strings.Count(got.Requests[1].Last().Text, "Use SQLite."), 3)
	s.Prompt("/clear")
	wantEqual(t, "after /clear", chroniclePath(t, s), strings.TrimSuffix(path, ".md")+"-2.md")
	s.Close()
	wantContains(t, "the chronicle", home.Read(path), "## Summary\n\nWe chose SQLite.\n")
}

func TestACheckInArrivesByBothPaths(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "retro.config.json"), `{"interval_ms": 1}`) // so that every call is in a segment of its own
	s := home.Start(shop)
	got := s.Prompt("Look around.", rig.Bash("ls"), rig.Bash("touch held"), rig.Bash("pwd"), rig.Say("Done."),
		rig.Bash("ls"), rig.Say("Here are my answers."))
	s.Close()
	wantContains(t, "the first request", got.Requests[0].Text(), "retro.config.json asks for a check-in")
	wantContains(t, "the person's notices", strings.Join(s.Notices, "\n"), "switches on interval_ms")
	wantContains(t, "the held call's result", got.Requests[2].Last().Text, "repeat the call", "1 call (1 Bash)", "fresh session")
	wantEqual(t, "the held call ran", exists(filepath.Join(shop, "held")), false)
	wantContains(t, "the request after Stop", got.Requests[4].Text(), "The turn ends once it is answered")
	wantEqual(t, "requests", len(got.Requests), 6)
}

func TestIdleThePluginAddsLittleToARequest(t *testing.T) {
	t.Parallel()
	size := func(home *rig.Home) (n int) {
		s := home.Start(home.NewRepo("shop"))
		defer s.Close()
		first := s.Prompt("Hello.").Requests[0]
		var sent struct{ Tools []json.RawMessage }
		must(t, json.Unmarshal([]byte(first.Body), &sent))
		for i, tool := range sent.Tools {
			if !first.Tools[i].Deferred {
				n += len([]rune(string(tool)))
			}
		}
		return n + len([]rune(first.Text()))
	}
	added := size(rig.Installed(t)) - size(rig.NewHome(t).WithClaude())
	t.Logf("%d characters", added)
	if added < 500 || added > 2500 {
		t.Errorf("the plugin adds %d characters", added)
	}
}
