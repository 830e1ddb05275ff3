package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

type backlog struct {
	ToAnalyse []struct {
		ID string `json:"id"`
	} `json:"to_analyse"`
	Recurring []struct {
		Signature string `json:"signature"`
	} `json:"recurring"`
}

type lessonList struct {
	Lessons []struct {
		Recurrence int `json:"recurrence"`
		Outcome    struct {
			Verdict  string `json:"verdict"`
			Recalled int    `json:"recalled"`
			Guarded  int    `json:"guarded"`
		} `json:"outcome"`
	} `json:"lessons"`
}

// into decodes the last tool result, and goes on with a turn.
func into[T any](t *testing.T, result *T, next rig.Turn) rig.Turn {
	t.Helper()
	return rig.Then(func(req rig.Request) rig.Turn {
		*result = rig.Decode[T](t, req.Last())
		return next
	})
}

// The whole story: a failure in two sessions, an analyst for each, one lesson,
// then the advice after the failure and a guard before it.
func TestALessonIsLearnedAndThenActs(t *testing.T) {
	t.Parallel()
	const (
		mistake = "touch ran; make nosuch"
		advice  = "There is no nosuch target: run make test."
		private = "A remark that only the main conversation holds."
	)
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "Makefile"), "test:\n\t@echo OK\n")
	stumble := func() (*rig.Session, rig.Exchange) {
		s := home.Start(shop)
		defer s.Close()
		return s, s.Prompt("Test it.", rig.Bash(mistake), rig.Bash("make test"))
	}
	stumble()
	stumble()

	s := home.Start(shop)
	var snap backlog
	s.Prompt("/retro", rig.Retro("get_batch_snapshot", nil), into(t, &snap, rig.Say(private)))
	wantEqual(t, "sessions to analyse", len(snap.ToAnalyse), 2)
	for _, due := range snap.ToAnalyse {
		got := s.Prompt("Go on.", rig.Agent("retro:analyst", "Analyse session "+due.ID+".",
			rig.Retro("get_session_steps", rig.Args{"session": due.ID}),
			rig.Retro("record_lessons", rig.Args{"session": due.ID, "lessons": []rig.Args{{
				"id": "no-target", "statement": "There is no such target.", "steps": []int{2, 3}, "confidence": 0.9,
				"proposal": rig.Args{"target": "CLAUDE.md", "change": advice}, "signatures": []string{snap.Recurring[0].Signature},
			}}}),
			rig.Say("no-target")))
		wantIsolated(t, got, private)
	}
	var open lessonList
	decided := s.Prompt("Go on.", rig.Retro("list_lessons", nil),
		into(t, &open, rig.Retro("decide_lessons", rig.Args{"decisions": []rig.Args{{"id": "no-target", "decision": "accept"}}})),
		rig.Retro("mark_retro_done", nil))
	wantEqual(t, "lessons and recurrence", []int{len(open.Lessons), open.Lessons[0].Recurrence}, []int{1, 2})
	wantDialog(t, decided, "[ACCEPT] There is no such target.", "Advice to the agent: "+advice)
	s.Prompt("/retro", rig.Retro("get_batch_snapshot", nil), into(t, &snap, rig.Retro("mark_retro_done", nil)))
	wantEqual(t, "sessions to analyse with nothing new", len(snap.ToAnalyse), 0)

	_, recalled := stumble()
	heard := func(r rig.Request) bool { return strings.Contains(r.Text()+r.Last().Text, advice) }
	wantEqual(t, "the first request with the advice", slices.IndexFunc(recalled.Requests, heard), 1)

	guard := rig.Retro("decide_lessons", rig.Args{"decisions": []rig.Args{{"id": "no-target", "decision": "accept", "guard": "make nosuch"}}})
	wantDialog(t, s.Prompt("/retro", rig.Retro("list_lessons", nil), guard), "Guard: `make nosuch`", "would have stopped 3 calls")
	must(t, os.Remove(filepath.Join(shop, "ran")))
	guardedIn, guarded := stumble()
	wantContains(t, "the denial", guarded.Requests[1].Last().Text, advice)
	wantEqual(t, "the command ran", exists(filepath.Join(shop, "ran")), false)
	steps := home.Steps(guardedIn.ID)
	wantEqual(t, "the logged steps", len(steps), 4)
	wantEqual(t, "why the call did not run", steps[1].Why, "guarded")

	s.Prompt("Did it hold?", rig.Retro("list_lessons", rig.Args{"status": "accepted"}), into(t, &open, rig.Say("So far.")))
	s.Close()
	outcome := open.Lessons[0].Outcome
	wantEqual(t, "the verdict", outcome.Verdict, "caught")
	wantEqual(t, "recalls", outcome.Recalled, 1)
	wantEqual(t, "guarded calls", outcome.Guarded, 1)

	// From the transcripts alone, the guard's denial is no failure either.
	home.Env["RETRO_DATA_DIR"] = t.TempDir()
	wantContains(t, "a scan", home.Run(shop, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "scan"), "8 tool calls, 3 failures")
	home.Run(shop, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "import")
	wantContains(t, "the imported log", home.Read(filepath.Join(home.Env["RETRO_DATA_DIR"], "events-"+guardedIn.ID+".jsonl")), `"why":"guarded"`)
}

func wantIsolated(t *testing.T, got rig.Exchange, private string) {
	t.Helper()
	first := got.Subagent[0]
	var tools []string
	for _, tool := range first.Tools {
		if !tool.Deferred {
			tools = append(tools, strings.TrimPrefix(tool.Name, rig.ToolPrefix))
		}
	}
	wantEqual(t, "the analyst's tools", slices.Sorted(slices.Values(tools)), []string{"get_recent_prompts", "get_session_steps", "record_lessons"})
	for _, part := range []string{private, "Go on.", "Interview the user"} {
		if strings.Contains(first.Text(), part) {
			t.Errorf("the analyst was sent %q", part)
		}
	}
	wantContains(t, "the analyst's view", got.Subagent[1].Last().Text, "shorter and straighter", "No rule to make target")
	wantEqual(t, "dialogs during the analysis", len(got.Dialogs), 0)
}

func wantDialog(t *testing.T, got rig.Exchange, parts ...string) {
	t.Helper()
	if len(got.Dialogs) != 1 {
		t.Fatalf("dialogs = %s, want one", got.Dialogs)
	}
	var shown proposal
	must(t, json.Unmarshal(got.Dialogs[0].Input, &shown))
	wantContains(t, "the dialog", shown.Diff, parts...)
}

func TestAForkedSessionIsCountedOnce(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	home.Env["RETRO_ENABLED"] = "false"
	shop := home.NewRepo("shop")
	parent := home.Start(shop)
	parent.Prompt("Try it.", rig.Bash("nosuch"))
	parent.Close()
	fork := home.Start(shop, "--resume", parent.ID, "--fork-session")
	fork.Prompt("Look around.", rig.Bash("ls"))
	fork.Close()
	wantContains(t, "a scan", home.Run(shop, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "scan"), "2 sessions, 2 tool calls, 1 failure.")
}
