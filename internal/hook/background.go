package hook

import (
	"errors"
	"slices"

	"retro/internal/capture"
	"retro/internal/store"
)

// callDetached holds back a call that goes on in the background. A log only
// grows, so the call is logged when its outcome is known, or else at the session's end.
func (h *handler) callDetached() (string, error) {
	call := h.event.Call
	step := capture.Detached(call)
	acts, correction, takeErr := h.takeExpected(true)
	step.Acts = acts
	err := h.session.StartCall(store.Running{Step: step, Agent: h.event.AgentID, Task: h.event.Task}, h.now)
	_, endErr := h.session.EndCall(call.ID)
	return correction, errors.Join(takeErr, err, endErr)
}

// taskEnded logs the call that a task was, if it was one, and returns what to tell the agent.
func (h *handler) taskEnded() (string, error) {
	running, err := h.session.RunningCalls()
	i := slices.IndexFunc(running, func(call store.Running) bool { return call.Task == h.event.Task })
	if i < 0 {
		return "", err
	}
	ours, err := h.session.EndRunning(running[i])
	if !ours {
		return "", err
	}
	start, call := running[i].Step, &h.event.Call
	call.Tool, call.ID, call.Input, call.Agent, call.AgentID = start.Tool, start.ID, start.Input, start.Agent, start.AgentID
	call.Time = start.Time // as in a transcript, which tells it from the calls that began later
	call.Output = capture.LateOutput(start, call.Output)
	return h.logCall(start.Acts...)
}
