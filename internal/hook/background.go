package hook

import (
	"errors"
	"slices"

	"retro/internal/capture"
	"retro/internal/session"
	"retro/internal/store"
)

// stillRunning stands in for the output of a call in the background.
const stillRunning = "(in the background)"

// callDetached holds back a call that goes on in the background. A log only
// grows, so the call is logged when its outcome is known, or else at the session's end.
func (h *handler) callDetached() (string, error) {
	call := h.event.Call
	call.Output = stillRunning
	step := capture.Call(call, capture.Depth{MaxOutput: session.MaxLine})
	// Only the whole command shows whether its output is to be withheld, so that is all that Out keeps.
	if step.Out == stillRunning {
		step.Out = ""
	}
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
	if start.Out != "" {
		call.Output = start.Out
	}
	return h.logCall(start.Acts...)
}
