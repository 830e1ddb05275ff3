package e2e

import (
	"encoding/json"
	"fmt"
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

// stops names the tools at whose dialogs the person had to answer.
func stops(e rig.Exchange) (tools []string) {
	for _, dialog := range e.Dialogs {
		tools = append(tools, strings.TrimPrefix(dialog.Tool, rig.ToolPrefix))
	}
	return tools
}

// wantNoErrors checks that every call ran: one that is refused opens no dialog either.
func wantNoErrors(t *testing.T, requests []rig.Request) {
	t.Helper()
	for _, result := range requests[len(requests)-1].Results() {
		if result.IsError {
			t.Errorf("a call failed: %s", result.Text)
		}
	}
}

// lastLines returns the lines of a dialog that a small screen shows as it opens.
func lastLines(t *testing.T, dialog rig.Dialog) string {
	t.Helper()
	var shown proposal
	must(t, json.Unmarshal(dialog.Input, &shown))
	lines := strings.Split(shown.Diff, "\n")
	return strings.Join(lines[max(len(lines)-12, 0):], "\n")
}

// form asks several questions at once, and has the person take each guess.
func form(questions ...string) rig.Turn {
	const guess = "Yes (my guess)"
	options := []rig.Args{{"label": guess, "description": "As the log suggests"}, {"label": "Skip", "description": "Leave it"}}
	asked, answers := []rig.Args{}, rig.Args{}
	for i, question := range questions {
		asked = append(asked, rig.Args{"question": question, "header": fmt.Sprint("Question ", i+1), "options": options, "multiSelect": false})
		answers[question] = guess
	}
	return rig.Answered(rig.Call("AskUserQuestion", rig.Args{"questions": asked}), rig.Args{"questions": asked, "answers": answers})
}

func TestARetroStopsThePersonThreeTimes(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\nmake test && git tag \"$1\"\n"
	home := rig.Installed(t)
	shop := newShop(home)
	var past string
	for range 2 {
		s := home.Start(shop)
		s.Prompt("Test it and tag a release.", rig.Bash("make tests"), rig.Bash("make test"))
		s.Close()
		past = s.ID
	}
	record := func(id, statement, target string, steps []int, signatures ...string) rig.Turn {
		return rig.Retro("record_lessons", rig.Args{"session": past, "lessons": []rig.Args{{
			"id": id, "statement": statement, "steps": steps, "confidence": 0.9,
			"proposal": rig.Args{"target": target, "change": "The fix for " + id + "."}, "signatures": append([]string{}, signatures...),
		}}})
	}
	var proposals []string
	propose := func(name string) rig.Turn {
		return rig.Retro("propose_memory", rig.Args{
			"action": "new", "name": name, "type": "project", "description": "All about " + name, "body": memoryBody, "evidence": "Session " + past,
		})
	}
	proposed := func(next func() rig.Turn) rig.Turn {
		return rig.Then(func(req rig.Request) rig.Turn {
			proposals = append(proposals, rig.Decode[proposal](t, req.Last()).ID)
			return next()
		})
	}
	rewrite := rig.Args{"rewrite": rig.Args{"from": "make tests", "to": "make test"}}

	s := home.Start(shop)
	var snap backlog
	got := s.Prompt("/retro",
		rig.Retro("get_batch_snapshot", nil),
		into(t, &snap, rig.Retro("list_memories", nil)),
		rig.Retro("get_session_steps", rig.Args{"session": past, "from": 1, "to": 3}),
		rig.Then(func(rig.Request) rig.Turn {
			return record("target", "There is no target tests.", "CLAUDE.md", []int{2, 3}, snap.Recurring[0].Signature)
		}),
		rig.Agent("retro:analyst", "Analyse session "+past+".",
			rig.Retro("get_session_steps", rig.Args{"session": past}),
			rig.Retro("record_lessons", rig.Args{"session": past, "lessons": []rig.Args{}}),
			rig.Say("no lessons")),
		form("Should a release be a script?", "Is a forced push ever allowed?", "Why is the tax called VAT?"),
		record("release", "Releases are spelled out by hand.", "scripts/release.sh", []int{1, 1}),
		rig.Retro("list_lessons", rig.Args{"limit": 3}),
		rig.Retro("try_rule", rig.Args{"lesson": "target", "rule": rewrite}),
		rig.Retro("decide_lessons", rig.Args{"decisions": []rig.Args{
			{"id": "target", "decision": "accept", "rule": rewrite},
			{"id": "force", "decision": "accept", "statement": "Pushes are forced.", "guard": "git push --force"},
			{"id": "release", "decision": "accept", "text": script},
		}}),
		propose("tax"),
		proposed(func() rig.Turn { return propose("staging") }),
		proposed(func() rig.Turn { return propose("invoices") }),
		proposed(func() rig.Turn { return rig.Retro("apply_memory", rig.Args{"proposal_ids": proposals}) }),
		rig.Retro("mark_retro_done", nil),
		rig.Say("That is the retro done."))
	s.Close()

	wantNoErrors(t, got.Requests)
	wantNoErrors(t, got.Subagent)
	if want := []string{"AskUserQuestion", "decide_lessons", "apply_memory"}; !slices.Equal(stops(got), want) {
		t.Fatalf("stops = %q, want %q", stops(got), want)
	}
	wantContains(t, "the end of the dialog on lessons", lastLines(t, got.Dialogs[1]),
		"There is no target tests.", "`make test`", "Pushes are forced.", "`git push --force`", "Releases are spelled", "scripts/release.sh")
	wantContains(t, "the end of the dialog on memories", lastLines(t, got.Dialogs[2]), "All about tax", "All about staging", "All about invoices")
	wantEqual(t, "the script", home.Read(filepath.Join(shop, "scripts", "release.sh")), script)
	wantEqual(t, "memories and their index", len(readTree(t, memoryDir(t, got.Requests[0]))), 4)
}

func TestARuleFromWordsCostsOneStop(t *testing.T) {
	t.Parallel()
	const words, heading = "never edit anything in gen/", "Find what to enforce"
	home := rig.Installed(t)
	s := home.Start(newShop(home))

	unasked := s.Prompt("Tidy up.", rig.Call("Skill", rig.Args{"skill": "retro:rule", "args": words}))
	refusal := unasked.Requests[1].Last()
	wantEqual(t, "the model's own start is refused", refusal.IsError, true)
	wantContains(t, "the refusal", refusal.Text, "disable-model-invocation")
	wantEqual(t, "times that the model was sent the skill", told(unasked, heading), 0)

	s.Prompt("/clear")
	got := s.Prompt("/retro:rule "+words,
		rig.Retro("list_lessons", rig.Args{"status": "accepted"}),
		rig.Retro("try_rule", rig.Args{"rule": rig.Args{"protect": rig.Args{"files": "gen/"}}}),
		rig.Retro("decide_lessons", rig.Args{"decisions": []rig.Args{lessonWith("gen", "protect", rig.Args{"files": "gen/"})}}))
	s.Close()

	wantContains(t, "the skill's prompt", got.Requests[0].Text(), heading, `The user's words are "`+words+`"`)
	wantNoErrors(t, got.Requests)
	wantEqual(t, "stops", stops(got), []string{"decide_lessons"})
}
