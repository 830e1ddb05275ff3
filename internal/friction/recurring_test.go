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
		return slices.Concat(steps{fails("make a", "sh: make: command not found")}, slices.Repeat(steps{read("a")}, between), steps{ran("gmake a", "")})
	}
	for _, tt := range []struct {
		name         string
		first        string
		above, below []steps
	}{
		{"a habit over any amount of noise", "command not found: pytest", times(2, noPytest), times(40, fails("tsc", "a.ts(1,2): error TS2304: Cannot find name 'x'."))},
		{"a habit over a test", "command not found: pytest", times(2, noPytest), times(3, redTest)},
		{"the same red test over noise", "test failed: TestTotal", times(2, redTest), times(9, missedEdit("a"))},
		{"more sessions", "command not found: pytest", times(3, noPytest), times(2, noMake(0)...)},
		{"more steps lost", "command not found: make", times(2, noMake(5)...), times(3, noPytest)},
		{"many sessions over one struggle", "command not found: pytest", times(9, noPytest), times(2, noMake(10)...)},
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
		{"frequent slips", true, times(20, slices.Repeat(slip, 5)...)},
		{"one struggle", true, append(times(1, slip...), struggle)},
		{"a few struggles among many slips", true, append(times(10, slip...), struggle, struggle)},
		{"a fair share of struggles", false, append(times(4, slip...), struggle, struggle)},
		{"different missing files", true, []steps{{missing("/p/a")}, {missing("/p/b")}}},
		{"the same missing file", false, []steps{{missing("/p/a")}, {missing("/q/a")}}},
		{"tests that fail unnamed", true, times(5, fails("npm test", "Tests: 2 failed"))},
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
