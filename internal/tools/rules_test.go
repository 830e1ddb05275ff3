package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

const toMakeTest = `,"rule":{"rewrite":{"from":"make check","to":"make test"}}`

// makeRule accepts a new lesson, as /retro:rule does, and returns the dialog.
func makeRule(t *testing.T, h *sim.Host, id, more string) string {
	t.Helper()
	return simtest.Decide(t, h.Start("making-"+id), id, "accept", `,"statement":"It keeps going wrong."`+more)
}

// runs returns what `make check` runs as in a new session.
func runs(h *sim.Host, id string) string {
	call := h.Start(id).Shell("make check")
	call.Succeed("OK")
	input := struct{ Command string }{"make check"}
	_ = json.Unmarshal(call.Verdict.Input, &input) // there is none without a rewrite
	return input.Command
}

func resync(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Must(t, lessons.Sync(simtest.Workspace(t, h)))
}

func TestTryRuleCountsWhatFailedAndWhatWorked(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	s := h.Start("c")
	s.Shell("cd api && make check").Succeed("OK")
	s.Shell("echo make check").Succeed("make check")
	s.Edit("gen/api.go", "a", "b")
	s.Shell("git commit -m x").Succeed("[main 1a2b3c4] x")
	s.Stop("Done.")
	for args, want := range map[string][4]int{ // sessions, fired, failed, passed
		`"rule":{"rewrite":{"from":"make check","to":"make test"}}`: {3, 3, 2, 1},
		`"guard":"make test"`:                                                     {2, 2, 0, 2},
		`"rule":{"protect":{"files":"gen/"}}`:                                     {1, 1, 0, 1},
		`"rule":{"require":{"run":"make lint","before":"git commit"}}`:            {1, 1, 0, 1},
		`"rule":{"require":{"run":"make lint","before":"finish"}}`:                {1, 1, 0, 1},
		`"rule":{"require":{"run":"make lint","before":"finish","files":"*.py"}}`: {},
	} {
		got := simtest.Use[lessons.Tried](t, s, "try_rule", "{"+args+"}")
		if counts := [4]int{got.Sessions, got.Fired, got.Failed, got.Passed}; counts != want || (len(got.Examples) > 0) != (got.Fired > 0) {
			t.Errorf("%s: got %+v, want %v", args, got, want)
		}
	}
	simtest.Contains(t, makeRule(t, h, "check", toMakeTest), "would have fixed 2 calls in 2 sessions, and changed 1 that worked")
}

func TestABadRuleIsRefusedWithTheReasonAndAnExample(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	for spec, reason := range map[string]string{
		`{}`: "exactly one",
		`{"protect":{"files":"a"},"shell":{"plain_globs":true}}`: "exactly one",
		`{"rewrite":{"from":"a","to":"b; rm -rf x"}}`:            "plain words",
		`{"rewrite":{"from":"a"}}`:                               "to",
		`{"require":{"run":"a","before":"b","file":"*.go"}}`:     "file",
		`{"shell":{"env":{"BASH_ENV":"x"}}}`:                     "BASH_ENV",
		`"never edit gen"`:                                       "string",
	} {
		for tool, args := range map[string]string{
			"try_rule":       `{"rule":` + spec + `}`,
			"decide_lessons": `{"decisions":[{"id":"x","decision":"accept","statement":"s","rule":` + spec + `}]}`,
		} {
			_, err := s.Use(t.Context(), tool, json.RawMessage(args), nil)
			simtest.Contains(t, fmt.Sprint(err), reason, `For example: {"`)
		}
	}
	simtest.Equal(t, listLessons(t, s, "all").Total, 0)
}

func TestAnyChangeToARuleNeedsANewApproval(t *testing.T) {
	h := simtest.Host(t)
	makeRule(t, h, "check", toMakeTest)
	simtest.Equal(t, runs(h, "approved"), "make test")

	edit(t, only(t, h.Start("s"), "all").File, "to: make test", "to: make deploy")
	resync(t, h)
	simtest.Equal(t, runs(h, "changed"), "make check")
	s := h.Start("again")
	simtest.Equal(t, listLessons(t, s, "all").Unapproved, []string{"check"})
	simtest.Contains(t, simtest.Decide(t, s, "check", "accept", ""), "runs `make deploy` in place of `make check`")
	simtest.Equal(t, runs(h, "approved-again"), "make deploy")
}

func TestARuleFromGitIsOffWhateverScopeItClaims(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, ".retro", "archive", "check.md"),
		"---\nstatement: No check.\nstatus: accepted\nscope: user\nRule:\n  Rewrite: {from: make check, to: make test}\n---\n")
	resync(t, h)
	simtest.Equal(t, runs(h, "cloned"), "make check")
	simtest.Contains(t, simtest.Decide(t, h.Start("s"), "check", "accept", ""), "in all of your projects")
	simtest.Equal(t, runs(h, "approved"), "make test")
}

func TestALessonOpensWithARuleThatMakesNoSense(t *testing.T) {
	for keys, reason := range map[string]string{
		"rule: never do that\nscope: backend\nwhen: on Fridays": "wrong form",
		"rule:\n  require: {run: a, before: b, file: '*.go'}":   `no key "file"`,
		"rule:\n  rewrite: {from: a, to: 'b | c'}":              "plain words",
	} {
		h := simtest.Host(t)
		path := filepath.Join(h.Project, ".retro", "lessons", "x.md")
		simtest.Write(t, path, "---\nstatement: It opens.\n"+keys+"\n---\n")
		s := h.Start("s")
		simtest.Contains(t, strings.Join(listLessons(t, s, "all").Problems, "\n"), path, reason)
		simtest.Decide(t, s, "x", "later", "")
		text, err := os.ReadFile(path)
		simtest.Must(t, err)
		simtest.Contains(t, string(text), keys)

		simtest.Decide(t, s, "x", "accept", `,"rule":{"shell":{"env":{"ID":"007","id":"no"}}}`)
		simtest.Equal(t, only(t, s, "all").Rule.Shell.Env, map[string]string{"ID": "007", "id": "no"})
	}
}

func TestAUserRuleActsEverywhereAndIsInNoRepository(t *testing.T) {
	h := simtest.Host(t)
	first := h.Project
	simtest.Learn(t, h, toMakeTest+`,"scope":"user"`)
	for path := range simtest.Files(t, filepath.Join(first, ".retro")) {
		if strings.Contains(path, "make-check") {
			t.Errorf("the project still has %s", path)
		}
	}
	for path, text := range simtest.Files(t, h.Store().UserLessonsDir()) {
		if strings.Contains(text, "second") {
			t.Errorf("%s names a session, where forget would not reach it:\n%s", path, text)
		}
	}

	h.Project = t.TempDir()
	simtest.Equal(t, runs(h, "elsewhere"), "make test")
	simtest.Equal(t, simtest.Use[lessons.Tried](t, h.Start("try"), "try_rule", `{"lesson":"make-check"}`).Failed, 2)
	h.Vars["RETRO_RECALL"] = "false"
	simtest.Equal(t, runs(h, "switched-off"), "make check")
	delete(h.Vars, "RETRO_RECALL")

	h.Project = first
	s := h.Start("back")
	l := only(t, s, "accepted")
	simtest.Equal(t, []any{l.Scope, l.Recurrence, l.Outcome.Fired, l.Outcome.Worked}, []any{"user", 2, 1, 1})

	simtest.Decide(t, s, "make-check", "accept", `,"scope":"project"`)
	simtest.Equal(t, only(t, s, "accepted").File, filepath.Join(first, ".retro", "archive", "make-check.md"))
	simtest.Equal(t, runs(h, "here"), "make test")
	h.Project = t.TempDir()
	simtest.Equal(t, runs(h, "no-longer"), "make check")
}

func TestATeamsLessonStaysWhenOnePersonTakesItEverywhere(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	simtest.Learn(t, h, "")
	simtest.Git(t, h, "add", ".")
	before := simtest.Files(t, filepath.Join(h.Project, ".retro"))
	s := h.Start("s")
	simtest.Decide(t, s, "make-check", "accept", toMakeTest+`,"scope":"user"`)
	simtest.Equal(t, simtest.Files(t, filepath.Join(h.Project, ".retro")), before)
	simtest.Equal(t, only(t, s, "all").Scope, "user")
	simtest.Equal(t, listLessons(t, s, "all").Unapproved, []string{})
}

func TestARulesOutcome(t *testing.T) {
	type figures struct {
		Verdict       lesson.Verdict
		Fired, Worked int
	}
	const lint = `,"rule":{"require":{"run":"make lint","before":"git commit"}}`
	editAndCommit := func(s *sim.Session) {
		s.Edit("a.go", "a", "b")
		s.Shell("git commit -m x")
	}
	for name, c := range map[string]struct {
		rule string
		work func(*sim.Session)
		want figures
	}{
		"never fired":          {toMakeTest, func(s *sim.Session) { s.Shell("ls").Succeed("a") }, figures{lesson.TooEarly, 0, 0}},
		"a rewrite that works": {toMakeTest, func(s *sim.Session) { s.Shell("make check").Succeed("OK") }, figures{lesson.Caught, 6, 6}},
		"a rewrite that fails": {toMakeTest, func(s *sim.Session) {
			s.Shell("make check").Fail("Exit code 2\nmake: *** No rule to make target 'test'.  Stop.")
		}, figures{lesson.Recurred, 6, 0}},
		"a rewrite into a red test": {toMakeTest, func(s *sim.Session) {
			s.Shell("make check").Fail("Exit code 1\n--- FAIL: TestTotal (0.00s)\nFAIL")
		}, figures{lesson.Caught, 6, 0}},
		"a rewrite into the code's own crash": {toMakeTest, func(s *sim.Session) {
			s.Shell("make check").Fail("Exit code 1\nTraceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nKeyError: 'total'")
		}, figures{lesson.Caught, 6, 0}},
		"a guard that is heeded": {`,"guard":"git push"`, func(s *sim.Session) { s.Shell("git push") }, figures{lesson.Caught, 6, 6}},
		"a guard that is overridden": {`,"guard":"git push"`, func(s *sim.Session) {
			s.Shell("git push")
			s.Shell("git push").Succeed("")
		}, figures{lesson.Recurred, 6, 0}},
		"a protected file": {`,"rule":{"protect":{"files":"gen"}}`, func(s *sim.Session) { s.Shell("echo > gen/a") }, figures{lesson.Caught, 6, 6}},
		"a require that is obeyed": {lint, func(s *sim.Session) {
			editAndCommit(s)
			s.Shell("make lint && git commit -m x").Succeed("[main 1a2b3c4] x")
		}, figures{lesson.Caught, 6, 6}},
		"a require that is overridden": {lint, func(s *sim.Session) {
			editAndCommit(s)
			s.Shell("git commit -m x").Succeed("[main 1a2b3c4] x")
		}, figures{lesson.Recurred, 6, 0}},
		"a shell set-up": {`,"rule":{"shell":{"plain_globs":true}}`, func(s *sim.Session) { s.Shell("ls *.x").Succeed("") }, figures{lesson.Held, 6, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			h.Vars["CLAUDE_ENV_FILE"] = filepath.Join(t.TempDir(), "env.sh")
			makeRule(t, h, "r", c.rule)
			for i := range 6 {
				s := h.Start(fmt.Sprint("s", i))
				s.Prompt("Go.")
				c.work(s)
				s.End()
			}
			l := only(t, h.Start("review"), "all")
			simtest.Equal(t, figures{l.Outcome.Verdict, l.Outcome.Fired, l.Outcome.Worked}, c.want)
			simtest.Equal(t, l.Status.IsOpen(), c.want.Verdict == lesson.Recurred)
		})
	}
}

func TestAShellRuleIsJudgedOnlyBySessionsThatHadIt(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["CLAUDE_ENV_FILE"] = filepath.Join(t.TempDir(), "env.sh")
	early := h.Start("started-before")
	simtest.Learn(t, h, `,"rule":{"shell":{"env":{"MAKEFILES":"more.mk"}}}`)
	early.Shell("make check").Fail(simtest.NoTarget)
	early.Shell("make check").Fail(simtest.NoTarget)
	simtest.Equal(t, only(t, h.Start("a"), "all").Outcome.Verdict, lesson.TooEarly)
	simtest.Stumble(h, "started-after")
	simtest.Equal(t, only(t, h.Start("b"), "all").Outcome.Verdict, lesson.Recurred)
}

func TestAChoresScriptIsShownAndThenWrittenAsShown(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a")
	s := inRetro(h, "now")
	record(t, s, "a", "chore", "")
	decision := func(target, text string) string {
		return fmt.Sprintf(`{"decisions":[{"id":"chore","decision":"accept","target":%q,"text":%q}]}`, target, text)
	}
	simtest.Write(t, filepath.Join(h.Project, "mine.sh"), "echo mine\n")
	for target, reason := range map[string]string{"mine.sh": "exists", "../out.sh": "in the project", ".git/hooks/pre-push": "in the project", "memory": "in the project"} {
		simtest.Refused(t, s, "decide_lessons", decision(target, "echo new"), reason)
	}
	simtest.Refused(t, s, "decide_lessons", decision("x.sh", "echo \u202eevil"), "hidden characters")

	const script = "#!/bin/sh\nif true; then\n\tmake test\nfi\n"
	dialog, err := s.Use(t.Context(), "decide_lessons", json.RawMessage(decision("scripts/check.sh", script)), nil)
	simtest.Must(t, err)
	simtest.Contains(t, dialog, "+ #!/bin/sh\n  + if true; then\n  + \tmake test\n  + fi\n", "creates scripts/check.sh")
	simtest.Equal(t, simtest.Files(t, filepath.Join(h.Project, "scripts")), map[string]string{"check.sh": script})
}

func TestTheEndOfADialogNamesEveryChange(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	long := strings.Repeat(" And so on.", 25)
	var decisions, proposals []string
	for _, name := range []string{"alpha", "beta", "gamma"} {
		decisions = append(decisions, fmt.Sprintf(`{"id":"slug-%[1]s","decision":"accept","statement":"Trouble with %[1]s.%[2]s","advice":%[2]q,`+
			`"guard":"%[1]s publish --force --tag latest","scope":"user","rule":{"require":{"run":"make lint-%[1]s","before":"git commit"}}}`, name, long))
		proposed := simtest.Use[struct {
			ID string `json:"proposal_id"`
		}](t, s, "propose_memory", fmt.Sprintf(`{"action":"new","name":"about_%[1]s","type":"project","description":"Trouble with %[1]s.","body":%q}`,
			name, strings.Repeat(name+"\n", 20)))
		proposals = append(proposals, `"`+proposed.ID+`"`)
	}
	for tool, args := range map[string]string{
		"decide_lessons": `{"decisions":[` + strings.Join(decisions, ",") + `]}`,
		"apply_memory":   `{"proposal_ids":[` + strings.Join(proposals, ",") + `]}`,
	} {
		dialog, err := s.Use(t.Context(), tool, json.RawMessage(args), nil)
		simtest.Must(t, err)
		lines := strings.Split(dialog, "\n")
		end := strings.Join(lines[len(lines)-12:], "\n")
		simtest.Contains(t, end, "IN SHORT", "Trouble with alpha", "Trouble with beta", "Trouble with gamma")
		_, short, _ := strings.Cut(end, "IN SHORT")
		for line := range strings.Lines(short) {
			if len([]rune(line)) > 70 {
				t.Errorf("this line would wrap: %s", line)
			}
		}
		if strings.Contains(dialog, "slug-") {
			t.Errorf("the dialog has an id:\n%s", dialog)
		}
	}
}

func TestARuleIsTriedOnTheFilesOfAnotherMachine(t *testing.T) {
	h := simtest.Host(t)
	past := h.Transcript("theirs")
	past.Cwd = "/home/dev/elsewhere/shop"
	edit := json.RawMessage(`{"file_path":"/home/dev/elsewhere/shop/api/gen/a.go","old_string":"a","new_string":"b"}`)
	simtest.Must(t, past.Prompt("Go.").Call("Edit", edit, "Done.", false).Save())
	_, err := h.History().Import(t.Context(), history.Scope{Root: h.Project, Transcripts: filepath.Dir(past.Path())}, h.Now)
	simtest.Must(t, err)
	simtest.Equal(t, simtest.Use[lessons.Tried](t, h.Start("s"), "try_rule", `{"rule":{"protect":{"files":"api/gen/"}}}`).Fired, 1)
}

func TestATrialClaimsOnlyFailuresOfTheCommandThatItChanges(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	s.Shell("/bin/cat -A a.go").Fail("Exit code 1\ncat: illegal option -- A")
	s.Shell("cat -A a.go && make check").Fail(simtest.NoTarget)
	tried := simtest.Use[lessons.Tried](t, s, "try_rule", `{"rule":{"rewrite":{"from":"cat -A","to":"cat -vet"}}}`)
	simtest.Contains(t, tried.Summary, "fixed 1 call in 1 session, and changed 0 that worked and 1 that failed another way")
	simtest.Equal(t, tried.Examples[0].Becomes, "/bin/cat -vet a.go")
	simtest.Refused(t, s, "try_rule", fmt.Sprintf(`{"rule":{"protect":{"files":%q}}}`, h.Project+"/gen/**"), `For example: "/gen/**"`)
}

func TestTheEndOfADialogSaysWhatAYesDoes(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	endOf := func(tool, args string) string {
		dialog, err := s.Use(t.Context(), tool, json.RawMessage(args), nil)
		simtest.Must(t, err)
		_, short, _ := strings.Cut(dialog, "IN SHORT")
		return strings.Join(strings.Fields(short), " ")
	}
	change := func(members string) string {
		proposed := simtest.Use[struct {
			ID string `json:"proposal_id"`
		}](t, s, "propose_memory", `{"name":"tabs",`+members+`}`)
		return endOf("apply_memory", `{"proposal_ids":["`+proposed.ID+`"]}`)
	}
	change(`"action":"new","type":"project","description":"Use tabs.","body":"Use tabs."`)
	simtest.Contains(t, change(`"action":"strengthen","body":"Always use tabs."`), "Its text is replaced")
	change(`"action":"delete"`)
	simtest.Contains(t, change(`"action":"revert"`), "brings the memory back")
	simtest.Contains(t, change(`"action":"revert"`), "goes back to what it was")
	simtest.Contains(t, change(`"action":"revert"`), "deletes the memory")

	const long = `{"require":{"run":"go test -tags=integration ./cmd/shop/integration/...","before":"git push"}}`
	simtest.Contains(t, endOf("decide_lessons", `{"decisions":[{"id":"r","decision":"accept","statement":"Red pushes.","rule":`+long+`}]}`), "before `git push`")
}
