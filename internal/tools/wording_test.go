package tools_test

import (
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/lesson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

const (
	reported = "There is no make check."
	better   = "CLAUDE.md names a target that is gone."
	reworded = `,"reword":true,"statement":"` + better + `","proposal":{"target":"Makefile","change":"Add a check target."}`
)

func TestAReportCanRewordAnOpenLesson(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "check", "")
	simtest.Equal(t, record(t, s, "a", "check", reworded).Reworded, []string{"check"})
	simtest.Equal(t, record(t, s, "a", "check", reworded).Unchanged, []string{"check"})
	l := only(t, s, "open")
	simtest.Equal(t, []string{l.Statement, l.Proposal.Change}, []string{better, "Add a check target."})
	simtest.Equal(t, l.Alternatives, []lesson.Proposal{{Target: "CLAUDE.md", Change: "Run make test."}})
	simtest.Equal(t, record(t, s, "a", "check", `,"reword":true`).Reworded, []string{"check"})
	simtest.Equal(t, only(t, s, "open").Statement, reported)
}

func TestThePersonsWordsAreNeverReplaced(t *testing.T) {
	for _, act := range []string{"accept", "reject", "later", "edit"} {
		t.Run(act, func(t *testing.T) {
			h := simtest.Host(t)
			simtest.Stumble(h, "a")
			s := inRetro(h, "now")
			record(t, s, "a", "check", "")
			if act == "edit" {
				edit(t, filepath.Join(h.Project, ".retro", "lessons", "check.md"), "CLAUDE.md", "AGENTS.md")
			} else {
				simtest.Decide(t, s, "check", act, "")
			}
			simtest.Contains(t, strings.Join(record(t, s, "a", "check", reworded).Warnings, ""), "keeps its words")
			simtest.Equal(t, only(t, s, "all").Statement, reported)
		})
	}
}

func TestTwoClonesRewordOneLesson(t *testing.T) {
	a := repository(t)
	simtest.Stumble(a, "first")
	record(t, inRetro(a, "retro"), "first", "check", "")
	commit(t, a)
	b, accepts := cloneOf(t, a), cloneOf(t, a)
	for id, h := range map[string]*sim.Host{"earlier": a, "later": b} {
		simtest.Stumble(h, id)
		simtest.Equal(t, record(t, listed(t, h), id, "check", `,"reword":true,"statement":"The `+id+` words."`).Reworded, []string{"check"})
	}
	exchange(t, a, b)
	for _, h := range []*sim.Host{a, b} {
		simtest.Equal(t, only(t, inRetro(h, "next"), "open").Statement, "The later words.")
	}

	own := cloneOf(t, a)
	simtest.Decide(t, listed(t, own), "check", "accept", `,"scope":"user"`)
	simtest.Equal(t, only(t, listed(t, own), "accepted").Statement, "The later words.")

	simtest.Decide(t, listed(t, b), "check", "accept", "")
	simtest.Contains(t, simtest.Files(t, b.Project)[".retro/archive/check.md"], "statement: The later words.")

	simtest.Decide(t, listed(t, accepts), "check", "accept", "")
	exchange(t, a, accepts)
	simtest.Equal(t, only(t, inRetro(accepts, "next"), "all").Statement, reported)
}

func TestParaphrasesDoNotPileUp(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b", "c")
	s := inRetro(h, "now")
	words := func(statement, change string) string {
		return `,"statement":"` + statement + `","proposal":{"target":"CLAUDE.md","change":"` + change + `"}`
	}
	record(t, s, "a", "database", words("The billing tests need a running database.", "Run the tests with make test-db."))
	again := words("All billing tests need the database running.", "Please run all tests with make test-db")
	simtest.Equal(t, record(t, s, "b", "db-down", again).Merged, []string{"database"})
	simtest.Equal(t, record(t, s, "b", "db-down", again).Unchanged, []string{"database"})
	simtest.Equal(t, only(t, s, "open").Alternatives, nil)

	simtest.Equal(t, record(t, s, "c", "proxy", words("The billing tests need a running proxy.", "Run the tests with make test-db.")).Made, []string{"proxy"})
	simtest.Equal(t, listLessons(t, s, "open").Lessons[1].Resembles, "database")
}
