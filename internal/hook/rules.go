package hook

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/store"
)

const (
	guardNote   = " This call was stopped before it ran. That happens once a session, so if it is really meant, repeating it goes through."
	protectNote = " This call did not run, and no other tool may change that file either. If it must change, ask the user."
	lostRewrite = "[retro] Correction: retro's change to this command did not take effect, since another hook's did."
)

// A ruling is what the approved rules make of a call that is about to run.
type ruling struct {
	reasons []string // for stopping it
	stops   []session.Act

	rewrite  host.Reply
	notice   string        // of the rewrite, for the person
	command  string        // that is to run
	applied  []rule.Rule   // that made it
	expected []session.Act // if it does
}

func (r *ruling) stop(by rule.Rule, did session.Deed, reason string) {
	r.reasons, r.stops = append(r.reasons, reason), append(r.stops, session.Act{Lesson: by.Lesson, Did: did})
}

// correct stops a call that could not be rewritten, and gives the agent the command to run.
func (h *handler) correct(r *ruling, command string, applied []rule.Rule) {
	for _, by := range applied {
		h.notify("retro asked for `" + by.Spec.Rewrite.To + "` in place of `" + by.Spec.Rewrite.From + "`.")
		r.stop(by, session.Stopped, "[retro] Use `"+by.Spec.Rewrite.To+"` in place of `"+by.Spec.Rewrite.From+"`. "+by.Credit())
	}
	r.reasons = append(r.reasons, "This call did not run. Run this instead: "+command)
}

// A rulebook is the rules that act around calls: the project's, and then the person's own.
type rulebook struct{ project, user store.Guards }

func (h *handler) rulebook() (book rulebook, err error) {
	if !h.settings.Recall {
		return book, nil
	}
	var userErr error
	book.project, err = h.project.Guards()
	book.user, userErr = h.store.User().Guards()
	return book, errors.Join(err, userErr)
}

func (b rulebook) find(wanted func(*rule.Rule) bool) []rule.Rule {
	return append(b.project.Select(wanted), b.user.Select(wanted)...)
}

// withAdvice returns a rule of the rulebook with its words. It reports false if
// they are gone, as when the rule is being switched off.
func (h *handler) withAdvice(r rule.Rule) (rule.Rule, bool) {
	for _, scope := range [...]store.Project{h.project, h.store.User()} {
		found, err := scope.RuleOf(r.Lesson)
		if err != nil {
			h.store.NoteFault(h.now, h.event.Name, err)
		}
		if r.Advice = found.Advice; r.Advice != "" {
			return r, true
		}
	}
	return r, false
}

// view is where the agent's shell stands.
func (h *handler) view() project.View {
	checkout := cmp.Or(h.info.Place().Checkout, h.project.Root)
	return project.View{Root: h.project.Root, Checkout: checkout, Dir: cmp.Or(h.event.Cwd, h.workDir()), Home: h.config.Home()}
}

// applyRules rewrites a call, and then judges what would really run.
func (h *handler) applyRules(action session.Action) (r ruling, err error) {
	if action.Op == session.Handback && h.event.AgentID != "" {
		text, acts, err := h.finish(true, reportAgain)
		if text == "" {
			return r, errors.Join(err, h.session.Postpone(acts))
		}
		return ruling{reasons: []string{text}, stops: acts}, err
	}
	if !rule.Matters(action) {
		return r, nil
	}
	book, err := h.rulebook()
	if book == (rulebook{}) {
		return r, err
	}
	call := rule.NewCall(action, h.view().Names)
	rules := book.find(call.Concerns)
	r.command = action.Command
	asked := call
	if h.rewrite(&r, book, rules, call) {
		written := action.Command
		action.Command = r.command
		call = rule.NewCall(action, h.view().Names).RewrittenFrom(written)
		rules = book.find(call.Concerns)
	}
	if h.protect(&r, rules, call); len(r.reasons) > 0 {
		return r, err // it would be stopped again, so nothing that stops only once is spent on it
	}
	err = errors.Join(err, h.guard(&r, rules, call, asked), h.hold(&r, rules, call))
	return r, err
}

// rewrite reports whether the call is to run as another command. The reply has
// no decision, so the host asks about that command as it would about any.
func (h *handler) rewrite(r *ruling, book rulebook, rules []rule.Rule, call rule.Call) bool {
	command, applied := rule.Rewritten(rules, call)
	// A rule that did not concern the call may take the result further, or undo it.
	if len(applied) > 0 && len(book.find(func(r *rule.Rule) bool { return r.Spec.Rewrite.Apply(command) != command })) > 0 {
		command, applied = rule.Rewritten(book.find(func(r *rule.Rule) bool { return r.Spec.Rewrite.From != "" }), call)
	}
	rewriter, canRewrite := h.hooks.(host.Rewriter)
	if len(applied) == 0 || !canRewrite {
		return false
	}
	input, allowed := rewriter.Rewrite(h.event, command)
	if !allowed {
		if _, corrects := rewriter.(host.Corrector); corrects {
			h.correct(r, command, applied)
		}
		return false
	}
	var forAgent, forPerson []string
	for _, by := range applied {
		change := "`" + by.Spec.Rewrite.From + "` to `" + by.Spec.Rewrite.To + "`"
		forAgent = append(forAgent, "Changed "+change+" in this command. "+by.Credit())
		forPerson = append(forPerson, change+" (lesson "+by.Lesson+")")
	}
	r.rewrite = host.Reply{Input: input, Context: "[retro] " + strings.Join(forAgent, " ")}
	r.notice = "retro changed " + strings.Join(forPerson, ", and ") + "."
	r.command, r.applied, r.expected = command, applied, actsOf(applied, session.Rewrote)
	return true
}

func (h *handler) protect(r *ruling, rules []rule.Rule, call rule.Call) {
	for _, by := range rules {
		if file := by.Protected(call); file != "" {
			if by, ok := h.withAdvice(by); ok {
				h.notify("retro kept the agent from changing " + rule.Plain(file) + ", as you asked.")
				r.stop(by, session.Stopped, "[retro] "+rule.Plain(file)+" is protected. "+by.Advice+" "+by.Credit()+protectNote)
				return
			}
		}
	}
}

// guard stops a call that an approved guard names, once a session. Every guard
// that matches speaks and is spent, so that the retry goes through. asked is the call
// before any rewrite, which gets past a guard only by curing it.
func (h *handler) guard(r *ruling, rules []rule.Rule, call, asked rule.Call) (err error) {
	stops := func(by rule.Rule) bool {
		cures := func(other rule.Rule) bool { return other.Spec.Rewrite.Ends(by) }
		return by.Guards(call) || len(r.applied) > 0 && by.Guards(asked) && !slices.ContainsFunc(r.applied, cures)
	}
	before := len(r.reasons)
	for _, by := range rules {
		if by.Guard == "" || !stops(by) { // first without its advice, which costs a read
			continue
		}
		by, ok := h.withAdvice(by)
		if !ok || !stops(by) {
			continue
		}
		// A stop that cannot be remembered would come every time, so it does not come at all.
		switch first, claimErr := h.session.ClaimGuard(by.Lesson); {
		case first:
			h.notify("retro stopped `" + by.Guard + "` once: " + by.Advice)
			r.stop(by, session.Stopped, by.Message())
		case claimErr == nil:
			r.expected = append(r.expected, session.Act{Lesson: by.Lesson, Did: session.Overridden})
		default:
			err = claimErr
		}
	}
	if len(r.reasons) > before {
		r.reasons[len(r.reasons)-1] += guardNote
	}
	return err
}

// logStopped logs the call that is about to be denied.
func (h *handler) logStopped(acts []session.Act) error {
	step := capture.Call(h.event.Call, capture.Depth{})
	step.Outcome = session.Guarded
	if len(acts) > 0 {
		step.Lesson = acts[0].Lesson
	}
	step.Note(acts...)
	return h.session.Append(step)
}

// afterCall adds to acts what rules did to a call that is over, and returns what to tell the agent of that.
func (h *handler) afterCall(step session.Step, failed bool, acts []session.Act) (_ []session.Act, context string, err error) {
	if !rule.Matters(step.Action) {
		return acts, "", nil
	}
	if step.Op == session.Shell && h.event.Kind != host.TaskEnded {
		var expected []session.Act
		expected, context, err = h.takeExpected(step.Outcome.Ran())
		acts = append(acts, expected...)
	}
	if !step.Outcome.Ran() {
		return acts, context, err
	}
	answers, settleErr := h.settleDebts(step.Outcome == session.Succeeded && !failed, acts)
	return append(acts, answers...), context, errors.Join(err, settleErr)
}

// takeExpected returns the acts that were waiting for the event's call, if it ran
// as they had it. Of two hooks that rewrite a call, only one has its way.
func (h *handler) takeExpected(ran bool) (acts []session.Act, correction string, err error) {
	acts, asExpected, err := h.session.TakeExpected(h.event.Call.ID, h.event.Call.Action().Command)
	switch {
	case ran && asExpected:
		return acts, "", err
	case ran && slices.ContainsFunc(acts, func(act session.Act) bool { return act.Did == session.Rewrote }):
		return nil, lostRewrite, err
	}
	return nil, "", err
}

func actsOf(rules []rule.Rule, did session.Deed) []session.Act {
	acts := make([]session.Act, len(rules))
	for i, r := range rules {
		acts[i] = session.Act{Lesson: r.Lesson, Did: did}
	}
	return acts
}
