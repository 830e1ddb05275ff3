package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

const (
	memoryName = "tax-is-called-vat"
	memoryHook = "Finance calls the tax VAT: use that name in code"
	memoryBody = "Name the tax VAT.\n\n**Why:** Finance searches the code for it.\n\n**How to apply:** In names and messages."
)

type snapshot struct {
	Sessions []struct {
		ID        string `json:"id"`
		IsCurrent bool   `json:"is_current"`
	} `json:"sessions"`
}

type proposal struct {
	ID   string `json:"proposal_id"`
	Diff string `json:"diff"`
}

type completion struct {
	Processed []string `json:"processed"`
	Remaining int      `json:"remaining"`
}

// A retro is how a scripted /retro went.
type retro struct {
	snapshot  snapshot
	proposal  proposal
	applied   rig.Result
	done      completion
	dialogs   []rig.Dialog
	memoryDir string // according to Claude Code
}

func approve(call rig.Turn) rig.Turn { return call }

// runRetro plays a retro that proposes one memory. Like a real model, it passes
// neither session_id nor diff, and applies the memory a prompt after the skill
// started. The answer is approve or rig.Denied.
func runRetro(t *testing.T, s *rig.Session, answer func(rig.Turn) rig.Turn) retro {
	t.Helper()
	var r retro
	opening := s.Prompt("/retro",
		rig.Retro("get_batch_snapshot", nil),
		rig.Then(func(req rig.Request) rig.Turn {
			r.snapshot = rig.Decode[snapshot](t, req.Last())
			return rig.Say("Why did RATE become VAT?")
		}))
	wantContains(t, "the skill's prompt", opening.Requests[0].Text(), "get_batch_snapshot", "mark_retro_done")
	r.memoryDir = memoryDir(t, opening.Requests[0])

	closing := s.Prompt("Finance calls it that.",
		rig.Retro("propose_memory", rig.Args{
			"action": "new", "name": memoryName, "type": "project", "description": memoryHook, "body": memoryBody,
			"evidence": "The rename in session " + r.snapshot.Sessions[0].ID,
		}),
		rig.Then(func(req rig.Request) rig.Turn {
			r.proposal = rig.Decode[proposal](t, req.Last())
			wantEqual(t, "memory folder after proposing", readTree(t, r.memoryDir), map[string]string{})
			return answer(rig.Retro("apply_memory", rig.Args{"proposal_ids": []string{r.proposal.ID}}))
		}),
		rig.Then(func(req rig.Request) rig.Turn {
			r.applied = req.Last()
			return rig.Retro("mark_retro_done", nil)
		}),
		rig.Then(func(req rig.Request) rig.Turn {
			r.done = rig.Decode[completion](t, req.Last())
			return rig.Say("That is the retro done.")
		}))
	r.dialogs = slices.Concat(opening.Dialogs, closing.Dialogs)
	return r
}

// memoryDir returns the memory folder that Claude Code named to the model.
func memoryDir(t *testing.T, r rig.Request) string {
	t.Helper()
	match := regexp.MustCompile("`(/[^`\n]+/memory)/?`").FindStringSubmatch(r.Text())
	if match == nil {
		t.Fatal("the system prompt names no memory folder")
	}
	return match[1]
}

// wantOneDialog checks that the person was asked once, and shown the whole change.
func (r retro) wantOneDialog(t *testing.T) {
	t.Helper()
	if len(r.dialogs) != 1 || r.dialogs[0].Tool != rig.ToolPrefix+"apply_memory" {
		t.Fatalf("dialogs = %s, want only apply_memory's", r.dialogs)
	}
	var shown proposal
	must(t, json.Unmarshal(r.dialogs[0].Input, &shown))
	wantContains(t, "diff in the dialog", shown.Diff, r.proposal.Diff+"\nIN SHORT")
	wantContains(t, "diff in the dialog", shown.Diff, memoryName+".md", "MEMORY.md", "+Name the tax VAT.")
}

// wantSaved checks that exactly the diff was written, where Claude Code reads it.
func (r retro) wantSaved(t *testing.T) {
	t.Helper()
	if r.applied.IsError {
		t.Fatalf("apply_memory failed: %s", r.applied.Text)
	}
	files := readTree(t, r.memoryDir)
	wantContains(t, "the memory", files[memoryName+".md"], memoryBody)
	wantContains(t, "the index", files["MEMORY.md"], "("+memoryName+".md)")
	for name, text := range files {
		for line := range strings.Lines(text) {
			wantContains(t, "the diff of "+name, r.proposal.Diff, "+"+line)
		}
	}
}

// wantBatch checks that the retro covered and cleared the current session and the earlier ones.
func (r retro) wantBatch(t *testing.T, current string, earlier ...string) {
	t.Helper()
	want, got := map[string]bool{current: true}, map[string]bool{}
	for _, id := range earlier {
		want[id] = false
	}
	for _, s := range r.snapshot.Sessions {
		got[s.ID] = s.IsCurrent
	}
	wantEqual(t, "sessions in the snapshot, and which is current", got, want)
	wantEqual(t, "processed", slices.Sorted(slices.Values(r.done.Processed)), slices.Sorted(slices.Values(append(earlier, current))))
	wantEqual(t, "remaining", r.done.Remaining, 0)
}

// remembers reports whether a new session starts with the memory.
func remembers(home *rig.Home, dir string) bool {
	s := home.Start(dir)
	defer s.Close()
	return strings.Contains(s.Prompt("Hello.").Requests[0].Text(), memoryHook)
}

func TestLoop(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	wantLoop(t, home, home.NewRepo("shop"))
}

// wantLoop goes from worthy sessions, by a nudge and a retro, to a memory that the next session loads.
func wantLoop(t *testing.T, home *rig.Home, shop string) {
	t.Helper()
	var worthy []string
	for range 3 {
		s := home.Start(shop)
		wantEqual(t, "nudges in the first three sessions", told(work(s, shop), batchNudge), 0)
		s.Close()
		worthy = append(worthy, s.ID)
	}

	fourth := home.Start(shop)
	wantEqual(t, "nudges at the fourth session's first prompt", told(fourth.Prompt("Hello."), batchNudge), 1)
	wantEqual(t, "nudges by its second prompt", told(fourth.Prompt("Not now."), batchNudge), 1)
	fourth.Close()

	fifth := home.Start(shop)
	wantEqual(t, "nudges in the fifth session", told(fifth.Prompt("Hello."), batchNudge), 0)
	r := runRetro(t, fifth, approve)
	fifth.Close()

	r.wantBatch(t, fifth.ID, worthy...)
	r.wantOneDialog(t)
	r.wantSaved(t)
	if !remembers(home, shop) {
		t.Error("the next session's first request lacks the memory")
	}
	if log := filepath.Join(home.DataDir(), "plugin.log"); exists(log) {
		wantEqual(t, "plugin.log", home.Read(log), "")
	}
}

func TestNoWritesNothing(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	// Not even a standing permission for all of retro's tools skips the dialog.
	s := home.Start(shop, "--allowedTools", rig.ToolPrefix+"*")
	work(s, shop)
	r := runRetro(t, s, rig.Denied)
	s.Close()

	r.wantBatch(t, s.ID)
	r.wantOneDialog(t)
	wantEqual(t, "memory folder", readTree(t, r.memoryDir), map[string]string{})
	if remembers(home, shop) {
		t.Error("the next session has the memory that was refused")
	}
}

// After /clear the server's environment still names the session before it.
func TestRetroAfterClear(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")

	s := home.Start(shop)
	work(s, shop)
	before := s.ID
	s.Prompt("/clear")
	r := runRetro(t, s, approve)
	s.Close()

	if s.ID == before {
		t.Fatal("/clear kept the session's id")
	}
	r.wantBatch(t, s.ID, before)
	r.wantOneDialog(t)
	r.wantSaved(t)
}

func TestRetroFromLinkedWorktree(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	worktree, subfolder := filepath.Join(home.Dir, "shop-fix"), filepath.Join(shop, "web")
	home.Run(shop, "git", "worktree", "add", worktree)
	home.Write(filepath.Join(subfolder, "index.html"), "")
	earlier := workSession(home, subfolder)

	s := home.Start(worktree)
	work(s, worktree)
	r := runRetro(t, s, approve)
	s.Close()

	r.wantBatch(t, s.ID, earlier)
	r.wantOneDialog(t)
	r.wantSaved(t)
	if !remembers(home, shop) {
		t.Error("a session in the main checkout lacks the memory")
	}
}
