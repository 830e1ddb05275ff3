package friction_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/session"
)

func rank(sessions ...[]steps) []friction.Recurring {
	var ranking friction.Ranking
	for day, work := range slices.Concat(sessions...) {
		work = numbered(work, day)
		ranking.Add(sessionOf(fmt.Sprint("s", day), work))
	}
	return ranking.Recurring()
}

func times(n int, work ...session.Step) []steps { return slices.Repeat([]steps{work}, n) }

func missing(file string) session.Step {
	return call("Read", args{"file_path": file}, session.Failed, "File does not exist.")
}

func TestRecurringSumsUpItsSessions(t *testing.T) {
	got := rank(
		times(1, noPytest, ran("python -m pytest", "")),
		times(1, ran("pytest | tail", noPytest.Out), noPytest, ran("uv run pytest", "")),
		times(1, redTest, redTest),
	)
	want := []friction.Recurring{{
		Signature: "command not found: pytest", Signatures: []string{"command not found: pytest"},
		Words: []string{"pytest"}, Subject: "pytest", ExampleAt: friction.Evidence{Session: "s1", Steps: [2]int{2, 3}},
		Kind: failure.Habit, Example: "pytest", Error: noPytest.Out,
		Sessions: 2, Masked: 1, Count: 3, StepsLost: 3, LastSeen: "2026-01-02T00:00:01Z", WorkedNext: "uv run pytest",
		Evidence: []friction.Evidence{{Session: "s1", Steps: [2]int{1, 3}}, {Session: "s0", Steps: [2]int{1, 2}}},
	}}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(friction.Recurring{}, "Weight")); diff != "" {
		t.Error(diff)
	}
}

func TestRankingOrder(t *testing.T) {
	noMake := func(between int) steps {
		failed := fails("make a", "sh: make: command not found")
		return slices.Concat(steps{failed}, slices.Repeat(steps{read("a")}, between), steps{ran("gmake a", "")})
	}
	for _, tt := range []struct {
		name         string
		first        string
		above, below []steps
	}{
		{
			name:  "a habit over any amount of noise",
			above: times(2, noPytest),
			below: times(40, fails("npm test", "Tests: 2 failed")),
			first: "command not found: pytest",
		},
		{
			name:  "a habit over a test",
			above: times(2, noPytest),
			below: times(3, redTest),
			first: "command not found: pytest",
		},
		{
			name:  "the same red test over noise",
			above: times(4, redTest),
			below: times(9, fails("npm test", "Tests: 2 failed")),
			first: "test failed: TestTotal",
		},
		{
			name:  "more sessions",
			above: times(3, noPytest),
			below: times(2, noMake(0)...),
			first: "command not found: pytest",
		},
		{
			name:  "more steps lost",
			above: times(2, noMake(5)...),
			below: times(3, noPytest),
			first: "command not found: make",
		},
		{
			name:  "many sessions over one struggle",
			above: times(9, noPytest),
			below: times(2, noMake(10)...),
			first: "command not found: pytest",
		},
	} {
		if got := rank(tt.below, tt.above); len(got) != 2 || got[0].Signature != tt.first {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestNoise(t *testing.T) {
	slip := steps{missedEdit("a"), read("a"), edit("a", "x", "y")}
	struggle := steps{missedEdit("a"), read("a"), missedEdit("a"), ran("od -c a", ""), ran("sed -i 3d a", "")}
	// Among so many edits that went through, a miss in each session is the usual rate.
	slip = append(slip, slices.Repeat(steps{edit("b", "x", "y")}, 200)...)
	unread := call("Edit", args{"file_path": "a"}, session.Rejected, "File has not been read yet.")
	typeError := func(file string) steps { return steps{fails("tsc", file+"(1,2): error TS2304: Cannot find name 'x'.")} }
	lint := fails("ruff check", "a.py:1:1: E402 Module level import not at top of file")
	quiet := times(10, ran("ls", ""))
	for _, tt := range []struct {
		name     string
		noise    bool
		sessions []steps
	}{
		{name: "slips at the usual rate", sessions: times(20, slip...), noise: true},
		{name: "slips far above it", sessions: times(20, append(steps{missedEdit("b"), edit("b", "x", "y"), missedEdit("c")}, slip...)...)},
		{name: "unread files at the usual rate", sessions: times(20, append(steps{unread, unread, unread}, slip[3:]...)...), noise: true},
		{name: "unread files far above it", sessions: times(20, append(steps{unread}, slip[3:23]...)...)},
		{name: "one struggle", sessions: append(times(1, slip...), struggle), noise: true},
		{name: "a few struggles among many slips", sessions: append(times(10, slip...), struggle, struggle), noise: true},
		{name: "a fair share of struggles", sessions: append(times(4, slip...), struggle, struggle), noise: false},
		{name: "a file missed twice in a long history", sessions: append(times(2, missing("/p/a")), quiet...), noise: true},
		{name: "a lint rule broken twice in it", sessions: append(times(2, lint), quiet...), noise: true},
		{name: "a lint rule broken often", sessions: append(times(3, lint), quiet...)},
		{name: "the red test of one piece of work", sessions: append(times(2, redTest), quiet...), noise: true},
		{name: "a test that stays red", sessions: append(times(3, redTest), quiet...)},
		{name: "any failed assertion", sessions: times(9, fails("bun test", "error: expect(received).toBe(expected)")), noise: true},
		{name: "a compile error in different files", sessions: []steps{typeError("a.ts"), typeError("b.ts"), typeError("c.ts")}, noise: true},
		{name: "a compile error that stands for days", sessions: times(3, typeError("a.ts")...)},
		{name: "the same missing file", sessions: []steps{{missing("/p/a")}, {missing("/q/a")}}, noise: false},
		{name: "tests that fail unnamed", sessions: times(5, fails("npm test", "Tests: 2 failed")), noise: true},
	} {
		if got := rank(tt.sessions); len(got) != 1 || got[0].Noise != tt.noise {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestExampleFitsTheNote(t *testing.T) {
	noModule := func(name string) session.Step {
		return fails("node "+name+".js", "Error: Cannot find module './"+name+"'")
	}
	got := rank(times(2, noModule("settings")), times(1, noModule("a")))[0]
	if got.Note != "the missing file was settings" || got.Example != "node settings.js" {
		t.Errorf("got %+v", got)
	}
}

func TestAFailureSinksByDaysAndSessions(t *testing.T) {
	noMake := fails("make", "sh: make: command not found")
	for _, tt := range []struct {
		name           string
		days, sessions int // since pytest was last missed
		first          string
	}{
		{name: "two days in a busy team", days: 2, sessions: 200, first: "command not found: pytest"},
		{name: "a long holiday", days: 200, sessions: 0, first: "command not found: pytest"},
		{name: "many days and many sessions", days: 200, sessions: 50, first: "command not found: make"},
	} {
		var ranking friction.Ranking
		for i, work := range slices.Concat(times(12, noPytest), times(tt.sessions, ran("ls", "")), times(3, noMake)) {
			day := tt.days
			if i < 12 {
				day = -i
			}
			work = numbered(work, day)
			ranking.Add(sessionOf(fmt.Sprint("s", i), work))
		}
		if got := ranking.Recurring()[0].Signature; got != tt.first {
			t.Errorf("%s: first is %q, want %q", tt.name, got, tt.first)
		}
	}
}

func TestCostIsThatOfTheLostSteps(t *testing.T) {
	costing := func(s session.Step, took time.Duration, tokens int) session.Step {
		s.Took, s.Tokens = took, tokens
		return s
	}
	delegate := call("Task", args{"subagent_type": "Explore"}, session.Succeeded, "")
	got := rank(times(2,
		costing(noPytest, time.Minute, 100),
		costing(by("a", noPytest), 2*time.Minute, 20),
		costing(delegate, 5*time.Minute, 3), // it holds the call above
		costing(ran("uv run pytest", ""), 9*time.Minute, 5000),
	))[0]
	if got.Minutes != 6 || got.Tokens != 246 {
		t.Errorf("got %v minutes and %d tokens, want 6 and 246", got.Minutes, got.Tokens)
	}
}

func TestACostlyFailureComesFirst(t *testing.T) {
	slow := fails("make", "sh: make: command not found")
	slow.Took = 5 * time.Minute
	if got := rank(times(3, slow), times(4, noPytest)); got[0].Signature != "command not found: make" {
		t.Errorf("got %+v", got)
	}
}

func TestLintRulesDoNotFillTheList(t *testing.T) {
	broken := func(rule string) session.Step { return fails("make lint", "a.go:3:9: this is wrong ("+rule+")") }
	var names []string
	for _, r := range rank(times(6, broken("errcheck")), times(5, broken("goconst")), times(3, missing("/p/docs/api.md"))) {
		names = append(names, r.Name())
	}
	if want := []string{"lint rule: errcheck", "no such path: api.md", "lint rule: goconst"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestTheRarerLintRulesShareAnEntry(t *testing.T) {
	var sessions []steps
	for i, rule := range []string{"errcheck", "goconst", "gocritic", "nilerr", "wrapcheck", "noctx", "revive", "unparam", "ireturn"} {
		sessions = append(sessions, times(10-i, fails("make lint", "a.go:3:9: this is wrong ("+rule+")"))...)
	}
	var got []string
	for _, r := range rank(sessions) {
		got = append(got, fmt.Sprintf("%s; %d sessions, %d signatures, noise %t", r.Name(), r.Sessions, len(r.Signatures), r.Noise))
	}
	slices.Sort(got)
	want := []string{
		"lint rule: errcheck; 10 sessions, 1 signatures, noise false",
		"lint rule: goconst; 9 sessions, 1 signatures, noise false",
		"lint rule: gocritic; 8 sessions, 1 signatures, noise false",
		"lint rule: ireturn; 2 sessions, 1 signatures, noise true",
		"more lint rules: nilerr, wrapcheck, noctx and 2 others; 25 sessions, 5 signatures, noise false",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProgramThatCannotStartIsNoNoise(t *testing.T) {
	got := rank(times(3, fails("pytest -q", "Caused by:\n    No such file or directory (os error 2)")))
	if len(got) != 1 || got[0].Noise {
		t.Errorf("got %+v", got)
	}
}

func TestTwoMishapsInALongHistoryAreNoise(t *testing.T) {
	locked := fails("git add .", "fatal: Unable to create '/p/.git/index.lock': File exists.")
	got := rank(times(2, locked, noPytest), times(30, read("a")))
	if len(got) != 2 || got[0].Noise || got[0].Subject != "pytest" || !got[1].Noise {
		t.Errorf("got %+v", got)
	}
}

func TestCorrectionsThatDisagreeAreNoFix(t *testing.T) {
	noCheck := fails("npm run check", `npm error Missing script: "check"`)
	var sessions []steps
	for _, task := range []string{"lint", "typecheck", "build", "test", "verify"} {
		sessions = append(sessions, steps{noCheck, ran("npm run "+task, "")})
	}
	if got := rank(sessions)[0].WorkedNext; got != "" {
		t.Errorf("five different tasks give %q", got)
	}
	if got := rank(sessions, sessions[:1])[0].WorkedNext; got != "npm run lint" {
		t.Errorf("the task of two sessions gives %q", got)
	}
}

func TestTheExampleKnowsItsOwnSteps(t *testing.T) {
	short, long := fails("pytest", "sh: pytest: command not found"), fails("pytest -x tests", "sh: pytest: command not found")
	got := rank([]steps{{ran("ls", ""), short}, {long}})[0]
	if got.Example != "pytest" || got.ExampleAt.Steps != [2]int{2, 2} || got.ExampleAt.Session == got.Evidence[0].Session {
		t.Errorf("got %+v", got)
	}
}
