package hook

import (
	"cmp"
	"errors"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

// beforeCall decides whether a call goes ahead, and as what.
func (h *handler) beforeCall() (host.Reply, error) {
	action := h.event.Call.Action()
	reply := h.gate(action)
	if !h.records() || reply.Decision == host.Deny {
		return reply, nil
	}
	stop, guardErr := h.guard(action)
	if stop.Decision == host.Deny {
		return stop, guardErr
	}
	stop, checkInErr := h.checkInBeforeCall(action)
	if stop.Decision == host.Deny {
		return stop, errors.Join(guardErr, checkInErr)
	}
	return reply, errors.Join(guardErr, checkInErr, h.announce())
}

// announce remembers a call until its end is reported, in case it never is.
func (h *handler) announce() error {
	if h.event.Call.ID == "" || h.event.Call.Tool == "" {
		return nil
	}
	step := capture.Call(h.event.Call, capture.Depth{})
	return h.session.StartCall(store.Running{Step: step, Agent: h.event.AgentID, Turn: h.event.Turn}, h.now)
}

// callEnded logs a call that ran, and returns what to tell the agent.
func (h *handler) callEnded() (string, error) {
	context, err := h.logCall()
	// It ends even if it could not be logged, or it would later pass for a refusal.
	_, endErr := h.session.EndCall(h.event.Call.ID)
	return context, errors.Join(err, endErr)
}

// findAnnounced returns the call that an end without an input is about, or the zero Step.
func (h *handler) findAnnounced() (found session.Step, err error) {
	running, err := h.session.RunningCalls()
	for _, call := range running {
		if call.Step.ID == h.event.Call.ID {
			return call.Step, err
		}
		if found.ID == "" && call.Step.Tool == h.event.Call.Tool && call.Agent == h.event.AgentID {
			found = call.Step
		}
	}
	return found, err
}

// logCall logs the event's call, and returns what to tell the agent. The turn
// and the check-in's segment open first, so that no kill leaves the call outside them.
func (h *handler) logCall() (string, error) {
	step := capture.Call(h.event.Call, capture.Depth{MaxOutput: h.settings.MaxOutput})
	context, err := h.react(&step)
	return context, errors.Join(err, h.session.OpenTurn(), h.openSegment(step), h.session.Append(step))
}

// callClosed logs a call unless its end was reported, as that of one which was
// rejected by its tool or denied never is.
func (h *handler) callClosed() (string, error) {
	logged, sure := h.tail.Has(h.event.Call.ID)
	announcedAs := h.event.Call.ID
	if h.event.Call.Input == "" && !logged {
		call, err := h.findAnnounced()
		if err != nil {
			return "", err
		}
		announcedAs, h.event.Call.Input = cmp.Or(call.ID, announcedAs), call.Input
	}
	announced, err := h.session.EndCall(announcedAs)
	if err != nil || logged || h.event.Unsure && !announced && !sure {
		return "", err
	}
	return h.logCall()
}

// settle logs the announced calls whose end will never be reported. verdict
// picks them and gives their outcome.
func (h *handler) settle(verdict func(store.Running) (outcome session.Outcome, over bool)) error {
	running, err := h.session.RunningCalls()
	var steps []session.Step
	for _, call := range running {
		outcome, over := verdict(call)
		if !over {
			continue
		}
		ours, endErr := h.session.EndCall(call.Step.ID)
		err = errors.Join(err, endErr)
		if logged, _ := h.tail.Has(call.Step.ID); ours && !logged {
			call.Step.Outcome = outcome
			steps = append(steps, call.Step)
		}
	}
	if len(steps) == 0 {
		return err
	}
	return errors.Join(err, h.session.OpenTurn(), h.session.Append(steps...))
}

// settleEscaped logs the main agent's calls that the person escaped. A prompt
// typed while the agent works arrives in the same turn as the call that is
// still running, which is how the two are told apart.
func (h *handler) settleEscaped() error {
	return h.settle(func(call store.Running) (session.Outcome, bool) {
		stillRunning := h.event.Kind == host.Messaged && call.Turn != "" && call.Turn == h.event.Turn
		return session.Interrupted, call.Agent == "" && !stillRunning
	})
}

func (h *handler) subagentStop() error {
	return h.settle(func(call store.Running) (session.Outcome, bool) {
		return session.Interrupted, call.Agent != "" && call.Agent == h.event.AgentID
	})
}
