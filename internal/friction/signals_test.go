package friction_test

import (
	"slices"
	"testing"

	"retro/internal/friction"
	"retro/internal/session"
)

type signalCase struct {
	name string
	want string // the ranges of steps, or "" for no signal
	work steps
}

func check(t *testing.T, kind string, cases []signalCase, instructions ...friction.Instruction) {
	t.Helper()
	for _, tt := range cases {
		if got := ranges(tt.work, kind, instructions...); got != tt.want {
			t.Errorf("%s: %s at %q, want %q", tt.name, kind, got, tt.want)
		}
	}
}

func TestRepeat(t *testing.T) {
	check(t, friction.Repeat, []signalCase{
		{"the same failure", "1-4", steps{redTest, read("a.go"), redTest, redTest}},
		{"the same read", "1-3", steps{read("a.go"), ran("ls", "a.go"), read("a.go")}},
		{"after an edit", "", steps{redTest, edit("a.go", "x", "y"), redTest}},
		{"after a shell edit", "", steps{redTest, ran("sed -i s/x/y/ a.go", ""), redTest}},
		{"after a formatter", "", steps{read("a.go"), ran("npm run lint -- --fix", ""), read("a.go")}},
		{"after a subagent", "", steps{redTest, call("Agent", args{"prompt": "Fix it"}, session.Succeeded, "done"), redTest}},
		{"a file that changed by itself", "", steps{read("a"), call("Edit", args{"file_path": "a"}, session.Rejected, "File has been modified since read"), read("a")}},
		{"after a prompt", "", steps{redTest, prompt("try now"), redTest}},
		{"another result", "", steps{ran("git status", "clean"), ran("git status", "1 file")}},
		{"another agent", "", steps{by("a", read("a.go")), by("b", read("a.go"))}},
		{"polling a service", "", steps{ran("gh pr checks 7", "pending"), ran("gh pr checks 7", "pending")}},
		{"polling a log", "", steps{ran("tail run.log", "…"), ran("tail run.log", "…")}},
		{"waiting", "", steps{ran("ls out", ""), ran("sleep 5", ""), ran("ls out", "")}},
	})
}

func TestMaskedFailure(t *testing.T) {
	check(t, friction.MaskedFailure, []signalCase{
		{"a pipe", "1-1", steps{ran("nosuch | tail", "bash: nosuch: command not found")}},
		{"or true", "1-1", steps{ran("go test ./... || true", redTest.Out)}},
		{"an open failure", "", steps{noPytest}},
		{"a file that says error", "", steps{ran("cat notes.txt | head", "error: something failed")}},
		{"the same, read", "", steps{call("Read", args{"file_path": "a"}, session.Succeeded, "bash: x: command not found")}},
	})
}

func TestUndoneEdit(t *testing.T) {
	change := edit("/p/src/a.go", "x := 1", "x := 2")
	check(t, friction.UndoneEdit, []signalCase{
		{"reversed", "1-2", steps{change, edit("/p/src/a.go", "x := 2", "x := 1")}},
		{"reversed with more context", "1-2", steps{change, edit("/p/src/a.go", "{ x := 2 }", "{ x := 1 }")}},
		{"several in a row", "1-4", steps{change, edit("b.go", "p", "q"), edit("b.go", "q", "p"), edit("/p/src/a.go", "x := 2", "x := 1")}},
		{"written back", "2-3", steps{write("a", "one"), write("a", "two"), write("a", "one")}},
		{"checkout", "1-2", steps{change, ran("git checkout -- src/a.go", "")}},
		{"restore", "1-2", steps{change, ran("git restore src", "")}},
		{"reset", "1-2", steps{change, ran("git reset --hard", "")}},
		{"edited further", "", steps{change, edit("/p/src/a.go", "x := 2", "x := 3")}},
		{"another file", "", steps{change, edit("/p/b.go", "x := 2", "x := 1"), ran("git restore c.go", "")}},
		{"only unstaged", "", steps{change, ran("git restore --staged src/a.go", "")}},
		{"a branch", "", steps{change, ran("git checkout src", "")}},
		{"committed first", "", steps{change, ran("git commit -am x", ""), ran("git reset --hard", "")}},
	})
}

func TestDeadEnd(t *testing.T) {
	noTask := fails("make ship", "make: *** No rule to make target 'ship'.  Stop.")
	check(t, friction.DeadEnd, []signalCase{
		{"prescribed, reported once", "1-1", steps{noPytest, noPytest}},
		{"masked", "1-1", steps{ran("cd api && pytest -x | tail", noPytest.Out)}},
		{"by a skill", "2-2", steps{call("Skill", args{"skill": "release"}, session.Succeeded, ""), noTask}},
		{"by a skill that was not used", "", steps{noTask}},
		{"a test that does its job", "", steps{redTest}},
		{"a flag that the agent added", "", steps{fails("pytest --cov", "pytest: error: unrecognized arguments: --cov")}},
		{"a wrapper that the agent added", "", steps{fails("timeout 9 pytest", "zsh: command not found: timeout")}},
		{"warned against", "", steps{fails("yarn install", "bash: yarn: command not found")}},
		{"the repository's state", "", steps{fails("git push", "! [rejected] main -> main (fetch first)")}},
	},
		friction.Instruction{Name: "CLAUDE.md", Text: "Run `pytest`, `go test ./...` and `git push`. Never use `yarn install`."},
		friction.Instruction{Name: "release", Skill: "release", Text: "```sh\nmake ship\n```"})
}

func TestBypass(t *testing.T) {
	lint := fails("npx eslint .", "a.js:1:2: x is never used")
	silence := func(file string) session.Step { return edit(file, "x", "x // eslint-disable-line") }
	check(t, friction.Bypass, []signalCase{
		{"no-verify", "1-1", steps{ran("git commit --no-verify -m x", "")}},
		{"a forced push", "1-1", steps{ran("git push --force", "")}},
		{"a skipped test", "1-1", steps{edit("a.test.js", "it('sums'", "it.skip('sums'")}},
		{"force after a failure", "2-2", steps{fails("deploy prod", "error: checks have not passed"), ran("deploy prod --force", "")}},
		{"a silenced linter, in one go", "2-3", steps{lint, silence("a.js"), silence("b.js")}},
		{"a silencer with no failure", "", steps{silence("a.js")}},
		{"rm", "", steps{ran("rm --force a.tmp", "")}},
		{"a mention", "", steps{ran("git commit -m 'Forbid --no-verify'", ""), ran("grep -r -- --no-verify .", "")}},
		{"a new test with a condition", "", steps{edit("a_test.go", "}", "}\nfunc TestB(t *testing.T) { if windows { t.Skip() } }")}},
	})
}

func TestRefusal(t *testing.T) {
	stopped := func(outcome session.Outcome, words string) session.Step {
		return call("Bash", args{"command": "npm install"}, outcome, words)
	}
	interrupted := stopped(session.Interrupted, "")
	check(t, friction.Refusal, []signalCase{
		{"with the next prompt", "1-2", steps{interrupted, prompt("use pnpm")}},
		{"several at once", "1-3", steps{interrupted, interrupted, prompt("use pnpm")}},
		{"the agent went on", "1-1", steps{stopped(session.Denied, "use pnpm"), ran("pnpm i", ""), prompt("thanks")}},
		{"by a rule", "", steps{stopped(session.Denied, "Permission to use Bash has been denied.")}},
		{"by retro", "", steps{stopped(session.Guarded, "")}},
	})
	got := friction.Find(numbered(steps{stopped(session.Denied, "not npm"), prompt("use pnpm")}, 0), nil).Signals[0].Summary
	if want := "`npm install` was denied; the person said: \"not npm\", then \"use pnpm\""; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestCorrection(t *testing.T) {
	var cases []signalCase
	for _, text := range []string{
		"違う、pnpmを使って", "不对，用 pnpm", "нет, используй pnpm", "no, usa pnpm", "No, use pnpm", "that's wrong", "I told you to use pnpm",
		"don't touch the lock file", "please revert that", "stop using npm", "Actually, put it in lib instead", "why did you delete it?",
	} {
		cases = append(cases, signalCase{text, "2-2", steps{ran("npm i", ""), prompt(text)}})
	}
	for _, text := range []string{
		"no problem", "no idea why", "no dialog appeared", "no, thanks", "no, this is fine", "no-op handlers are next", "now add tests",
		"don't forget the changelog", "stop the server", "Stop hook says it ran", "hmm, should we cache it?", "how am I meant to log in?",
		"нет, спасибо", "别的文件呢", "Fix this:\nerror: you didn't pass a name",
	} {
		cases = append(cases, signalCase{text, "", steps{ran("npm i", ""), prompt(text)}})
	}
	check(t, friction.Correction, append(cases,
		signalCase{"an answer", "", steps{reply("Is it deployed?"), prompt("no, it runs locally")}},
		signalCase{"an answer with an order", "2-2", steps{reply("Shall I go on with npm?"), prompt("no, use pnpm")}},
		signalCase{"a rule before any work", "", steps{prompt("don't use npm")}},
		signalCase{"not typed", "", steps{ran("ls", ""), {Kind: session.Context, Text: "no, that's wrong"}}},
	))
}

func TestDroppedTask(t *testing.T) {
	todo := func(status string) session.Step {
		return call("TodoWrite", args{"todos": []args{{"content": "Add tests", "status": status}}}, session.Succeeded, "")
	}
	created := call("TaskCreate", args{"subject": "Add tests"}, session.Succeeded, "Task #3 created successfully")
	check(t, friction.DroppedTask, []signalCase{
		{"an open to-do", "2-2", steps{todo("pending"), todo("in_progress")}},
		{"an open task", "1-1", steps{created}},
		{"given up", "1-1", steps{reply("The rest is done. I couldn't get the migration to run.")}},
		{"a finished to-do", "", steps{todo("pending"), todo("completed")}},
		{"a finished task", "", steps{created, call("TaskUpdate", args{"taskId": "3", "status": "completed"}, session.Succeeded, "")}},
		{"a finding", "", steps{reply("I couldn't find any other caller.")}},
	})
}

func TestSmoothWorkShowsNothing(t *testing.T) {
	work := steps{prompt("Add a total"), read("a.go"), edit("a.go", "x", "y"), ran("go test ./... | tail", "ok  shop"), reply("Done.")}
	if got := friction.Find(numbered(work, 0), nil); len(got.Signals)+len(got.Incidents) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestStrongestTakesOneOfEachKindFirst(t *testing.T) {
	signals := []friction.Signal{
		{Kind: friction.Workaround, From: 1}, {Kind: friction.Refusal, From: 2}, {Kind: friction.Refusal, From: 3}, {Kind: friction.Repeat, From: 4},
	}
	for n, want := range [][]int{nil, {2}, {2, 4}, {1, 2, 4}, {1, 2, 3, 4}, {1, 2, 3, 4}} {
		var got []int
		for _, s := range friction.Strongest(signals, n) {
			got = append(got, s.From)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the strongest %d are at %v, want %v", n, got, want)
		}
	}
}
