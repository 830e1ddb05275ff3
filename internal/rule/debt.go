package rule

import (
	"slices"

	"retro/internal/session"
)

// A Debt is a run that a Require still waits for, because of one agent's edits.
type Debt struct {
	Lesson string
	Agent  string // "" for the main one
	Due    bool   // nothing has been held back for the latest edits
	Held   bool   // something was, and the agent has yet to obey or to insist
	Warned bool   // a command was, and has not run since

	Running bool // the run has begun and not ended, as in the background
	Outrun  bool // an edit came while it ran
}

// Debts are those of one session. Every method holds back at most once for a
// stretch of edits, so that no rule can loop or wedge.
type Debts []Debt

// Hold takes in a call that is about to run, and returns the rules that hold it back.
func (d *Debts) Hold(rules []Rule, call Call) (holding []Rule) {
	for _, r := range rules {
		if q := r.Spec.Require; q.Before != Finish && d.involves(r, call) && d.holds(r, call) {
			d.update(r.Lesson, func(debt *Debt) { debt.Due = false })
			debt := d.of(r.Lesson, "")
			debt.Held, debt.Warned = true, true
			holding = append(holding, r)
		}
	}
	for _, r := range rules {
		if len(holding) == 0 && r.Spec.Require.isRunBy(call) {
			debt := d.of(r.Lesson, "")
			debt.Running, debt.Outrun = true, false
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
	ran := -1
	for i := range call.script {
		if due && q.holds(call, i) && (ran < 0 || !call.script.Gates(call.line, ran, i)) {
			return true
		}
		// The line's own edits count only once, since its repetition has them too.
		if !warned && q.changes(call, i) {
			due, ran = true, -1
		}
		if call.runs(i, q.isRun) {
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
		owe := func() {
			d.of(r.Lesson, debtor).Due = true
			if main := d.of(r.Lesson, ""); main.Running && !q.isRunBy(call) {
				main.Outrun = true
			}
		}
		if passed && q.changes(call, -1) {
			owe()
		}
		for i := range call.script {
			if q.changes(call, i) {
				owe()
			}
			switch {
			case call.runs(i, q.isRun):
				acts = append(acts, d.answer(r.Lesson, session.Obeyed)...)
				pays := passed && !d.of(r.Lesson, "").Outrun
				d.update(r.Lesson, func(debt *Debt) { debt.Due, debt.Running, debt.Outrun = debt.Due && !pays, false, false })
			case q.holds(call, i):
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
	*d = slices.DeleteFunc(*d, func(debt Debt) bool { return !debt.Due && !debt.Held && !debt.Warned && !debt.Running })
}
