package hook

import (
	"errors"

	"retro/internal/claude"
	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/store"
)

// beforeCall has the last word on a call about which the gate has had its say.
func (h *handler) beforeCall(gate claude.Reply) (claude.Reply, error) {
	if gate.Decision == claude.Deny {
		return gate, nil
	}
	var errs error
	for _, stops := range [...]func() (claude.Reply, error){h.guard, h.checkInBeforeCall} {
		stop, err := stops()
		if errs = errors.Join(errs, err); stop.Decision == claude.Deny {
			return stop, errs
		}
	}
	return gate, errors.Join(errs, h.announce())
}

// announce remembers a call until its end is reported, in case it never is.
func (h *handler) announce() error {
	if h.event.Tool.ID == "" || h.event.Tool.Name == "" {
		return nil
	}
	step := session.NewCall(h.event.Call(h.now), 0)
	return h.store.StartCall(h.id, store.Running{Step: step, Agent: h.event.AgentID, Turn: h.event.Turn}, h.now)
}

// logCall logs a call that ran, and returns what to tell the agent.
func (h *handler) logCall() (string, error) {
	if h.event.Tool.Name == "" {
		return "", errors.New("the payload has no tool_name")
	}
	step := failure.NewCall(h.event.Call(h.now), h.settings.MaxOutput)
	// It ends even if it cannot be logged, or it would later pass for a refusal.
	defer h.store.EndCall(h.id, step.ID)
	context, err := h.react(&step)
	return context, errors.Join(err, h.logCalls(step))
}

// logCalls logs calls. The turn opens first, so that no kill leaves them
// unjudged, and so does a segment if they are the first of one.
func (h *handler) logCalls(steps ...session.Step) error {
	return errors.Join(h.store.OpenTurn(h.id), h.openSegment(steps), h.store.Append(h.id, steps...))
}

// logUnreported logs the calls of a batch that never ran: those rejected by
// their tool, which were not even announced, and those denied.
func (h *handler) logUnreported() (context string, err error) {
	var steps []session.Step
	tail := h.store.Tail(h.id)
	for _, use := range h.event.Batch() {
		announced := h.store.EndCall(h.id, use.ID)
		logged, sure := tail.Has(use.ID)
		if logged {
			continue
		}
		if call, explicit := h.event.Unreported(use, h.now); announced || explicit || sure {
			step := failure.NewCall(call, h.settings.MaxOutput)
			said, reactErr := h.react(&step)
			steps, context, err = append(steps, step), joinContext(context, said), errors.Join(err, reactErr)
		}
	}
	if len(steps) == 0 {
		return "", nil
	}
	return context, errors.Join(err, h.logCalls(steps...))
}

// settle logs the announced calls whose end will never be reported. verdict
// picks them and gives their outcome.
func (h *handler) settle(verdict func(store.Running) (outcome session.Outcome, over bool)) error {
	running, err := h.store.RunningCalls(h.id)
	var steps []session.Step
	tail := h.store.Tail(h.id)
	for _, call := range running {
		outcome, over := verdict(call)
		if !over || !h.store.EndCall(h.id, call.Step.ID) {
			continue
		}
		if logged, _ := tail.Has(call.Step.ID); !logged {
			steps = append(steps, call.Step.Ended(outcome))
		}
	}
	if len(steps) == 0 {
		return err
	}
	return errors.Join(err, h.store.OpenTurn(h.id), h.store.Append(h.id, steps...))
}

// settleEscaped logs the main agent's calls that the person escaped. A prompt
// typed while the agent works arrives in the same turn as the call that is
// still running, which is how the two are told apart.
func (h *handler) settleEscaped() error {
	return h.settle(func(call store.Running) (session.Outcome, bool) {
		stillRunning := h.event.Name == claude.UserPromptSubmit && call.Turn != "" && call.Turn == h.event.Turn
		return session.Interrupted, call.Agent == "" && !stillRunning
	})
}

func (h *handler) subagentStop() error {
	return h.settle(func(call store.Running) (session.Outcome, bool) {
		return session.Interrupted, call.Agent != "" && call.Agent == h.event.AgentID
	})
}
