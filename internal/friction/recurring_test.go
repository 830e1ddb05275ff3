package friction_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/session"
)

func rank(sessions ...[]steps) []friction.Recurring {
	var ranking friction.Ranking
	for day, work := range slices.Concat(sessions...) {
		ranking.Add(fmt.Sprint("s", day), friction.Incidents(numbered(work, day)))
	}
	return ranking.Recurring()
}

func times(n int, work ...session.Step) []steps { return slices.Repeat([]steps{work}, n) }

func TestRecurringSumsUpItsSessions(t *testing.T) {
	got := rank(
		times(1, noPytest, ran("python -m pytest", "")),
		times(1, ran("pytest | tail", noPytest.Out), noPytest, ran("uv run pytest", "")),
		times(1, redTest, redTest),
	)
	want := []friction.Recurring{{
		Signature: "command not found: pytest", Kind: failure.Habit, Example: "pytest", Error: noPytest.Out,
		Sessions: 2, Masked: 1, Count: 3, StepsLost: 3, LastSeen: "2026-01-02T00:00:01Z", WorkedNext: "uv run pytest",
		Evidence: []friction.Evidence{{Session: "s1", Steps: [2]int{1, 3}}, {Session: "s0", Steps: [2]int{1, 2}}},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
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
			below: times(40, fails("tsc", "a.ts(1,2): error TS2304: Cannot find name 'x'.")),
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
			above: times(2, redTest),
			below: times(9, missedEdit("a")),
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
		if got := rank(tt.above, tt.below); len(got) != 2 || got[0].Signature != tt.first {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestNoise(t *testing.T) {
	slip := steps{missedEdit("a"), read("a"), edit("a", "x", "y")}
	struggle := steps{missedEdit("a"), read("a"), missedEdit("a"), ran("od -c a", ""), ran("sed -i 3d a", "")}
	missing := func(file string) session.Step {
		return call("Read", args{"file_path": file}, session.Failed, "File does not exist.")
	}
	for _, tt := range []struct {
		name     string
		noise    bool
		sessions []steps
	}{
		{name: "frequent slips", sessions: times(20, slices.Repeat(slip, 5)...), noise: true},
		{name: "one struggle", sessions: append(times(1, slip...), struggle), noise: true},
		{name: "a few struggles among many slips", sessions: append(times(10, slip...), struggle, struggle), noise: true},
		{name: "a fair share of struggles", sessions: append(times(4, slip...), struggle, struggle), noise: false},
		{name: "different missing files", sessions: []steps{{missing("/p/a")}, {missing("/p/b")}}, noise: true},
		{name: "the same missing file", sessions: []steps{{missing("/p/a")}, {missing("/q/a")}}, noise: false},
		{name: "tests that fail unnamed", sessions: times(5, fails("npm test", "Tests: 2 failed")), noise: true},
	} {
		if got := rank(tt.sessions); len(got) != 1 || got[0].Noise != tt.noise {
			t.Errorf("%s: got %+v", tt.name, got)
		}
	}
}

func TestExampleFitsTheNote(t *testing.T) {
	missing := func(file string) session.Step { return fails("cat "+file, "cat: "+file+": No such file or directory") }
	got := rank(times(2, missing("NOTES.md")), times(1, missing("a.go"), ran("cat src/a.go", "")))[0]
	if got.Note != "the missing file was NOTES.md" || got.Example != "cat NOTES.md" || got.WorkedNext != "" {
		t.Errorf("got %+v", got)
	}
}
