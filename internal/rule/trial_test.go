package rule_test

import (
	"strings"
	"testing"

	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/sim/simtest"
)

// past returns the steps of a session: "edit FILE", "." for a turn's end, or a
// line, which failed with the signature after " ! ".
func past(t *testing.T, moves ...string) (steps []rule.Past) {
	t.Helper()
	for i, move := range moves {
		command, signature, failed := strings.Cut(move, " ! ")
		step := session.Step{N: i + 1, Kind: session.Call, Outcome: session.Succeeded, Action: session.Action{Op: session.Shell, Command: command}}
		switch file, isEdit := strings.CutPrefix(move, "edit "); {
		case isEdit:
			step.Action = session.Action{Op: session.Edit, Paths: []string{file}}
		case move == ".":
			step.Kind = session.Reply
		case failed:
			step.Outcome, step.Cause = session.Failed, "habit "+signature
		}
		if p, ok := rule.PastOf(step, asNamed); ok {
			steps = append(steps, p)
		}
	}
	return steps
}

func TestATrialCountsWhatARuleWouldHaveDone(t *testing.T) {
	sessions := [][]rule.Past{
		past(t, "python a ! no python", "python a ! no python", "python3 a", "edit gen/a", "git commit ! lint", "git commit", "."),
		past(t, "python b ! no python", "python c", "python d ! bug", "rm gen/b", "make lint", "git commit", "."),
		past(t, "echo python", "edit a", "."),
	}
	own := lines{"no python"}
	for want, r := range map[string]rule.Rule{
		"would have fixed 3 calls in 2 sessions, and changed 1 that worked and 1 that failed another way": {
			Signatures: own, Spec: rule.Spec{Rewrite: rewrite("python => python3")},
		},
		"would have fixed 4 calls in 2 sessions, and changed 1 that worked": {Spec: rule.Spec{Rewrite: rewrite("python => python3")}},
		"would have fixed 3 calls in 2 sessions; it is there for every other call too": {
			Signatures: own, Spec: rule.Spec{Shell: rule.Shell{Path: lines{"bin"}}},
		},
		"would have stopped 3 calls in 2 sessions: 1 that failed, and 2 that worked":      {Guard: "git commit"},
		"would have stopped 2 calls in 2 sessions: 0 that failed, and 2 that worked":      {Spec: rule.Spec{Protect: rule.Protect{Files: "gen"}}},
		"would have held back 1 of 3 such calls in 1 session, of which 1 went on to fail": requires("make lint", "git commit", ""),
		"would have continued 2 of 3 turns in 2 sessions":                                 requires("make lint", rule.Finish, ""),
		"would never have fired": {Guard: "git push"},
	} {
		t.Run(want, func(t *testing.T) {
			trial := rule.NewTrial(r)
			for _, steps := range sessions {
				trial.Replay("s", steps)
			}
			simtest.Equal(t, trial.String(), want)
		})
	}
}

func TestATrialShowsAFewDifferentExamplesOfBothOutcomes(t *testing.T) {
	trial := rule.NewTrial(rule.Rule{Spec: rule.Spec{Rewrite: rewrite("a => b")}})
	trial.Replay("s", past(t, "a 1 ! x", "a 1 ! x", "a 2 ! x", "a 3 ! y", "a 4 ! x", "a 5"))
	simtest.Equal(t, trial.Examples, []rule.Example{
		{Session: "s", Step: 1, Call: "a 1", Becomes: "b 1", Failure: "x"},
		{Session: "s", Step: 3, Call: "a 2", Becomes: "b 2", Failure: "x"},
		{Session: "s", Step: 4, Call: "a 3", Becomes: "b 3", Failure: "y"},
		{Session: "s", Step: 6, Call: "a 5", Becomes: "b 5"},
	})
}
