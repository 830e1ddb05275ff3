package hook

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/rule"
	"retro/internal/session"
)

const (
	heldNote = " This call was held back, not refused. That happens once for these edits, so repeating it goes through."
	// reportAgain is for a subagent, since only its last report is passed on.
	reportAgain = " Then give your whole report again."
)

func isRequire(r *rule.Rule) bool { return r.Spec.Require.Run != "" }

// hold holds a call back until what a rule requires has run.
func (h *handler) hold(r *ruling, rules []rule.Rule, call rule.Call) error {
	if !slices.ContainsFunc(rules, func(r rule.Rule) bool { return isRequire(&r) }) || h.event.Call.Action().Command == "" {
		return nil
	}
	var holding []rule.Rule
	if err := h.session.UpdateDebts(lockWait, func(debts *rule.Debts) { holding = debts.Hold(rules, call) }); err != nil {
		return err // a hold that cannot be remembered would come every time
	}
	for i, by := range holding {
		reason := h.demand(by, "first")
		if i == len(holding)-1 {
			reason += heldNote
		}
		h.notify("retro asked for `" + by.Spec.Require.Run + "` before `" + by.Spec.Require.Before + "`.")
		r.stop(by, session.Held, reason)
	}
	return nil
}

// settleDebts takes in the edits and the runs of the event's call, to which rules have done what done says.
func (h *handler) settleDebts(passed bool, done []session.Act) (acts []session.Act, err error) {
	book, err := h.rulebook()
	if !book.project.HasRequire() && !book.user.HasRequire() {
		return nil, err
	}
	action := h.event.Call.Action()
	call := rule.NewCall(action, h.locateFromStart)
	if !call.HasEdits() && !h.session.HasDebts() {
		return nil, err
	}
	if slices.ContainsFunc(done, func(act session.Act) bool { return act.Did == session.Rewrote }) {
		call = call.RewrittenFrom(book.undoRewrites(action.Command, done))
	}
	rules := book.find(func(r *rule.Rule) bool { return isRequire(r) && call.Concerns(r) })
	if len(rules) == 0 {
		return nil, err
	}
	saveErr := h.session.UpdateDebts(lockWait, func(debts *rule.Debts) { acts = debts.Settle(rules, call, h.event.Call.AgentID, passed) })
	return acts, errors.Join(err, saveErr)
}

// undoRewrites returns a command as the agent wrote it, given what rules have done to it.
func (b rulebook) undoRewrites(command string, done []session.Act) string {
	rewrote := func(r *rule.Rule) bool {
		return slices.Contains(done, session.Act{Lesson: r.Lesson, Did: session.Rewrote})
	}
	for _, by := range b.find(rewrote) {
		command = by.Spec.Rewrite.Undo(command)
	}
	return command
}

// locateFromStart is the [rule.Locator] of a call that has ended, and may have left the shell in another folder.
func (h *handler) locateFromStart(path string) []string {
	view := h.view()
	if !filepath.IsAbs(path) {
		view.Dir = cmp.Or(h.session.StartDir(h.event.Call.ID), view.Dir)
	}
	return view.Names(path)
}

// finish returns what the agent is still to do as its turn ends, with the note after it, or "".
func (h *handler) finish(mayHold bool, note string) (string, []session.Act, error) {
	if !h.settings.Recall || !h.session.HasDebts() {
		return "", nil, nil
	}
	book, err := h.rulebook()
	rules := book.find(func(r *rule.Rule) bool { return r.Spec.Require.Before == rule.Finish })
	var holding []rule.Rule
	var acts []session.Act
	saveErr := h.session.UpdateDebts(lockWait, func(debts *rule.Debts) { holding, acts = debts.Finish(rules, h.event.AgentID, mayHold) })
	if saveErr != nil {
		return "", nil, errors.Join(err, saveErr)
	}
	if len(holding) == 0 {
		return "", acts, err
	}
	demands := make([]string, len(holding))
	for i, by := range holding {
		demands[i] = h.demand(by, "before you finish")
	}
	return strings.Join(demands, "\n") + note, append(actsOf(holding, session.Held), acts...), err
}

// demand names what to run, and why.
func (h *handler) demand(by rule.Rule, when string) string {
	by, _ = h.withAdvice(by) // the command is enough to go on
	return "[retro] Run `" + by.Spec.Require.Run + "` " + when + ": files have changed since it last passed. " + by.Advice + " " + by.Credit()
}
