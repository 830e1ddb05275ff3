package waste_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/waste"
)

// repeat adds a loss to so many sessions.
func repeat(r *waste.Ranking, sessions int, losses ...waste.Loss) {
	for i := range sessions {
		r.Add(fmt.Sprint("s", i), losses)
	}
}

func summaries(found []waste.Waste) (lines []string) {
	for _, w := range found {
		lines = append(lines, w.Summary)
	}
	return lines
}

func TestRankingSumsAHabitUpInAnyOrder(t *testing.T) {
	commands := []string{"bun test", "bun run test 2>&1", "bun run test", "bun run test a.ts", "npx jest", "bun test b.ts"}
	want := []waste.Waste{{
		Kind: waste.LongOutput, Key: "test", Example: "bun run test", Summary: "bun run test prints 8,000 characters when it passes",
		Sessions: 6, Count: 6, Tokens: 5988, LastSeen: "2026-03-07T09:00:00Z",
	}}
	for day := 5; day > 0; day-- {
		want[0].Evidence = append(want[0].Evidence, friction.Evidence{Session: fmt.Sprint("s", day), Steps: [2]int{1, 1}})
	}
	for _, order := range [][]int{{0, 1, 2, 3, 4, 5}, {5, 4, 3, 2, 1, 0}, {3, 0, 5, 1, 4, 2}} {
		var r waste.Ranking
		for _, day := range order {
			steps := record(true, loud(commands[day]))
			steps[0].Time = start.AddDate(0, 0, day)
			r.Add(fmt.Sprint("s", day), waste.Of(steps))
		}
		if diff := cmp.Diff(want, r.Waste()); diff != "" {
			t.Errorf("order %v (-want +got):\n%s", order, diff)
		}
	}
}

func TestLogsWithoutUsageClaimNoTokensOrSize(t *testing.T) {
	steps := record(false, loud("cargo test"))
	steps[0].Usage = session.Usage{}
	var r waste.Ranking
	repeat(&r, 10, waste.Of(steps)...)
	got := r.Waste()
	if len(got) != 1 || got[0].Summary != "cargo test prints 2,000 characters or more when it passes" || got[0].Tokens != 0 || got[0].Minutes != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestSmallHabitsAreLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		acts   []act
		enough int // sessions
	}{
		"a rerun":           {[]act{sh("npm test | head"), sh("npm test | tail")}, 3},
		"middling output":   {[]act{sh("npm test").prints(fmt.Sprintf("%2500s", "ok"))}, 8},
		"one sleep":         {[]act{sh("sleep 10")}, 5},
		"a short chore":     {[]act{sh("psql"), sh("psql")}, 4},
		"looking something": {[]act{sh("deployctl --help"), sh("deployctl --help")}, 8},
	} {
		t.Run(name, func(t *testing.T) {
			var r waste.Ranking
			losses := waste.Of(record(true, c.acts...))
			repeat(&r, c.enough-1, losses...)
			if got := r.Waste(); got == nil || len(got) > 0 {
				t.Errorf("one session short: got %#v, want an empty list", got)
			}
			r.Add("last", losses)
			if got := r.Waste(); len(got) != 1 {
				t.Errorf("in %d sessions: got %+v, want one entry", c.enough, got)
			}
		})
	}
}

func TestWorstFirst(t *testing.T) {
	type habit struct {
		sessions, count int
		cost            session.Cost
		age             time.Duration
	}
	const day = 24 * time.Hour
	for name, c := range map[string]struct{ worse, lesser habit }{
		"more tokens":            {habit{sessions: 3, count: 4, cost: session.Cost{Tokens: 9000}}, habit{sessions: 3, count: 4}},
		"more time":              {habit{sessions: 3, count: 4, cost: session.Cost{Seconds: 90}}, habit{sessions: 3, count: 4}},
		"more calls, no cost":    {habit{sessions: 3, count: 5}, habit{sessions: 3, count: 4}},
		"more sessions":          {habit{sessions: 6, count: 2}, habit{sessions: 3, count: 4}},
		"the other has stopped":  {habit{sessions: 3, count: 4}, habit{sessions: 9, count: 4, age: 180 * day}},
		"costly, and a week old": {habit{sessions: 9, count: 4, age: 7 * day}, habit{sessions: 3, count: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			var r waste.Ranking
			for key, h := range map[string]habit{"worse": c.worse, "lesser": c.lesser} {
				repeat(&r, h.sessions, waste.Loss{Kind: waste.Chore, Key: key, Count: h.count, Cost: h.cost, Time: start.Add(-h.age)})
			}
			if got := summaries(r.Waste()); !slices.Equal(got, []string{"worse", "lesser"}) {
				t.Errorf("got %q", got)
			}
		})
	}
}
