package hook

import (
	"errors"
	"slices"
	"strings"

	"retro/internal/capture"
	"retro/internal/failure"
	"retro/internal/host"
	"retro/internal/rule"
	"retro/internal/session"
)

const guardNote = " This call was stopped before it ran. That happens once a session, so if it is really meant, repeating it goes through."

// react returns what to tell the agent about a call that is about to be logged,
// and notes in the step which lesson spoke.
func (h *handler) react(step *session.Step) (string, error) {
	if !h.settings.Recall || step.IsRetroCall() {
		return "", nil
	}
	cause, failed := failure.Of(*step)
	if !failed {
		return "", nil
	}
	advice, err := h.advise(step, cause)
	if h.isThirdInARow(*step, cause) {
		advice = joinContext(advice, loopNotice)
	}
	return advice, err
}

func (h *handler) advise(step *session.Step, cause failure.Cause) (string, error) {
	found, err := h.project.RuleFor(cause.Signatures())
	if found.Advice == "" {
		return "", err
	}
	first, err := h.session.ClaimAdvice(step.AgentID, found.Lesson)
	if !first {
		return "", err
	}
	step.Lesson = found.Lesson
	return found.Message(), nil
}

// guard stops a shell call that an approved guard names, once a session. Every
// guard that matches is spent together, so that the retry goes through.
func (h *handler) guard(action session.Action) (host.Reply, error) {
	if !h.settings.Recall || action.Op != session.Shell {
		return host.Reply{}, nil
	}
	guards, err := h.project.Guards()
	if guards == nil {
		return host.Reply{}, err
	}
	var speaks rule.Rule
	for _, lesson := range rule.Guarding(guards, action.Command) {
		// A stop that cannot be remembered would come every time, so it does not come at all.
		first, guardErr := h.session.ClaimGuard(lesson)
		if first && speaks.Advice == "" {
			speaks, guardErr = h.project.RuleOf(lesson)
		}
		err = errors.Join(err, guardErr)
	}
	if speaks.Advice == "" {
		return host.Reply{}, err
	}
	return host.Reply{Decision: host.Deny, Reason: speaks.Message() + guardNote}, errors.Join(err, h.logStopped(speaks.Lesson))
}

// logStopped logs the call that is about to be denied.
func (h *handler) logStopped(lesson string) error {
	step := capture.Call(h.event.Call, capture.Depth{})
	step.Outcome, step.Lesson = session.Guarded, lesson
	return h.session.Append(step)
}

func joinContext(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
