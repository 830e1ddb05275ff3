package hook

import (
	"errors"

	"retro/internal/host"
)

// closeUnreported logs the calls that a [host.Closer] finds to be over, and returns what to tell the agent.
func (h *handler) closeUnreported() (context string, err error) {
	closer, ok := h.hooks.(host.Closer)
	if !ok || !h.records() {
		return "", nil
	}
	event := h.event
	defer func() { h.event = event }()
	running, err := h.session.RunningCalls()
	var open []host.OpenCall
	for _, call := range running {
		if call.Step.ID != event.Call.ID && (call.Agent == event.AgentID || event.Kind == host.SessionEnded) {
			open = append(open, host.OpenCall{Step: call.Step, Turn: call.Turn})
		}
	}
	if len(open) == 0 {
		return "", err
	}
	for _, call := range closer.Close(event, open) {
		ours, endErr := h.session.EndCall(call.ID)
		err = errors.Join(err, endErr)
		if logged, _ := h.tail.Has(call.ID); !ours || logged {
			continue
		}
		call.Time = h.now
		h.event.Call = call
		said, logErr := h.logCall()
		context, err = joinContext(context, said), errors.Join(err, logErr)
	}
	if event.Kind != host.CallStarting && event.Kind != host.CallEnded {
		return "", err // advice is no reason to go on with a turn
	}
	return context, err
}

// wasClosed reports whether the event's call was logged before its host reported the end.
func (h *handler) wasClosed() bool {
	if _, closes := h.hooks.(host.Closer); !closes || h.session.IsAnnounced(h.event.Call.ID) {
		return false
	}
	logged, _ := h.tail.Has(h.event.Call.ID)
	return logged
}
