package rule

import (
	"fmt"
	"slices"
	"strings"

	"retro/internal/english"
	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

const maxExamples = 3 // of calls that failed, and as many of the others

// A Past is as much of a logged call, or of a turn's end, as it takes to try a rule on it.
type Past struct {
	N          int
	Command    string
	PowerShell bool
	Edits      []Edit
	Agent      string
	Passed     bool
	Signatures []string // if it failed; a call that never ran has neither
	Culprit    string   // the command at fault, if it failed for how it was written or set up
	EndsTurn   bool
}

// PastOf reports false for a step that no rule could have acted on.
func PastOf(step session.Step, locate Locator) (Past, bool) {
	if step.Kind == session.Reply && step.Agent == "" {
		return Past{N: step.N, EndsTurn: true, Passed: true}, true
	}
	if step.Kind != session.Call || !Matters(step.Action) {
		return Past{}, false
	}
	past := Past{N: step.N, Command: step.Command, PowerShell: step.PowerShell, Edits: NewCall(step.Action, locate).edits, Agent: step.AgentID}
	if cause, failed := failure.Of(step); failed {
		past.Signatures = cause.Signatures()
		if (cause.Kind == failure.Habit || cause.Kind == failure.Setup) && !cause.ByHook {
			past.Culprit = session.Brief(strings.Join(cause.Command.Words, " "), maxPattern)
		}
	} else {
		past.Passed = step.Outcome == session.Succeeded
	}
	return past, true
}

// A Trial is what a rule would have done in past sessions.
type Trial struct {
	Sessions int       `json:"sessions" jsonschema_description:"In which it would have fired"`
	Fired    int       `json:"fired"`
	Failed   int       `json:"failed" jsonschema_description:"How many of those calls failed, without the rule"`
	Passed   int       `json:"passed" jsonschema_description:"How many worked as they were"`
	Chances  int       `json:"chances,omitempty" jsonschema_description:"Of require: how often its before came up"`
	Examples []Example `json:"examples"`

	rule           Rule
	lastEdit       string // that a require rule counts
	fixed, fixedIn int    // calls that failed in the lesson's way, and their sessions
}

// An Example is a call on which a rule would have fired.
type Example struct {
	Session string `json:"session"`
	Step    int    `json:"step"`
	Call    string `json:"call"`
	Becomes string `json:"becomes,omitempty"`
	Failure string `json:"failure,omitempty" jsonschema_description:"Its signature, if it failed"`
}

// NewTrial tries the rule's Spec, or else its Guard.
func NewTrial(r Rule) *Trial {
	if r.Spec.Shell.PlainGlobs {
		r.Signatures = append(slices.Clip(r.Signatures), failure.UnmatchedGlob)
	}
	return &Trial{rule: r, Examples: []Example{}}
}

// Replay adds one session.
func (t *Trial) Replay(id string, steps []Past) {
	fired, fixed := t.Fired, t.fixed
	var debts Debts
	for _, past := range steps {
		if example, fires := t.fires(past, &debts); fires {
			example.Session, example.Step = id, past.N
			t.count(past, example)
		}
	}
	t.Sessions += min(t.Fired-fired, 1)
	t.fixedIn += min(t.fixed-fixed, 1)
}

func (t *Trial) fires(past Past, debts *Debts) (example Example, fires bool) {
	const most = 200
	r, call := t.rule, readCommand(past.Command, past.PowerShell)
	call.edits = past.Edits
	switch rules := []Rule{r}; {
	case !r.Spec.Shell.IsZero():
		fires = past.Command != "" && t.isOwn(past)
	case past.EndsTurn && r.Spec.Require.Before == Finish:
		t.Chances++
		for _, debt := range slices.Clone(*debts) {
			if debt.Agent != "" { // logs do not show where a subagent ended
				debts.Finish(rules, debt.Agent, false)
			}
		}
		holding, _ := debts.Finish(rules, "", true)
		*debts = nil // the turn would have gone on, and the log cannot say how
		return Example{Call: "(the end of a turn that changed " + t.lastEdit + ")"}, len(holding) > 0
	case !call.Concerns(&r):
	case r.Spec.Require.Run != "":
		if slices.ContainsFunc(call.script, r.Spec.Require.isHeld) {
			t.Chances++
		}
		fires = len(debts.Hold(rules, call)) > 0
		debts.Settle(rules, call, past.Agent, past.Passed)
		for _, edit := range past.Edits {
			if call.edits = []Edit{edit}; r.Spec.Require.changes(call, edit.Command) {
				t.lastEdit = Plain(edit.File)
			}
		}
	case r.Spec.Protect.Files != "":
		example.Call = r.Protected(call)
		fires = example.Call != ""
	case r.Spec.Rewrite.From != "":
		command, applied := Rewritten(rules, call)
		if fires = len(applied) > 0; fires {
			example.Becomes = session.Brief(command, most)
		}
	default:
		fires = r.Guards(call)
	}
	if fires && past.Command != "" {
		example.Call = session.Brief(past.Command, most)
	}
	return example, fires
}

// isOwn reports whether a call failed in the way that the lesson is about.
func (t *Trial) isOwn(past Past) bool {
	return slices.ContainsFunc(past.Signatures, func(s string) bool { return slices.Contains(t.rule.Signatures, s) })
}

// reaches reports whether a rewrite changes the very command that was at fault.
func (t *Trial) reaches(past Past) bool {
	culprit := shell.Command{Words: strings.Fields(past.Culprit)}
	return past.Culprit != "" && pattern(t.rule.Spec.Rewrite.From).Matches(culprit)
}

func (t *Trial) count(past Past, example Example) {
	t.Fired++
	switch {
	case past.Passed:
		t.Passed++
	case len(past.Signatures) > 0:
		t.Failed++
		example.Failure = Plain(past.Signatures[0])
		if t.isOwn(past) || len(t.rule.Signatures) == 0 && t.reaches(past) {
			t.fixed++
		}
	}
	alike := 0
	for _, other := range t.Examples {
		if (other.Failure == "") == (example.Failure == "") {
			alike++
			if other.Call == example.Call {
				return
			}
		}
	}
	if alike < maxExamples {
		t.Examples = append(t.Examples, example)
	}
}

// String says what it would have done, in a person's terms.
func (t *Trial) String() string {
	spec := t.rule.Spec
	in := " in " + english.Count(t.Sessions, "session")
	fixed := "would have fixed " + english.Count(t.fixed, "call") + " in " + english.Count(t.fixedIn, "session")
	switch {
	case !spec.Shell.IsZero() && t.Fired == 0:
		return "would have fixed no failure that retro can tie to it; what it changes in other calls cannot be replayed"
	case !spec.Shell.IsZero():
		return fixed + "; it is there for every other call too"
	case t.Fired == 0:
		return "would never have fired"
	case spec.Require.Before == Finish:
		return fmt.Sprintf("would have continued %d of %s%s", t.Fired, english.Count(t.Chances, "turn"), in)
	case spec.Require.Run != "":
		return fmt.Sprintf("would have held back %d of %s%s, of which %d went on to fail", t.Fired, english.Count(t.Chances, "such call"), in, t.Failed)
	case spec.Rewrite.From == "":
		return fmt.Sprintf("would have stopped %s%s: %d that failed, and %d that worked", english.Count(t.Fired, "call"), in, t.Failed, t.Passed)
	case t.Failed > t.fixed:
		return fmt.Sprintf("%s, and changed %d that worked and %d that failed another way", fixed, t.Passed, t.Failed-t.fixed)
	}
	return fmt.Sprintf("%s, and changed %d that worked", fixed, t.Passed)
}
