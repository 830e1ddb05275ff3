package report

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"retro/internal/lesson"
	"retro/internal/rule"
)

func TestDirection(t *testing.T) {
	type w = counts
	for name, c := range map[string]struct {
		weeks  []counts
		answer string
		thin   []int
	}{
		"a fall":                          {weeks: []w{{Calls: 6000, Failed: 354}, {Calls: 6000, Failed: 228}}, answer: "Yes."},
		"a rise in hidden failures":       {weeks: []w{{Calls: 6000, Failed: 100}, {Calls: 6000, Failed: 100, Hidden: 90}}, answer: "No."},
		"a difference within chance":      {weeks: []w{{Calls: 200, Failed: 10}, {Calls: 200, Failed: 7}}, answer: "No clear change."},
		"a sure but small difference":     {weeks: []w{{Calls: 90000, Failed: 9000}, {Calls: 90000, Failed: 8600}}, answer: "No clear change."},
		"no failures":                     {weeks: []w{{Calls: 200}, {Calls: 200}}, answer: "No clear change."},
		"thin beside busy weeks":          {weeks: []w{{Calls: 6000, Failed: 354}, {Calls: 6000, Failed: 228}, {Calls: 300, Failed: 200}}, answer: "Yes.", thin: []int{2}},
		"small beside a huge week":        {weeks: []w{{Calls: 600, Failed: 60}, {Calls: 50000, Failed: 1000}}, answer: "Yes."},
		"one full week, then an idle one": {weeks: []w{{Calls: 6000, Failed: 354}, {}, {Calls: 13, Failed: 4}}, answer: "Too early to tell.", thin: []int{1, 2}},
		"only thin weeks":                 {weeks: []w{{Calls: 20, Failed: 9}, {Calls: 20}}, answer: "Too early to tell.", thin: []int{0, 1}},
	} {
		var weeks []week
		for i, figures := range c.weeks {
			weeks = append(weeks, week{Start: time.Date(2026, 1, 5+7*i, 0, 0, 0, 0, time.UTC), counts: figures})
		}
		markThin(weeks)
		var thin []int
		for i := range weeks {
			if weeks[i].Thin {
				thin = append(thin, i)
			}
		}
		if got := directionOf(weeks); got.Answer != c.answer || !cmp.Equal(thin, c.thin) {
			t.Errorf("%s: %v, with weeks %v thin", name, got, thin)
		}
	}
}

func TestEffect(t *testing.T) {
	rewrite := rule.Spec{Rewrite: rule.Rewrite{From: "python", To: "python3"}}
	require := func(before string) rule.Spec {
		return rule.Spec{Require: rule.Require{Run: "make lint", Before: before}}
	}
	for _, c := range []struct {
		rule          rule.Spec
		outcome       lesson.Outcome
		want          string
		interventions int
	}{
		{rewrite, lesson.Outcome{Fired: 5, Worked: 3, Failed: 1}, "Corrected 5 calls; 3 then passed; 1 failed all the same.", 5},
		{rewrite, lesson.Outcome{Fired: 5, Guarded: 2, Worked: 5}, "Corrected 3 calls. Stopped 2 calls.", 5},
		{rule.Spec{}, lesson.Outcome{Fired: 3, Guarded: 3, Worked: 2, Overridden: 1, Recalled: 2},
			"Stopped 3 calls; the agent insisted and went ahead 1 time. Gave its advice after 2 failures.", 3},
		{require("git commit"), lesson.Outcome{Fired: 4, Worked: 3, Overridden: 1},
			"Held back 4 calls; the agent then ran the check 3 times; it went ahead without the check 1 time.", 4},
		{require(rule.Finish), lesson.Outcome{Fired: 1}, "Held back the end of 1 turn.", 1},
		{rule.Spec{Shell: rule.Shell{PlainGlobs: true}}, lesson.Outcome{Fired: 1200, Worked: 1100},
			"Was in place for 1,200 shell calls, of which 1,100 passed. How many would have failed without it is not known.", 0},
		{rule.Spec{}, lesson.Outcome{}, "", 0},
	} {
		l := &lesson.Lesson{Rule: c.rule}
		if got, n := effect(l, c.outcome), interventions(l, c.outcome); got != c.want || n != c.interventions {
			t.Errorf("got %q and %d, want %q and %d", got, n, c.want, c.interventions)
		}
	}
}
