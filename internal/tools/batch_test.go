package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/review"
)

func snapshot(t *testing.T, s *sim.Session) review.Snapshot {
	t.Helper()
	return simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
}

func markDone(t *testing.T, s *sim.Session) review.Done {
	t.Helper()
	return simtest.Use[review.Done](t, s, "mark_retro_done", `{}`)
}

func wantWaiting(t *testing.T, s *sim.Session, want ...string) {
	t.Helper()
	var ids []string
	for _, w := range simtest.Use[review.Unprocessed](t, s, "list_unprocessed_sessions", `{}`).Sessions {
		ids = append(ids, w.ID)
	}
	slices.Sort(ids)
	if !slices.Equal(ids, want) {
		t.Errorf("waiting: %q, want %q", ids, want)
	}
}

func TestOneRetroClearsTheBacklog(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_BATCH_MAX_SESSIONS"] = "3"
	for i, failures := range []int{1, 2, 1, 0, 0} {
		s := h.Start(fmt.Sprint("s", i))
		for j := range failures {
			s.Shell(fmt.Sprint("false ", j)).Fail("Exit code 1")
		}
		simtest.Work(s)
		h.Now = h.Now.Add(time.Hour)
	}
	now := h.Start("now")
	snap := snapshot(t, now)
	var shown []string
	for _, s := range snap.Sessions {
		shown = append(shown, s.ID)
	}
	if !slices.Equal(shown, []string{"s1", "s2", "s0"}) || snap.Summarised != 3 || snap.Others.Edits != 6 || snap.Quiet {
		t.Errorf("shown %q of %+v", shown, snap)
	}
	if s := snap.Sessions[0]; s.Edits != 3 || s.BashCalls != 2 || s.Failures != 2 || len(s.FilesTouched) != 2 || s.Task != "Rename the rate." {
		t.Errorf("first session: %+v", s)
	}
	if done := markDone(t, now); len(done.Processed) != 6 || done.Remaining != 0 {
		t.Errorf("done: %+v", done)
	}
	if again := markDone(t, now); len(again.Processed) != 0 || !strings.Contains(again.Note, "no open snapshot") {
		t.Errorf("again: %+v", again)
	}
	if lines, _ := h.Store().Processed().Entries(); len(lines) != 6 {
		t.Errorf("%d processed lines, want 6", len(lines))
	}
}

func TestWorkDuringARetroStaysWaiting(t *testing.T) {
	h := simtest.Host(t)
	goesOn, now := h.Start("goes-on"), h.Start("now")
	simtest.Work(goesOn)
	snapshot(t, now)
	simtest.WorthySessions(h, "new")
	goesOn.Shell("git commit -m x").Succeed("")
	goesOn.End()
	if done := simtest.Use[review.Done](t, now, "mark_retro_done", `{"skipped":true}`); !slices.Equal(done.Processed, []string{"goes-on", "now"}) || done.Remaining != 2 {
		t.Errorf("done: %+v", done)
	}
	wantWaiting(t, now, "goes-on", "new")
	for _, s := range snapshot(t, now).Sessions {
		if s.ID == "goes-on" && (s.Edits != 0 || s.From != 6 || s.Reasons != "committed during session") {
			t.Errorf("it came back as %+v", s)
		}
	}
}

func TestMarkingAgainAfterACrashAddsNothing(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a")
	now := h.Start("now")
	snapshot(t, now)
	batch := simtest.Files(t, h.Store().Dir())["retro-batch-now.json"]
	markDone(t, now)
	simtest.Write(t, filepath.Join(h.Store().Dir(), "retro-batch-now.json"), batch)
	markDone(t, now)
	if lines, _ := h.Store().Processed().Entries(); len(lines) != 2 || h.Store().Session("now").HasBatch() {
		t.Errorf("processed lines: %+v", lines)
	}
}

func TestASessionKilledInMidTurnReachesItsRetro(t *testing.T) {
	h := simtest.Host(t)
	h.Start("killed").Shell("git commit -m x").Succeed("")
	wantWaiting(t, h.Start("now"), "killed")
}

func TestAnEmptyRetroIsQuietAndHasNoNulls(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("now")
	s.Prompt("/retro")
	for _, tool := range []string{"list_unprocessed_sessions", "mark_retro_done", "get_batch_snapshot"} {
		if result := simtest.Use[json.RawMessage](t, s, tool, `{}`); strings.Contains(string(result), "null") {
			t.Errorf("%s: %s", tool, result)
		}
	}
	if snap := snapshot(t, s); !snap.Quiet || len(snap.Sessions) != 1 || !snap.Sessions[0].IsCurrent || snap.Git.Available {
		t.Errorf("got %+v", snap)
	}
}

func TestTheHooksSessionIDBeatsTheServers(t *testing.T) {
	h := simtest.Host(t)
	if _, err := h.CallServer(t.Context(), h.Project, "get_batch_snapshot", json.RawMessage(`{}`)); err == nil || !strings.Contains(err.Error(), "session_id is missing") {
		t.Errorf("with no id: %v", err)
	}
	h.Vars["CLAUDE_CODE_SESSION_ID"] = "before-clear"
	snap := simtest.Use[review.Snapshot](t, h.Start("now"), "get_batch_snapshot", `{"session_id":"a-guess"}`)
	if snap.Sessions[0].ID != "now" {
		t.Errorf("the current session is %s", snap.Sessions[0].ID)
	}
}

func TestGitAcrossAWorktreeAndASubfolder(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init", "-b", "main")
	simtest.Write(t, filepath.Join(h.Project, "sub", "a.py"), "1\n")
	simtest.Git(t, h, "add", "-A")
	if g := snapshot(t, h.Start("first")).Git; !g.Available || g.Note != "" || g.Branch != "main" || !strings.Contains(g.DiffStat, "a.py") {
		t.Errorf("before the first commit: %+v", g)
	}
	simtest.Git(t, h, "commit", "-m", "Before any session")
	simtest.Git(t, h, "worktree", "add", "../tree")
	root := h.Project

	h.Now, h.Project = h.Now.Add(time.Hour), filepath.Join(root, "sub")
	simtest.WorthySessions(h, "in-sub")
	simtest.Git(t, h, "commit", "--allow-empty", "-m", "During one")

	h.Now, h.Project = h.Now.Add(time.Hour), filepath.Join(h.Home, "tree")
	simtest.Write(t, filepath.Join(h.Project, "sub", "a.py"), "2\n")
	snap := snapshot(t, h.Start("in-tree"))
	if g := snap.Git; snap.Project != root || len(snap.Sessions) != 2 || g.Branch != "tree" || g.Status != " M sub/a.py" ||
		len(g.Commits) != 1 || g.Commits[0].Session != "in-sub" || g.Commits[0].Subject != "During one" {
		t.Errorf("got %+v", snap)
	}
}

func TestOtherProjectsAreListedOnlyOnRequest(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a", "b")
	h.Project = t.TempDir()
	s := h.Start("now")
	wantWaiting(t, s)
	list := simtest.Use[review.Unprocessed](t, s, "list_unprocessed_sessions", `{"all_projects":true,"limit":1}`)
	if list.Total != 2 || len(list.Sessions) != 1 || list.Sessions[0].ID != "b" {
		t.Errorf("got %+v", list)
	}
	simtest.Refused(t, s, "list_unprocessed_sessions", `{"limit":-1}`, "negative")
}

func TestAFolderOfSessionRetro(t *testing.T) {
	old := map[string]string{
		"retro-worthy.jsonl": `{"ts":"2026-02-01T10:00:00Z","sid":"done","reasons":"30 tool calls"}` + "\n" +
			`{"ts":"2026-02-27T10:00:00Z","sid":"at-the-retro","reasons":"30 tool calls"}` + "\nnot json\n" +
			`{"ts":"2026-02-28T10:00:00Z","sid":"waits","reasons":"committed during session"}` + "\n",
		"last-retro.txt":             "2026-02-27T10:00:00Z",
		"retro-nudge-flagged.flag":   "25 minutes of work",
		"retro-nudge-done.flag":      "31 tool calls",
		"retro-nudge-compacted.flag": "compact imminent",
		"retro-fired-ran-it.flag":    "2026-02-27T10:00:00Z",
		"events-ran-it.jsonl":        `{"ts":"2026-02-27T09:00:00Z","tool":"Bash","input":{"command":"git commit"}}` + "\n",
		"session-start-waits.txt":    "2026-02-28T09:00:00Z",
		"events-waits.jsonl": `{"ts":"2026-02-28T09:01:00Z","tool":"Edit","input":{"file_path":"/a"}}` + "\n" +
			`{"ts":"2026-02-28T09:02:00Z","tool":"Bash","input":{"command":"TOKEN=abcd1234efgh git commit -m x"}}` + "\n",
	}
	for name, usedBefore := range map[string]bool{"opened first": false, "copied into one in use": true} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			h.Vars["RETRO_BATCH_MIN_SESSIONS"] = "1"
			if usedBefore {
				h.Start("trial").End()
			}
			for file, text := range old {
				simtest.Write(t, filepath.Join(h.Store().Dir(), file), text)
			}
			h.Start("ran-it").Stop("Resumed.")
			s := h.Start("now")
			if nudge := s.Prompt("hi"); nudge != "" {
				t.Errorf("three days after the old retro: %s", nudge)
			}
			wantWaiting(t, s, "flagged", "waits")
			for _, r := range snapshot(t, s).Sessions {
				if r.ID == "waits" && (r.Edits != 1 || r.BashCalls != 1 || r.Failures != 0) || r.ID == "flagged" && r.Reasons != "25 minutes of work" {
					t.Errorf("got %+v", r)
				}
			}
			if steps := simtest.Use[json.RawMessage](t, s, "get_session_steps", `{"session":"waits"}`); strings.Contains(string(steps), "abcd1234") {
				t.Errorf("an old secret was handed out: %s", steps)
			}
			markDone(t, s)
			wantWaiting(t, s)
			files := simtest.Files(t, h.Store().Dir())
			if !strings.HasPrefix(files["retro-worthy.jsonl"], old["retro-worthy.jsonl"]) || files["retro-nudge-compacted.flag"] == "" {
				t.Error("old data was changed")
			}
		})
	}
}

func TestAnUnreadableLogStaysWaiting(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a", "b")
	log := filepath.Join(h.Store().Dir(), "events-a.jsonl")
	simtest.Must(t, os.Remove(log))
	simtest.Must(t, os.Symlink(log, log))
	s := h.Start("now")
	if snap := snapshot(t, s); len(snap.Warnings) != 1 || !strings.Contains(snap.Warnings[0], "events-a.jsonl") {
		t.Errorf("warnings: %q", snap.Warnings)
	}
	markDone(t, s)
	wantWaiting(t, s, "a")
}

func TestResultsStayUnder40KB(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_BATCH_MAX_SESSIONS"] = "500"
	long := strings.Repeat("<é>", 60)
	for i := range 20 {
		s := h.Start(fmt.Sprint("s", i))
		for j := range 16 {
			s.Edit(fmt.Sprint(j, long), "a", "b")
		}
		s.Stop("done")
	}
	var lines []store.Entry
	for i := range 1500 {
		lines = append(lines, store.Entry{Time: h.Now, ID: store.ID(fmt.Sprintf("%036d", i)), Project: h.Project, Reasons: "30 tool calls"})
	}
	simtest.Must(t, h.Store().Worthy().Append(lines...))
	s := h.Start("now")
	for _, call := range [][2]string{{"list_unprocessed_sessions", `{"limit":5000}`}, {"get_batch_snapshot", `{}`}, {"mark_retro_done", `{}`}} {
		if result := simtest.Use[json.RawMessage](t, s, call[0], call[1]); len(result) > 40_000 {
			t.Errorf("%s gave %d bytes", call[0], len(result))
		}
	}
	wantWaiting(t, s)
}

func TestASnapshotSaysWhoStoppedACall(t *testing.T) {
	s := simtest.Host(t).Start("now")
	s.Prompt("Ship it.")
	s.Shell("make check").Fail(simtest.NoTarget)
	s.Shell("git push -f").Refuse("PreToolUse:Bash hook error: never force push here")
	s.Shell("rm -r x").Refuse("The user doesn't want to proceed with this tool use.")
	var stoppers []string
	for _, call := range snapshot(t, s).Sessions[0].FailedCalls {
		stoppers = append(stoppers, call.By)
	}
	simtest.Equal(t, stoppers, []string{"", "hook", "person"})
}
