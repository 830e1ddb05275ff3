package hook

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/host"
	"retro/internal/rule"
	"retro/internal/session"
)

// react returns what to tell the agent about a call that is about to be logged,
// and notes in the step what lessons said and did, besides the given acts.
func (h *handler) react(step *session.Step, acts []session.Act) (string, error) {
	if !h.settings.Recall || step.IsRetroCall() {
		return "", nil
	}
	cause, failed := failure.Of(*step)
	acts, context, err := h.afterCall(*step, failed, acts)
	if failed {
		advice, unread, adviseErr := h.advise(step, cause)
		acts, context, err = append(acts, unread...), joinContext(context, advice), errors.Join(err, adviseErr)
		if h.isThirdInARow(*step, cause) {
			context = joinContext(context, loopNotice)
		}
	}
	if step.Op == session.Shell {
		postponed, takeErr := h.session.TakePostponed(session.MaxActs - len(acts))
		acts, err = append(postponed, acts...), errors.Join(err, takeErr)
	}
	step.Note(acts...)
	return context, err
}

// advise returns a lesson's advice on a failure, once for each agent. If that
// was given so lately that the agent cannot have read it, the act says so.
func (h *handler) advise(step *session.Step, cause failure.Cause) (string, []session.Act, error) {
	applies := func(when rule.When) bool {
		names := h.view().Names
		return when == rule.When{} || when.Holds(rule.NewCall(step.Action, names), step.Paths, names)
	}
	found, err := h.project.RuleFor(cause.Signatures(), applies)
	if found.Advice == "" && err == nil {
		found, err = h.store.User().RuleFor(cause.Signatures(), applies)
	}
	if found.Advice == "" {
		return "", nil, err
	}
	if !h.session.WasAdvised(step.AgentID, found.Lesson) {
		// The mark comes first, so that a parallel call which loses the claim sees it.
		markErr := h.session.MarkUnread(step.AgentID, found.Lesson)
		first, claimErr := h.session.ClaimAdvice(step.AgentID, found.Lesson)
		if err = cmp.Or(claimErr, markErr); first {
			step.Lesson = found.Lesson
			h.notify("retro reminded the agent: " + found.Advice)
			return found.Message(), nil, err
		}
	}
	if h.session.IsUnread(step.AgentID, found.Lesson) {
		return "", []session.Act{{Lesson: found.Lesson, Did: session.Unread}}, err
	}
	return "", nil, err
}

// markAdviceRead notes, at an event after which the agent thinks again, that it has all that it was told.
func (h *handler) markAdviceRead() error {
	if kind := h.event.Kind; h.records() && (kind == host.CallClosed || kind == host.Messaged || h.event.CaughtUp) {
		return h.session.MarkRead(h.event.AgentID)
	}
	return nil
}

func joinContext(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
