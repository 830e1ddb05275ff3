package hook

import (
	"cmp"
	"errors"
	"slices"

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
	ruling, err := h.applyRules(action)
	if len(ruling.reasons) > 0 {
		return host.Reply{Decision: host.Deny, Reason: joinContext(ruling.reasons...)}, errors.Join(err, h.logStopped(ruling.stops))
	}
	stop, checkInErr := h.checkInBeforeCall(action)
	if err = errors.Join(err, checkInErr); stop.Decision == host.Deny {
		return stop, err
	}
	if ruling.notice != "" {
		h.notices = append(h.notices, ruling.notice) // whole, however long
	}
	err = errors.Join(err, h.prepareShell(&ruling, action))
	if len(ruling.expected) > 0 {
		err = errors.Join(err, h.session.Expect(h.event.Call.ID, ruling.command, ruling.expected))
	}
	return cmp.Or(ruling.rewrite, reply), errors.Join(err, h.announce())
}

// announce remembers a call until its end is reported, in case it never is.
func (h *handler) announce() error {
	if h.event.Call.ID == "" || h.event.Call.Tool == "" {
		return nil
	}
	step := capture.Call(h.event.Call, capture.Depth{})
	return h.session.StartCall(store.Running{Step: step, Agent: h.event.AgentID, Turn: h.event.Turn, Dir: h.event.Cwd}, h.now)
}

// callEnded logs a call that ran, and returns what to tell the agent.
func (h *handler) callEnded() (string, error) {
	if h.wasClosed() {
		return "", nil
	}
	context, err := h.logCall()
	// It ends even if it could not be logged, or it would later pass for a refusal.
	_, endErr := h.session.EndCall(h.event.Call.ID)
	return context, errors.Join(err, endErr, h.logTyped(h.event.Typed), h.session.AddScheduled(h.event.Scheduled))
}

// callBlocked notes who stopped an announced call, for when it is closed.
func (h *handler) callBlocked() error {
	_, err := h.session.EndCall(h.event.Call.ID)
	return errors.Join(err, h.announce())
}

// findAnnounced returns the call that the event closes, or the zero Running. For
// an event without an input, that may be one with another id.
func (h *handler) findAnnounced(running []store.Running) (found store.Running) {
	closed := h.event.Call
	for _, call := range running {
		switch {
		case call.Task != "":
		case call.Step.ID == closed.ID:
			return call
		case closed.Input == "" && found.Step.ID == "" && call.Step.Tool == closed.Tool && call.Agent == h.event.AgentID:
			found = call
		}
	}
	return found
}

// logCall logs the event's call, and returns what to tell the agent. The turn
// and the check-in's segment open first, so that no kill leaves the call outside them.
func (h *handler) logCall(acts ...session.Act) (string, error) {
	step := capture.Call(h.event.Call, capture.Depth{MaxOutput: h.settings.MaxOutput})
	context, err := h.react(&step, acts)
	return context, errors.Join(err, h.session.OpenTurn(), h.openSegment(step), h.session.Append(step))
}

// callClosed logs a call unless its end was reported, as that of one which was
// rejected by its tool or denied never is.
func (h *handler) callClosed() (string, error) {
	call := &h.event.Call
	logged, sure := h.tail.Has(call.ID)
	if logged && !h.event.IDRepeats {
		_, err := h.session.EndCall(call.ID)
		return "", err
	}
	if logged && h.event.Unsure && !h.session.IsAnnounced(call.ID) {
		return "", nil
	}
	running, err := h.session.RunningCalls()
	if err != nil {
		return "", err
	}
	start := h.findAnnounced(running)
	call.Input, call.StoppedBy = cmp.Or(call.Input, start.Step.Input), cmp.Or(start.Step.StoppedBy, call.StoppedBy)
	announced, err := h.session.EndCall(cmp.Or(start.Step.ID, call.ID))
	if err != nil {
		return "", err
	}
	var reported bool
	switch {
	case announced:
		reported = h.session.IsLogged(start)
	case h.event.Unsure:
		detached := slices.ContainsFunc(running, func(r store.Running) bool { return r.Step.ID == call.ID })
		reported = logged || !sure || detached
	case logged:
		// A call that never started has no other report, however like the last one with its id.
		last := h.tail.Last(call.ID)
		neverStarted := call.Outcome == session.Rejected || call.Outcome == session.Denied
		reported = last.Subject == capture.Call(*call, capture.Depth{}).Subject && (!neverStarted || last.Outcome == session.Failed)
	}
	if reported {
		return "", nil
	}
	stopperErr := h.checkStopper()
	// Words typed with an earlier yes go first, or they would pass for the reason of a refusal.
	overhearErr := h.overhear()
	context, err := h.logCall()
	return context, errors.Join(stopperErr, overhearErr, err)
}

// checkStopper keeps a denial in bare words from passing for the person's in a
// turn without a dialog. Rules and modes have fixed sentences, so it is a hook's.
func (h *handler) checkStopper() error {
	call := &h.event.Call
	_, marksDialogs := h.hooks.(host.Overhearer)
	if !marksDialogs || !h.event.Unsure || call.Stopper() != session.ByPerson {
		return nil
	}
	offset, asked, err := h.session.TakeAsked()
	if !asked {
		call.StoppedBy = session.ByHook
		return err
	}
	return h.session.MarkAsked(offset)
}

// settle logs the announced calls whose end will never be reported. verdict
// picks them and gives their outcome.
func (h *handler) settle(verdict func(store.Running) (outcome session.Outcome, over bool)) error {
	if _, hostDecides := h.hooks.(host.Closer); hostDecides {
		return nil
	}
	running, err := h.session.RunningCalls()
	var steps []session.Step
	for _, call := range running {
		outcome, over := verdict(call)
		if !over {
			continue
		}
		ours, endErr := h.session.EndRunning(call)
		err = errors.Join(err, endErr)
		if ours && (call.Task != "" || !h.session.IsLogged(call)) {
			call.Step.Outcome = outcome
			if call.Step.StoppedBy != "" {
				call.Step.Outcome = session.Denied
			}
			call.Step.Interpret(h.hooks)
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
		return session.Interrupted, call.Agent == "" && call.Task == "" && !stillRunning
	})
}

func (h *handler) subagentStop() (host.Reply, error) {
	err := h.settle(func(call store.Running) (session.Outcome, bool) {
		outlivesAgent := call.Task != "" || call.Step.Op == session.Handback
		return session.Interrupted, call.Agent != "" && call.Agent == h.event.AgentID && !outlivesAgent
	})
	if h.event.AgentID == "" {
		return host.Reply{}, err
	}
	text, acts, finishErr := h.finish(!h.event.Continued, reportAgain)
	return host.Reply{Context: text}, errors.Join(err, finishErr, h.session.Postpone(acts))
}
