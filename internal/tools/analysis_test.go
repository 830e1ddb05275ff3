package tools_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/review"
	"retro/internal/view"
)

func toAnalyse(t *testing.T, s *sim.Session) (ids []string, analysis analysis.Analysis) {
	t.Helper()
	snap := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
	for _, due := range snap.ToAnalyse {
		ids = append(ids, due.ID)
	}
	return ids, snap.Analysis
}

func handOut(t *testing.T, s *sim.Session, id string) analysis.Steps {
	t.Helper()
	return simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"`+id+`"}`)
}

func findNothing(t *testing.T, s *sim.Session, id string) (analysed bool) {
	t.Helper()
	return simtest.Use[lessons.Recorded](t, s, "record_lessons", `{"session":"`+id+`","lessons":[]}`).Analysed
}

func TestWhatWaitsForAnAnalyst(t *testing.T) {
	h := simtest.Host(t)
	for id, prompts := range map[string][]string{"chat": {"What is VAT?"}, "corrected": {"Which tool?", "No, use pnpm."}} {
		s := h.Start(id)
		for _, prompt := range prompts {
			s.Prompt(prompt)
			s.Stop("An answer.")
		}
	}
	simtest.WorthySessions(h, "smooth")
	simtest.Stumble(h, "rough")
	h.Vars["RETRO_EXTRACT_LIMIT"], h.Vars["RETRO_MODEL"] = "2", "haiku"
	s := inRetro(h, "now")
	ids, cost := toAnalyse(t, s)
	simtest.Equal(t, ids, []string{"rough", "corrected"})
	if cost.Left != 1 || cost.Model != "haiku" || !cost.Prompts || cost.Tokens < 5000 {
		t.Errorf("%+v", cost)
	}

	h.Vars["RETRO_EXTRACT_LIMIT"] = "0"
	simtest.Equal(t, findNothing(t, s, "rough"), false) // its view was not handed out
	for _, id := range []string{"rough", "corrected", "smooth"} {
		handOut(t, s.Subagent("retro:analyst"), id)
		simtest.Equal(t, findNothing(t, s, id), true)
	}
	simtest.Use[analysis.RecentPrompts](t, s.Subagent("retro:analyst"), "get_recent_prompts", `{}`)
	_, cost = toAnalyse(t, s)
	simtest.Equal(t, cost.Prompts, true) // that analyst may yet die
	simtest.Equal(t, findNothing(t, s, "recent-prompts"), true)
	ids, cost = toAnalyse(t, s)
	simtest.Equal(t, ids, nil)
	simtest.Equal(t, cost, analysis.Analysis{Model: "haiku"})
}

func TestALiveSessionIsReadAgainOnlyWhenItHasGrown(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("live")
	simtest.Work(s)
	s.Prompt("/retro")
	handOut(t, s, "live")
	findNothing(t, s, "live")
	simtest.Retro(t, s)
	ids, _ := toAnalyse(t, inRetro(h, "second"))
	simtest.Equal(t, ids, nil)

	simtest.Work(s)
	third := inRetro(h, "third")
	ids, _ = toAnalyse(t, third)
	simtest.Equal(t, ids, []string{"live"})
	steps := handOut(t, third, "live").Steps
	simtest.Equal(t, len(steps), 6)
	simtest.Equal(t, steps[0].Kind, view.Gap)
	simtest.Equal(t, steps[0].Omitted, 6)
}

func TestReadingASessionIsNotClaimingIt(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	for range 4 {
		handOut(t, s, "a")
	}
	ids, cost := toAnalyse(t, s)
	simtest.Equal(t, ids, []string{"a"})
	simtest.Equal(t, cost.SetAside, 0)
}

func TestThreeFailedTriesSetASessionAside(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	for range 3 {
		ids, _ := toAnalyse(t, s)
		simtest.Equal(t, ids, []string{"a"})
		simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"a","from":1}`) // a range is no try
		handOut(t, s.Subagent("retro:analyst"), "a")
	}
	ids, cost := toAnalyse(t, s)
	simtest.Equal(t, []int{len(ids), cost.SetAside}, []int{0, 1})
}

func TestTheAnalystsViewKeepsTheEvidenceWithinItsBudget(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "old")
	long := h.Start("long")
	for i := range 400 {
		long.Shell(fmt.Sprint("./step ", i)).Succeed(strings.Repeat("output ", 200))
		if i == 200 {
			long.Shell("make check").Fail(simtest.NoTarget)
			long.Shell("make test").Succeed("OK")
		}
	}
	s := inRetro(h, "now")
	record(t, s, "old", "known", "")
	for _, budget := range []int{32_000, 8000, 2000} {
		h.Vars["RETRO_MAX_INPUT"] = fmt.Sprint(budget)
		v := handOut(t, s, "long")
		shown, kept := 0, false
		for _, step := range v.Steps {
			shown, kept = shown+max(step.Omitted, 1), kept || step.Input == "make check"
		}
		if view.Size(v) > budget || shown != 402 || !kept || len(v.Signals) != 1 || v.Lessons[0].ID != "known" || v.Prompt == "" {
			t.Errorf("budget %d: size %d, %d steps accounted for, %.200s", budget, view.Size(v), shown, fmt.Sprintf("%+v", v))
		}
	}
}

// typedIn returns the person's words in a view.
func typedIn(v analysis.Steps) (words []string) {
	for _, step := range v.Steps {
		if step.Kind == "prompt" || step.By == "person" {
			words = append(words, step.Text+step.Out)
		}
	}
	return words
}

func TestTheViewGivesUpRoutineStepsAndKeepsThePersonsWords(t *testing.T) {
	h := simtest.Host(t)
	long := h.Start("long")
	var typed []string
	for i := range 100 {
		words := fmt.Sprint("Now part ", i)
		if i == 50 {
			words += strings.Repeat(" and more", 300)
		}
		long.Prompt(words)
		typed = append(typed, words)
		long.Read(fmt.Sprint("file", i), "text")
		long.Shell(fmt.Sprint("./step ", i)).Succeed("OK")
		if i == 51 {
			words = "Not so" + strings.Repeat(", because", 100)
			long.Shell("./deploy").Refuse("The user doesn't want to proceed with this tool use. The tool use was rejected " +
				"(eg. if it was a file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\n" + words)
			long.Shell("make check").Fail(simtest.NoTarget)
			typed = append(typed, words)
		}
		long.Stop(strings.Repeat("A long reply. ", 100))
	}
	v := handOut(t, inRetro(h, "now"), "long")
	simtest.Equal(t, typedIn(v), typed)
	if all := fmt.Sprint(v.Steps); view.Size(v) > 32_000 || strings.Contains(all, "Read") || !strings.Contains(all, "make check") {
		t.Errorf("%d bytes: %.2000s", view.Size(v), all)
	}
}

func TestWordsBeyondTheBudgetWaitForTheNextAnalyst(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_MAX_INPUT"] = "8000"
	long := h.Start("long")
	var typed, read []string
	for i := range 12 {
		typed = append(typed, fmt.Sprint("Part ", i, strings.Repeat(" word", 200)))
		long.Prompt(typed[i])
		long.Shell("make").Succeed("OK")
	}
	s := inRetro(h, "now")
	for range typed {
		if ids, _ := toAnalyse(t, s); len(ids) == 0 {
			break
		}
		v := handOut(t, s.Subagent("retro:analyst"), "long")
		read = append(read, typedIn(v)...)
		if isLast := len(read) == len(typed); view.Size(v) > 8000 || isLast == (v.Steps[len(v.Steps)-1].Text == "left for the next analyst") {
			t.Errorf("after %d prompts: %d bytes, ending in %+v", len(read), view.Size(v), v.Steps[len(v.Steps)-1])
		}
		findNothing(t, s, "long")
	}
	simtest.Equal(t, read, typed)
}

func TestAnAnalystKnowsTheSkillsAndThePersonsOwnLessons(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"scope":"user"`)
	simtest.Write(t, filepath.Join(h.Project, ".claude", "skills", "release", "SKILL.md"), "---\ndescription: Cut a release.\n---\nSteps.\n")
	simtest.Write(t, filepath.Join(h.Home, ".claude", "commands", "ship.md"), "Ship it.\n")
	s := inRetro(h, "now")
	want := analysis.Known{
		Lessons: []analysis.KnownLesson{{ID: "make-check", Status: "accepted", Statement: "There is no make check.", Scope: "user"}},
		Skills:  []host.Skill{{File: ".claude/skills/release/SKILL.md", Description: "Cut a release."}, {File: "~/.claude/commands/ship.md"}},
	}
	simtest.Equal(t, handOut(t, s, "first").Known, want)
	simtest.Equal(t, simtest.Use[analysis.RecentPrompts](t, s, "get_recent_prompts", `{}`).Known, want)
}

func TestARecordWithoutAnAnalystSaysThatItWorked(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	simtest.Contains(t, record(t, s, "a", "check", "").Note, "nothing needs repeating")
	handOut(t, s, "a")
	simtest.Equal(t, record(t, s, "a", "check", "").Note, "")
}

func TestTheViewHasWhatTheAgentSaidAfterAFailure(t *testing.T) {
	h := simtest.Host(t)
	past := h.Transcript("live").Say("Starting.").Shell("make check", simtest.NoTarget).Say("So CLAUDE.md is wrong.").Shell("make test", "OK")
	simtest.Must(t, past.Save())
	for _, call := range []string{
		`"PostToolUseFailure","tool_use_id":"toolu_0002","error":"Exit code 2"`, `"PostToolUse","tool_use_id":"toolu_0006"`,
	} {
		h.Pipe(fmt.Sprintf(`{"session_id":"live","cwd":%q,"transcript_path":%q,"tool_name":"Bash","hook_event_name":%s}`, h.Project, past.Path(), call))
	}
	steps := handOut(t, inRetro(h, "now"), "live").Steps
	simtest.Equal(t, []string{steps[0].Said, steps[1].Said}, []string{"", "So CLAUDE.md is wrong."})
}

func TestRecentPromptsAreThePersonsOwn(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	s := h.Start("now")
	s.Prompt("<task-notification>done</task-notification>")
	s.Prompt("Use pnpm.")
	s.Prompt("/retro")
	s.Prompt("An answer in the interview.")
	recent := simtest.Use[analysis.RecentPrompts](t, s, "get_recent_prompts", `{}`)
	simtest.Equal(t, recent.Prompts, []analysis.TypedPrompt{
		{Session: "now", Step: 1, Text: "Use pnpm."}, {Session: "b", Step: 1, Text: "Test it."}, {Session: "a", Step: 1, Text: "Test it."},
	})
}

func TestAutoExtractAsksOnceAtAnAttendedStart(t *testing.T) {
	h := simtest.Host(t)
	asks := func(id string) bool { return strings.Contains(h.Start(id).Opening.Context, "auto_extract") }
	simtest.Stumble(h, "a")
	simtest.Equal(t, asks("off"), false)
	file := filepath.Join(h.Project, "retro.config.json")
	simtest.Write(t, file, `{"auto_extract":true}`)
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	simtest.Equal(t, asks("unattended"), false)
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
	simtest.Equal(t, asks("first-attended"), true)
	simtest.Equal(t, asks("second-attended"), false)
	simtest.Contains(t, h.Send(sim.Payload{Event: claude.SessionStart, SessionID: "d", Cwd: h.Project}).Message, file, "auto_extract")

	s := h.Start("e") // the analysis is no retro, so work goes on counting
	s.Prompt("/retro analyse")
	simtest.Equal(t, len(simtest.Use[review.Unprocessed](t, s, "list_unprocessed_sessions", `{}`).ToAnalyse), 1)
	simtest.Work(s)
	simtest.Equal(t, simtest.Use[review.Unprocessed](t, s, "list_unprocessed_sessions", `{}`).Total, 1)
}
