package rule

import (
	"errors"
	"slices"

	"retro/internal/session"
	"retro/internal/shell"
)

// Finish is the Require.Before that stands for the end of a turn.
const Finish = "finish"

// A Require holds something back once, if files have changed since a command last passed.
type Require struct {
	Run    string `json:"run" yaml:"run" jsonschema_description:"The command that must have passed"`
	Before string `json:"before" yaml:"before" jsonschema_description:"A program and words, or finish for the end of a turn"`
	Files  string `json:"files,omitempty" yaml:"files,omitempty" jsonschema_description:"A glob: only changes to these count"`
}

func (q Require) check() error {
	run, err := ParsePattern(q.Run)
	if err != nil {
		return errors.New("run: " + err.Error())
	}
	before, err := ParsePattern(q.Before)
	switch {
	case err != nil:
		return errors.New("before: " + err.Error() + ", or " + Finish)
	case before.Matches(run.command):
		return errors.New("before would hold back the very command that is to be run")
	case q.Files != "":
		return checkGlob(q.Files)
	}
	return nil
}

// changes reports whether one of a call's commands, or its tool for -1, changes a file that counts.
func (q Require) changes(call Call, command int) bool {
	isIts := func(e Edit) bool { return e.Command == command && q.counts(e.File) }
	return slices.ContainsFunc(call.edits, isIts) && !q.keepsOutput(call.script, command)
}

// counts reports whether a change to the file calls for a run.
func (q Require) counts(file string) bool {
	if q.Files == "" {
		return q.Run != "" && !isOutside(file)
	}
	return matchesFile(q.Files, file)
}

// keepsOutput reports whether a command only saves what the required run prints, as tee does.
func (q Require) keepsOutput(script shell.Script, command int) bool {
	for i := command; i > 0 && script[i].Piped && script[i].Program() != "xargs"; i-- {
		if pattern(q.Run).Matches(script[i-1]) {
			return true
		}
	}
	return false
}

// A Debt is a run that a Require still waits for, because of one agent's edits.
type Debt struct {
	Lesson string
	Agent  string // "" for the main one
	Due    bool   // nothing has been held back for the latest edits
	Held   bool   // something was, and the agent has yet to obey or to insist
	Warned bool   // a command was, and has not run since
}

// Debts are those of one session. Every method holds back at most once for a
// stretch of edits, so that no rule can loop or wedge.
type Debts []Debt

// Hold returns the rules that hold the call back.
func (d *Debts) Hold(rules []Rule, call Call) (holding []Rule) {
	for _, r := range rules {
		if q := r.Spec.Require; q.Before != Finish && d.involves(r, call) && d.holds(r, call) {
			d.update(r.Lesson, func(debt *Debt) { debt.Due = false })
			debt := d.of(r.Lesson, "")
			debt.Held, debt.Warned = true, true
			holding = append(holding, r)
		}
	}
	d.prune()
	return holding
}

// involves reports whether r is a Require that has a debt, or may get one from the call.
func (d Debts) involves(r Rule, call Call) bool {
	return r.Spec.Require.Run != "" && (call.HasEdits() || slices.ContainsFunc(d, func(debt Debt) bool { return debt.Lesson == r.Lesson }))
}

func (d Debts) holds(r Rule, call Call) bool {
	q := r.Spec.Require
	has := func(is func(Debt) bool) bool {
		return slices.ContainsFunc(d, func(debt Debt) bool { return debt.Lesson == r.Lesson && is(debt) })
	}
	due, warned := has(func(debt Debt) bool { return debt.Due }), has(func(debt Debt) bool { return debt.Warned })
	run, before, ran := pattern(q.Run), pattern(q.Before), -1
	for i, c := range call.script {
		if before.Matches(c) && !c.IsProbe() && due && (ran < 0 || !call.script.Gates(call.line, ran, i)) {
			return true
		}
		// The line's own edits count only once, since its repetition has them too.
		if !warned && q.changes(call, i) {
			due, ran = true, -1
		}
		if run.Matches(c) && !c.IsProbe() {
			ran = i
		}
	}
	return false
}

// Settle takes in a call that ran, and returns what came of earlier holds.
func (d *Debts) Settle(rules []Rule, call Call, agent string, passed bool) (acts []session.Act) {
	for _, r := range rules {
		q := r.Spec.Require
		if !d.involves(r, call) {
			continue
		}
		debtor := agent
		if q.Before != Finish { // a command is held whoever runs it
			debtor = ""
		}
		if passed && q.changes(call, -1) {
			d.of(r.Lesson, debtor).Due = true
		}
		if len(call.script) == 0 {
			continue
		}
		run, before := pattern(q.Run), pattern(q.Before)
		for i, c := range call.script {
			if q.changes(call, i) {
				d.of(r.Lesson, debtor).Due = true
			}
			switch {
			case run.Matches(c) && !c.IsProbe():
				acts = append(acts, d.answer(r.Lesson, session.Obeyed)...)
				d.update(r.Lesson, func(debt *Debt) { debt.Due = debt.Due && !passed })
			case before.Matches(c) && !c.IsProbe():
				acts = append(acts, d.answer(r.Lesson, session.Overridden)...)
				d.update(r.Lesson, func(debt *Debt) { debt.Warned = false })
			}
		}
	}
	d.prune()
	return acts
}

// Finish takes in the end of an agent's turn. It returns the rules that continue
// the turn, which none does unless mayHold, and what came of earlier holds. What a
// subagent leaves undone falls to the main agent.
func (d *Debts) Finish(rules []Rule, agent string, mayHold bool) (holding []Rule, acts []session.Act) {
	for _, r := range rules {
		i := slices.IndexFunc(*d, func(debt Debt) bool { return debt.Lesson == r.Lesson && debt.Agent == agent })
		if i < 0 || r.Spec.Require.Before != Finish {
			continue
		}
		debt := &(*d)[i]
		due := debt.Due
		if debt.Held {
			acts = append(acts, session.Act{Lesson: r.Lesson, Did: session.Overridden})
		}
		debt.Due, debt.Held = false, due && mayHold && !debt.Held
		if debt.Held {
			holding = append(holding, r)
		}
		if due && agent != "" {
			d.of(r.Lesson, "").Due = true
		}
	}
	d.prune()
	return holding, acts
}

// answer ends the wait after a hold, if there is one.
func (d Debts) answer(lesson string, did session.Deed) (acts []session.Act) {
	d.update(lesson, func(debt *Debt) {
		if debt.Held {
			debt.Held, acts = false, []session.Act{{Lesson: lesson, Did: did}}
		}
	})
	return acts
}

func (d Debts) update(lesson string, change func(*Debt)) {
	for i := range d {
		if d[i].Lesson == lesson {
			change(&d[i])
		}
	}
}

// of returns an agent's debt, which it adds if there is none.
func (d *Debts) of(lesson, agent string) *Debt {
	i := slices.IndexFunc(*d, func(debt Debt) bool { return debt.Lesson == lesson && debt.Agent == agent })
	if i < 0 {
		i, *d = len(*d), append(*d, Debt{Lesson: lesson, Agent: agent})
	}
	return &(*d)[i]
}

func (d *Debts) prune() {
	*d = slices.DeleteFunc(*d, func(debt Debt) bool { return !debt.Due && !debt.Held && !debt.Warned })
}
