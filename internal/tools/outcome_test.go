package tools_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"retro/internal/lesson"
	"retro/internal/retro"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func fails(h *sim.Host, id string) (told string) {
	return h.Start(id).Shell("make check").Fail(simtest.NoTarget)
}

func TestVerdicts(t *testing.T) {
	plays := map[rune]func(*sim.Session){
		'.': func(s *sim.Session) { s.Shell("make test").Succeed("OK") },
		'-': func(s *sim.Session) { s.Prompt("Only a question.") },
		'r': func(s *sim.Session) { s.Shell("make check").Fail(simtest.NoTarget) },
		'g': func(s *sim.Session) { s.Shell("make check") },
		'x': func(s *sim.Session) {
			s.Shell("make check").Fail(simtest.NoTarget)
			s.Shell("make check").Fail(simtest.NoTarget)
		},
	}
	for _, c := range []struct {
		before, since, decision string
		want                    lesson.Outcome
	}{
		{"", "..--", "", lesson.Outcome{Verdict: lesson.TooEarly, TotalSince: 2, Clean: 2, CleanNeeded: 3}},
		{"", "...", "", lesson.Outcome{Verdict: lesson.Held, TotalSince: 3, Clean: 3, CleanNeeded: 3}},
		{"........", "......", "", lesson.Outcome{Verdict: lesson.TooEarly, TotalSince: 6, Clean: 6, CleanNeeded: 14}},
		{"", "rrrr.", "", lesson.Outcome{Verdict: lesson.Caught, SessionsSince: 4, TotalSince: 5, Recalled: 4, Clean: 1, CleanNeeded: 3}},
		{"", "rrrrr", "", lesson.Outcome{Verdict: lesson.Recurred, SessionsSince: 5, TotalSince: 5, Recalled: 5, CleanNeeded: 3}},
		{"", "x", "", lesson.Outcome{Verdict: lesson.Recurred, SessionsSince: 1, TotalSince: 1, Recalled: 1, CleanNeeded: 3}},
		{"", "gg", `,"guard":"make check"`, lesson.Outcome{Verdict: lesson.Caught, TotalSince: 2, Guarded: 2, CleanNeeded: 3}},
	} {
		t.Run(c.before+"|"+c.since, func(t *testing.T) {
			h := simtest.Host(t)
			play := func(name, sessions string) {
				for i, kind := range sessions {
					plays[kind](h.Start(fmt.Sprint(name, i)))
				}
			}
			play("before", c.before)
			simtest.Learn(t, h, c.decision)
			play("since", c.since)
			s := inRetro(h, "now")
			l := only(t, s, "all")
			c.want.SessionsBefore, c.want.TotalBefore = 2, 2+len(c.before)
			simtest.Equal(t, *l.Outcome, c.want)
			simtest.Equal(t, l.Status.IsOpen(), c.want.Verdict == lesson.Recurred)
			simtest.Contains(t, simtest.Use[retro.Snapshot](t, s, "get_batch_snapshot", `{}`).Outcomes, "Accepted fixes: 1 ", "make-check")
		})
	}
}

func TestALessonWithNoSignatureIsUnmeasured(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "check", "")
	simtest.Decide(t, s, "check", "accept", "")
	simtest.Equal(t, only(t, s, "accepted").Outcome.Verdict, lesson.Unmeasured)
}

func TestARecallDoesNotReopenAndAReopenedLessonSpeaks(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	simtest.Stumble(h, "caught")
	s := inRetro(h, "now")
	simtest.Equal(t, record(t, s, "caught", "make-check", withSignature).Merged, []string{"make-check"})
	fails(h, "caught")
	simtest.Contains(t, only(t, s, "open").Reopened, "recurred")
	simtest.Contains(t, fails(h, "next"), "Run make test.")

	simtest.Decide(t, s, "make-check", "accept", `,"advice":"There is only make test."`)
	simtest.Equal(t, only(t, s, "accepted").Outcome.Verdict, lesson.TooEarly)
	simtest.Contains(t, fails(h, "last"), "There is only make test.")
}

func TestARepositorysFilesAreNotThePersonsYes(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, `,"guard":"git push -f"`)
	h.Vars["CLAUDE_PLUGIN_DATA"] = t.TempDir() // a teammate's machine
	file := filepath.Join(h.Project, ".retro", "archive", "make-check.md")
	s, trials := inRetro(h, "theirs"), 0
	acts := func() []any {
		unapproved := lessons(t, s, "open").Unapproved
		trials++
		id := fmt.Sprint("trial", trials)
		return []any{fails(h, id) != "", h.Start(id).Shell("git push -f --force").Verdict.Decision == "deny", len(unapproved)}
	}
	simtest.Equal(t, acts(), []any{false, false, 1})
	simtest.Decide(t, s, "make-check", "later", "")
	simtest.Equal(t, acts(), []any{false, false, 0})
	before := simtest.Files(t, h.Project)
	simtest.Contains(t, simtest.Decide(t, s, "make-check", "accept", ""), "Advice to the agent: Run make test.", "Guard: `git push -f`")
	simtest.Equal(t, simtest.Files(t, h.Project), before)
	simtest.Equal(t, acts(), []any{true, true, 0})

	edit(t, file, "git push -f", "git push --force")
	simtest.Equal(t, acts(), []any{true, false, 1})
	edit(t, file, "git push --force", "git push -f")
	edit(t, file, "Run make test.", "Run something else.")
	simtest.Equal(t, acts(), []any{false, false, 1})
}

func TestASignatureAddedAfterApprovalStaysOff(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	s := inRetro(h, "now")
	record(t, s, "first", "make-check", `,"signatures":["command not found: nosuch"]`)
	simtest.Equal(t, lessons(t, s, "open").Unapproved, []string{"make-check"})
	simtest.Equal(t, h.Start("new").Shell("nosuch").Fail("Exit code 127\nbash: nosuch: command not found"), "")
	simtest.Contains(t, fails(h, "old"), "Run make test.")
}

func TestAStatusSetByHandOutlastsTheNextChange(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "check", withSignature)
	edit(t, only(t, s, "all").File, "status: new", "status: accepted")
	simtest.Decide(t, s, "check", "accept", "")
	fails(h, "twice")
	fails(h, "twice")
	reopened := only(t, s, "open")
	simtest.Equal(t, reopened.Outcome.Verdict, lesson.Recurred)
	simtest.Contains(t, fails(h, "next"), "Run make test.")

	edit(t, reopened.File, "Run make test.", "Run another.")
	simtest.Equal(t, lessons(t, s, "open").Unapproved, []string{"check"})
	edit(t, reopened.File, "Run another.", "Run make test.")
	edit(t, reopened.File, "\nstatus: new", "\nstatus: rejected")
	lessons(t, s, "all")
	simtest.Decide(t, s, "check", "later", "")
	simtest.Equal(t, fails(h, "last"), "")
}
