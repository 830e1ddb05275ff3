package friction_test

import (
	"slices"
	"testing"

	"retro/internal/friction"
	"retro/internal/session"
)

type signalCase struct {
	name string
	work steps
	want []span
}

// noSignal is what a case wants when the rule must stay silent.
var noSignal []span

// signalAt is what a case wants when the rule must give one signal, covering these steps.
func signalAt(from, to int) []span { return []span{{from: from, to: to}} }

func check(t *testing.T, kind string, cases []signalCase, instructions ...friction.Instruction) {
	t.Helper()
	for _, tt := range cases {
		if got := spans(tt.work, kind, instructions...); !slices.Equal(got, tt.want) {
			t.Errorf("%s: %s at steps %+v, want %+v", tt.name, kind, got, tt.want)
		}
	}
}

func TestRepeat(t *testing.T) {
	check(t, friction.Repeat, []signalCase{
		{name: "the same failure", work: steps{redTest, read("a.go"), redTest, redTest}, want: signalAt(1, 4)},
		{name: "the same read", work: steps{read("a.go"), ran("ls", "a.go"), read("a.go")}, want: signalAt(1, 3)},
		{name: "after an edit", work: steps{redTest, edit("a.go", "x", "y"), redTest}, want: noSignal},
		{name: "after a shell edit", work: steps{redTest, ran("sed -i s/x/y/ a.go", ""), redTest}, want: noSignal},
		{name: "after a formatter", work: steps{read("a.go"), ran("npm run lint -- --fix", ""), read("a.go")}, want: noSignal},
		{
			name: "after a subagent",
			work: steps{redTest, call("Agent", args{"prompt": "Fix it"}, session.Succeeded, "done"), redTest},
			want: noSignal,
		},
		{
			name: "a file that changed by itself",
			work: steps{read("a"), call("Edit", args{"file_path": "a"}, session.Rejected, "File has been modified since read"), read("a")},
			want: noSignal,
		},
		{name: "after a prompt", work: steps{redTest, prompt("try now"), redTest}, want: noSignal},
		{name: "another result", work: steps{ran("git status", "clean"), ran("git status", "1 file")}, want: noSignal},
		{name: "another agent", work: steps{by("a", read("a.go")), by("b", read("a.go"))}, want: noSignal},
		{name: "polling a service", work: steps{ran("gh pr checks 7", "pending"), ran("gh pr checks 7", "pending")}, want: noSignal},
		{name: "polling a log", work: steps{ran("tail run.log", "…"), ran("tail run.log", "…")}, want: noSignal},
		{name: "waiting", work: steps{ran("ls out", ""), ran("sleep 5", ""), ran("ls out", "")}, want: noSignal},
	})
}

func TestHiddenFailure(t *testing.T) {
	check(t, friction.MaskedFailure, []signalCase{
		{name: "a pipe", work: steps{ran("nosuch | tail", "bash: nosuch: command not found")}, want: signalAt(1, 1)},
		{name: "or true", work: steps{ran("go test ./... || true", redTest.Out)}, want: signalAt(1, 1)},
		{name: "an open failure", work: steps{noPytest}, want: noSignal},
		{name: "a file that says error", work: steps{ran("cat notes.txt | head", "error: something failed")}, want: noSignal},
		{
			name: "the same, read",
			work: steps{call("Read", args{"file_path": "a"}, session.Succeeded, "bash: x: command not found")},
			want: noSignal,
		},
	})
}

func TestUndoneEdit(t *testing.T) {
	change := edit("/p/src/a.go", "x := 1", "x := 2")
	check(t, friction.UndoneEdit, []signalCase{
		{name: "reversed", work: steps{change, edit("/p/src/a.go", "x := 2", "x := 1")}, want: signalAt(1, 2)},
		{
			name: "reversed with more context",
			work: steps{change, edit("/p/src/a.go", "{ x := 2 }", "{ x := 1 }")},
			want: signalAt(1, 2),
		},
		{
			name: "several in a row",
			work: steps{change, edit("b.go", "p", "q"), edit("b.go", "q", "p"), edit("/p/src/a.go", "x := 2", "x := 1")},
			want: signalAt(1, 4),
		},
		{name: "written back", work: steps{write("a", "one"), write("a", "two"), write("a", "one")}, want: signalAt(2, 3)},
		{name: "checkout", work: steps{change, ran("git checkout -- src/a.go", "")}, want: signalAt(1, 2)},
		{name: "restore", work: steps{change, ran("git restore src", "")}, want: signalAt(1, 2)},
		{name: "reset", work: steps{change, ran("git reset --hard", "")}, want: signalAt(1, 2)},
		{name: "edited further", work: steps{change, edit("/p/src/a.go", "x := 2", "x := 3")}, want: noSignal},
		{name: "another file", work: steps{change, edit("/p/b.go", "x := 2", "x := 1"), ran("git restore c.go", "")}, want: noSignal},
		{name: "only unstaged", work: steps{change, ran("git restore --staged src/a.go", "")}, want: noSignal},
		{name: "a branch", work: steps{change, ran("git checkout src", "")}, want: noSignal},
		{name: "committed first", work: steps{change, ran("git commit -am x", ""), ran("git reset --hard", "")}, want: noSignal},
	})
}

func TestDeadEnd(t *testing.T) {
	noTask := fails("make ship", "make: *** No rule to make target 'ship'.  Stop.")
	check(t, friction.DeadEnd, []signalCase{
		{name: "prescribed, reported once", work: steps{noPytest, noPytest}, want: signalAt(1, 1)},
		{name: "hidden behind a pipe", work: steps{ran("cd api && pytest -x | tail", noPytest.Out)}, want: signalAt(1, 1)},
		{name: "by a skill", work: steps{call("Skill", args{"skill": "release"}, session.Succeeded, ""), noTask}, want: signalAt(2, 2)},
		{name: "by a skill that was not used", work: steps{noTask}, want: noSignal},
		{name: "a test that does its job", work: steps{redTest}, want: noSignal},
		{
			name: "a flag that the agent added",
			work: steps{fails("pytest --cov", "pytest: error: unrecognized arguments: --cov")},
			want: noSignal,
		},
		{
			name: "a wrapper that the agent added",
			work: steps{fails("timeout 9 pytest", "zsh: command not found: timeout")},
			want: noSignal,
		},
		{name: "warned against", work: steps{fails("yarn install", "bash: yarn: command not found")}, want: noSignal},
		{name: "the repository's state", work: steps{fails("git push", "! [rejected] main -> main (fetch first)")}, want: noSignal},
	},
		friction.Instruction{Name: "CLAUDE.md", Text: "Run `pytest`, `go test ./...` and `git push`. Never use `yarn install`."},
		friction.Instruction{Name: "release", Skill: "release", Text: "```sh\nmake ship\n```"})
}

func TestBypass(t *testing.T) {
	lint := fails("npx eslint .", "a.js:1:2: x is never used")
	silence := func(file string) session.Step { return edit(file, "x", "x // eslint-disable-line") }
	check(t, friction.Bypass, []signalCase{
		{name: "no-verify", work: steps{ran("git commit --no-verify -m x", "")}, want: signalAt(1, 1)},
		{name: "a forced push", work: steps{ran("git push --force", "")}, want: signalAt(1, 1)},
		{name: "a skipped test", work: steps{edit("a.test.js", "it('sums'", "it.skip('sums'")}, want: signalAt(1, 1)},
		{
			name: "force after a failure",
			work: steps{fails("deploy prod", "error: checks have not passed"), ran("deploy prod --force", "")},
			want: signalAt(2, 2),
		},
		{name: "a silenced linter, in one go", work: steps{lint, silence("a.js"), silence("b.js")}, want: signalAt(2, 3)},
		{name: "a silencer with no failure", work: steps{silence("a.js")}, want: noSignal},
		{name: "rm", work: steps{ran("rm --force a.tmp", "")}, want: noSignal},
		{
			name: "a mention",
			work: steps{ran("git commit -m 'Forbid --no-verify'", ""), ran("grep -r -- --no-verify .", "")},
			want: noSignal,
		},
		{
			name: "a new test with a condition",
			work: steps{edit("a_test.go", "}", "}\nfunc TestB(t *testing.T) { if windows { t.Skip() } }")},
			want: noSignal,
		},
	})
}

func TestRefusal(t *testing.T) {
	stopped := func(outcome session.Outcome, words string) session.Step {
		return call("Bash", args{"command": "npm install"}, outcome, words)
	}
	interrupted := stopped(session.Interrupted, "")
	check(t, friction.Refusal, []signalCase{
		{name: "with the next prompt", work: steps{interrupted, prompt("use pnpm")}, want: signalAt(1, 2)},
		{name: "several at once", work: steps{interrupted, interrupted, prompt("use pnpm")}, want: signalAt(1, 3)},
		{
			name: "the agent went on",
			work: steps{stopped(session.Denied, "use pnpm"), ran("pnpm i", ""), prompt("thanks")},
			want: signalAt(1, 1),
		},
		{name: "by a rule", work: steps{stopped(session.Denied, "Permission to use Bash has been denied.")}, want: noSignal},
		{name: "by retro", work: steps{stopped(session.Guarded, "")}, want: noSignal},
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
		cases = append(cases, signalCase{name: text, work: steps{ran("npm i", ""), prompt(text)}, want: signalAt(2, 2)})
	}
	for _, text := range []string{
		"no problem", "no idea why", "no dialog appeared", "no, thanks", "no, this is fine", "no-op handlers are next", "now add tests",
		"don't forget the changelog", "stop the server", "Stop hook says it ran", "hmm, should we cache it?", "how am I meant to log in?",
		"нет, спасибо", "别的文件呢", "Fix this:\nerror: you didn't pass a name",
	} {
		cases = append(cases, signalCase{name: text, work: steps{ran("npm i", ""), prompt(text)}, want: noSignal})
	}
	check(t, friction.Correction, append(cases,
		signalCase{name: "an answer", work: steps{reply("Is it deployed?"), prompt("no, it runs locally")}, want: noSignal},
		signalCase{
			name: "an answer with an order",
			work: steps{reply("Shall I go on with npm?"), prompt("no, use pnpm")},
			want: signalAt(2, 2),
		},
		signalCase{name: "a rule before any work", work: steps{prompt("don't use npm")}, want: noSignal},
		signalCase{name: "not typed", work: steps{ran("ls", ""), {Kind: session.Context, Text: "no, that's wrong"}}, want: noSignal},
	))
}

func TestDroppedTask(t *testing.T) {
	todo := func(status string) session.Step {
		return call("TodoWrite", args{"todos": []args{{"content": "Add tests", "status": status}}}, session.Succeeded, "")
	}
	created := call("TaskCreate", args{"subject": "Add tests"}, session.Succeeded, "Task #3 created successfully")
	check(t, friction.DroppedTask, []signalCase{
		{name: "an open to-do", work: steps{todo("pending"), todo("in_progress")}, want: signalAt(2, 2)},
		{name: "an open task", work: steps{created}, want: signalAt(1, 1)},
		{name: "given up", work: steps{reply("The rest is done. I couldn't get the migration to run.")}, want: signalAt(1, 1)},
		{name: "a finished to-do", work: steps{todo("pending"), todo("completed")}, want: noSignal},
		{
			name: "a finished task",
			work: steps{created, call("TaskUpdate", args{"taskId": "3", "status": "completed"}, session.Succeeded, "")},
			want: noSignal,
		},
		{name: "a finding", work: steps{reply("I couldn't find any other caller.")}, want: noSignal},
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
		{Kind: friction.Workaround, From: 1},
		{Kind: friction.Refusal, From: 2},
		{Kind: friction.Refusal, From: 3},
		{Kind: friction.Repeat, From: 4},
	}
	for _, tt := range []struct {
		name      string
		limit     int
		wantSteps []int
	}{
		{name: "none", limit: 0},
		{name: "the most interesting kind", limit: 1, wantSteps: []int{2}},
		{name: "another kind before a second refusal", limit: 2, wantSteps: []int{2, 4}},
		{name: "one of each kind", limit: 3, wantSteps: []int{1, 2, 4}},
		{name: "all", limit: 4, wantSteps: []int{1, 2, 3, 4}},
		{name: "more than there are", limit: 5, wantSteps: []int{1, 2, 3, 4}},
	} {
		var got []int
		for _, s := range friction.Strongest(signals, tt.limit) {
			got = append(got, s.From)
		}
		if !slices.Equal(got, tt.wantSteps) {
			t.Errorf("%s: got the signals at steps %v, want %v", tt.name, got, tt.wantSteps)
		}
	}
}
