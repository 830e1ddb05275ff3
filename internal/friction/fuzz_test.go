package friction_test

import (
	"fmt"
	"testing"
	"time"

	"retro/internal/friction"
	"retro/internal/session"
)

func FuzzFind(f *testing.F) {
	f.Add([]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, "cd a && pytest | tail", "uv run pytest", "bash: pytest: command not found")
	f.Add([]byte{4, 3, 1, 0, 2}, "git checkout -- a.go", "sed -i s/a/b/ a.go", "no, use `git checkout`")
	f.Add([]byte{0, 2, 1}, "gh pr diff --stat", "> a", "unknown flag: --stat")
	f.Fuzz(func(t *testing.T, order []byte, first, second, text string) {
		choices := steps{
			fails(first, text), ran(first, text), ran(second, ""), edit(second, first, text), missedEdit(second), edit(second, text, first),
			prompt(text), reply(text), {Kind: session.Context, Text: text}, call(first, args{"path": second}, session.Denied, text),
		}
		var work steps
		for _, choice := range order[:min(len(order), 30)] {
			work = append(work, choices[int(choice)%len(choices)])
		}
		report := friction.Find(numbered(work, 0), []friction.Instruction{{Name: "CLAUDE.md", Text: "`" + first + "`\n" + text}})
		for _, s := range report.Signals {
			if s.From < 1 || s.To < s.From || s.To > len(work) || s.Summary == "" {
				t.Errorf("in %d steps: %+v", len(work), s)
			}
		}
		for _, in := range report.Incidents {
			if in.To < in.From || in.Lost > in.To-in.From+1 || in.Signature == "" {
				t.Errorf("in %d steps: %+v", len(work), in)
			}
		}
		for _, r := range rank(times(3, work...)) {
			if r.Sessions != 3 || r.Signature != r.Signatures[0] || len(r.Evidence) != 3 {
				t.Errorf("of three sessions that are alike: %+v", r)
			}
		}
	})
}

// BenchmarkLongSessions gives the time for ten times the steps, which a quadratic rule would make a hundred times as long.
func BenchmarkLongSessions(b *testing.B) {
	for name, next := range map[string]func(i int, unique string) session.Step{
		"failures with no recovery": func(int, string) session.Step { return noPytest },
		"an agent for each failure": func(_ int, unique string) session.Step { return by(unique, noPytest) },
		"edits to one file":         func(_ int, unique string) session.Step { return edit("a.go", "x", unique) },
		"reads and edits": func(i int, unique string) session.Step {
			return steps{read(unique), edit(unique, "x", "y")}[i%2]
		},
		"edits and restores": func(i int, unique string) session.Step {
			return steps{edit(unique, "x", "y"), ran("git restore b.go", "")}[i%2]
		},
	} {
		var work steps
		for i := range 10_000 {
			work = append(work, next(i, fmt.Sprint("f", i)))
		}
		work = numbered(work, 0)
		b.Run(name, func(b *testing.B) {
			var short, long time.Duration
			for b.Loop() {
				short, long = short+timeToFind(work[:1000]), long+timeToFind(work)
			}
			b.ReportMetric(float64(long)/float64(short), "×at-1000")
		})
	}
}

func timeToFind(work steps) time.Duration {
	start := time.Now()
	friction.Find(work, nil)
	return time.Since(start)
}
