package session

import (
	"testing"
	"time"
)

func TestCostsCapTheWaitsForAPerson(t *testing.T) {
	start := time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	call := func(op Op, outcome Outcome, after, took time.Duration) Step {
		return Step{Kind: Call, Time: start.Add(after), Action: Action{Op: op}, Outcome: outcome, Usage: Usage{Took: took, Tokens: 70}}
	}
	for name, c := range map[string]struct {
		call    Step
		seconds float64
	}{
		"a command and the thought before it": {call(Shell, Failed, 25*time.Second, 20*time.Second), 25},
		"after a night's pause":               {call(Shell, Failed, 9*time.Hour, 20*time.Second), 80},
		"an edit that waited for a yes":       {call(Edit, Succeeded, time.Hour, time.Hour), 60},
		"a command that ran for an hour":      {call(Shell, Succeeded, time.Hour, time.Hour), 600},
		"a refusal":                           {call(Shell, Denied, time.Hour, time.Hour), 0},
	} {
		costs := Costs([]Step{{Kind: Prompt, Time: start}, c.call})
		if want := (Cost{Seconds: c.seconds, Tokens: 70}); costs[0] != (Cost{}) || costs[1] != want {
			t.Errorf("%s: %+v, want nothing and %+v", name, costs, want)
		}
	}
}

func TestBelow(t *testing.T) {
	for _, c := range [][3]string{
		{"/code/shop", "/code/shop/web/src", "web/src"},
		{"/code/shop/", "/code/shop", ""},
		{"/code/shop", "/code/shopping", ""},
		{`D:\code\shop`, `D:\code\shop\web\src`, "web/src"},
		{"", "/code", ""},
	} {
		if got := Below(c[0], c[1]); got != c[2] {
			t.Errorf("Below(%q, %q) = %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
