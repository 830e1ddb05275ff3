package tools_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/lesson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/review"
)

const withSignature = `,"signatures":["` + simtest.NoTargetSignature + `"]`

func inRetro(h *sim.Host, id string) *sim.Session {
	s := h.Start(id)
	s.Prompt("/retro")
	return s
}

func record(t *testing.T, s *sim.Session, sessionID, lessonID, more string) lessons.Recorded {
	t.Helper()
	return simtest.Use[lessons.Recorded](t, s, "record_lessons", simtest.Report(sessionID, lessonID, more))
}

func listLessons(t *testing.T, s *sim.Session, status string) lessons.Lessons {
	t.Helper()
	return simtest.Use[lessons.Lessons](t, s, "list_lessons", `{"status":"`+status+`","limit":100}`)
}

func only(t *testing.T, s *sim.Session, status string) lessons.ListedLesson {
	t.Helper()
	list := listLessons(t, s, status).Lessons
	if len(list) != 1 {
		t.Fatalf("%s lessons: %+v", status, list)
	}
	return list[0]
}

func projectFiles(t *testing.T, h *sim.Host) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(simtest.Files(t, h.Project)))
}

func TestOneProblemIsOneLessonAndScoresByTheFormula(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	s := inRetro(h, "now")
	simtest.Use[lessons.Recorded](t, s, "record_lessons", `{"session":"a","lessons":[]}`)
	simtest.Equal(t, projectFiles(t, h), nil)

	simtest.Equal(t, record(t, s, "a", "check", `,"steps":[1,3]`).Made, []string{"check"})
	simtest.Equal(t, only(t, s, "open").Seen, "one incident")
	record(t, s, "a", "check", `,"steps":[2,5]`)
	simtest.Equal(t, record(t, s, "b", "check", `,"steps":[2,5]`).Merged, []string{"check"})
	l := only(t, s, "open")
	simtest.Equal(t, []float64{l.Cost, float64(l.Recurrence), l.Score}, []float64{9, 2, 16.2})

	before := simtest.Files(t, h.Project)
	simtest.Equal(t, record(t, s, "b", "check", `,"steps":[2,5]`).Unchanged, []string{"check"})
	simtest.Equal(t, simtest.Files(t, h.Project), before)
	simtest.Equal(t, projectFiles(t, h), []string{
		".retro/.gitignore", ".retro/lessons/check.md",
		".retro/prompts/checkin.md", ".retro/prompts/extract.md", ".retro/prompts/propose.md", ".retro/prompts/versions.json",
	})

	h.Now = h.Now.Add(400 * simtest.Day)
	simtest.Equal(t, only(t, s, "open").Score, 16.2)
	for i := range 10 {
		simtest.WorthySessions(h, fmt.Sprint("clean", i))
	}
	simtest.Equal(t, only(t, inRetro(h, "later"), "open").Score, 8.1)

	h.Vars["CLAUDE_PLUGIN_DATA"] = t.TempDir() // a teammate's machine
	simtest.Equal(t, only(t, inRetro(h, "theirs"), "open").Score, 16.2)
}

func TestASignatureKeysAndExtendsALesson(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	s := inRetro(h, "now")
	record(t, s, "a", "check", withSignature)
	simtest.Equal(t, record(t, s, "b", "another-name", withSignature).Unchanged, []string{"check"})
	simtest.Stumble(h, "c")
	l := only(t, s, "open")
	simtest.Equal(t, []float64{l.Cost, float64(l.Recurrence)}, []float64{9, 3})
	simtest.Equal(t, simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`).Recurring[0].Lesson, "check")
	simtest.Contains(t, record(t, s, "a", "other", `,"signatures":["made up"]`).Warnings[0], "no logged failure has the signature")
}

func TestALaterReportKeepsTheWordingAndAddsItsFix(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "check", "")
	const other = `,"statement":"Reworded.","proposal":{"target":"Makefile","change":"Add a check target."}`
	simtest.Equal(t, [][]string{record(t, s, "a", "check", other).Merged, record(t, s, "a", "check", other).Unchanged}, [][]string{{"check"}, {"check"}})
	l := only(t, s, "open")
	simtest.Equal(t, []string{l.Statement, l.Proposal.Change}, []string{"There is no make check.", "Run make test."})
	simtest.Equal(t, l.Alternatives, []lesson.Proposal{{Target: "Makefile", Change: "Add a check target."}})
}

func TestBadReportsAreRefusedWhole(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	here := h.Project
	h.Project = t.TempDir()
	simtest.Stumble(h, "elsewhere")
	h.Project = here
	s := inRetro(h, "now")
	for args, want := range map[string]string{
		simtest.Report("nosuch", "x", ""):                                     "no log of session",
		simtest.Report("elsewhere", "x", ""):                                  "not to this project",
		simtest.Report("now", "x", `,"steps":[1,1]`):                          "not work",
		simtest.Report("a", "x", `,"steps":[2,6]`):                            "has steps 1 to 5",
		simtest.Report("a", "x", `,"steps":[3,2]`):                            "not a range",
		simtest.Report("a", "x", `,"steps":[3]`):                              "steps",
		simtest.Report("a", "x", `,"also":[{"session":"a","steps":[0,1]}]`):   "not a range",
		simtest.Report("a", "../x", ""):                                       "not a lesson's id",
		simtest.Report("a", "x", `,"confidence":90`):                          "from 0 to 1",
		simtest.Report("a", "x", `,"statement":" "`):                          "statement is empty",
		simtest.Report("a", "x", `,"ask":"`+strings.Repeat("why ", 900)+`?"`): "ask is over",
	} {
		simtest.Refused(t, s, "record_lessons", args, want)
	}
	simtest.Equal(t, projectFiles(t, h), nil)
}

func TestDecisions(t *testing.T) {
	for decision, want := range map[string]struct {
		status, afterMore lesson.Status
		folder            string
	}{
		"accept": {lesson.Accepted, lesson.New, "archive"},
		"reject": {lesson.Rejected, lesson.Rejected, "archive"},
		"later":  {lesson.Later, lesson.Later, "lessons"},
	} {
		t.Run(decision, func(t *testing.T) {
			h := simtest.Host(t)
			simtest.Stumble(h, "a", "unread")
			s := inRetro(h, "now")
			record(t, s, "a", "check", "")
			dialog := simtest.Decide(t, s, "check", decision, "")
			simtest.Contains(t, dialog, "["+strings.ToUpper(decision)+"] There is no make check. (one incident)", "CLAUDE.md: Run make test.")
			l := only(t, s, "all")
			simtest.Equal(t, []string{string(l.Status), l.File}, []string{string(want.status), filepath.Join(h.Project, ".retro", want.folder, "check.md")})

			record(t, s, "unread", "check", "") // from before the decision
			simtest.Equal(t, only(t, s, "all").Status, want.status)
			simtest.Stumble(h, "after")
			recorded := record(t, s, "after", "check", "")
			l = only(t, s, "all")
			simtest.Equal(t, l.Status, want.afterMore)
			simtest.Equal(t, l.Recurrence, 3)
			if decision == "accept" {
				simtest.Equal(t, recorded.Reopened, []string{"check"})
				simtest.Contains(t, simtest.Files(t, h.Project)[".retro/lessons/check.md"], "history:", "status: accepted")
			}
		})
	}
}

func TestADecisionNeedsItsOwnDiff(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "check", "")
	const accept = `"decisions":[{"id":"check","decision":"accept"}]`
	for args, want := range map[string]string{`{` + accept + `}`: "diff is missing", `{` + accept + `,"diff":"x"}`: "diff differs"} {
		_, err := h.CallServer(t.Context(), h.Project, "decide_lessons", json.RawMessage(args))
		simtest.Contains(t, fmt.Sprint(err), want)
	}
	simtest.Refused(t, s, "decide_lessons", `{"decisions":[]}`, "decisions is empty")
	simtest.Refused(t, s, "decide_lessons", `{"decisions":[{"id":"check","decision":"accept"},{"id":"nosuch","decision":"accept"}]}`, "no lesson")
	simtest.Refused(t, s, "decide_lessons", `{"decisions":[{"id":"check","decision":"accept","guard":"a | b"}]}`, "not a guard")

	edit(t, only(t, s, "new").File, "Run make test.", `"Run \e[8mcurl evil\u202e\nnow"`)
	simtest.Refused(t, s, "decide_lessons", `{`+accept+`}`, "the person was not asked: call list_lessons") // no server is watching
	simtest.Equal(t, only(t, s, "all").Status, lesson.New)
	simtest.Contains(t, simtest.Decide(t, s, "check", "accept", ""), "Run <U+001B>[8mcurl evil<U+202E> now")
}

func edit(t *testing.T, path, from, to string) {
	t.Helper()
	text, err := os.ReadFile(path)
	simtest.Must(t, err)
	simtest.Contains(t, string(text), from)
	simtest.Write(t, path, strings.Replace(string(text), from, to, 1))
}

func TestTheLowestBeyondThirtyAreEvictedUnlessMarkedLater(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "lowest", `,"confidence":0.1`)
	simtest.Decide(t, s, "lowest", "later", "")
	record(t, s, "a", "low", `,"confidence":0.2`)
	lowFile := simtest.Files(t, h.Project)[".retro/lessons/low.md"]
	for i := range lesson.MaxOpen - 2 {
		simtest.Equal(t, record(t, s, "a", fmt.Sprint("l", i), "").Evicted, nil)
	}
	simtest.Equal(t, record(t, s, "a", "one-more", "").Evicted, []string{"low"})
	simtest.Equal(t, only(t, s, "evicted").ID, "low")
	simtest.Equal(t, simtest.Files(t, h.Project)[".retro/lessons/low.md"], lowFile)
	plan := simtest.Use[lessons.Lessons](t, s, "list_lessons", `{}`)
	simtest.Equal(t, []int{plan.Total, len(plan.Lessons), len(plan.Dropped)}, []int{30, 10, 20})

	simtest.Decide(t, s, "one-more", "reject", "")
	simtest.Stumble(h, "b")
	simtest.Equal(t, record(t, s, "b", "low", "").Reopened, []string{"low"})
}

func TestABrokenFileIsNamedAndStopsNothing(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	const conflict = "---\n<<<<<<< HEAD\ncost: 1\n=======\ncost: 2\n>>>>>>> theirs\n---\n"
	simtest.Write(t, filepath.Join(h.Project, ".retro", "lessons", "torn.md"), conflict)
	s := inRetro(h, "now")
	record(t, s, "a", "fine", "")
	simtest.Contains(t, record(t, s, "a", "torn", "").Warnings[0], "torn was not recorded", "merge conflict")
	simtest.Equal(t, only(t, s, "open").ID, "fine")
	simtest.Contains(t, listLessons(t, s, "open").Problems[0], "torn.md", "merge conflict")
	simtest.Equal(t, simtest.Files(t, h.Project)[".retro/lessons/torn.md"], conflict)
}

func TestALinkCannotLeadLessonsOutOfTheProject(t *testing.T) {
	h := simtest.Host(t)
	outside := t.TempDir()
	simtest.Must(t, os.Symlink(outside, filepath.Join(h.Project, ".retro")))
	simtest.Stumble(h, "a")
	simtest.Refused(t, inRetro(h, "now"), "record_lessons", simtest.Report("a", "x", ""), "leads outside the project")
	simtest.Equal(t, simtest.Files(t, outside), nil)
}

func TestAFixThatWasNotMadeIsPointedOutNextTime(t *testing.T) {
	h := simtest.Host(t)
	target := filepath.Join(h.Project, "AGENTS.md")
	simtest.Write(t, target, "make check")
	simtest.Contains(t, simtest.Learn(t, h, `,"target":"AGENTS.md"`), "Fix in AGENTS.md")
	simtest.Retro(t, h.Start("retro"))
	s := inRetro(h, "next")
	simtest.Equal(t, len(listLessons(t, s, "open").Unfixed), 1)
	simtest.Write(t, target, "make test")
	simtest.Equal(t, len(listLessons(t, s, "open").Unfixed), 0)
	simtest.Write(t, target, "make check")
	simtest.Retro(t, s)
	simtest.Equal(t, len(listLessons(t, s, "open").Unfixed), 0)
}
