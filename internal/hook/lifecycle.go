package hook

import (
	"errors"
	"strings"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

func (h *handler) prompt() (host.Reply, error) {
	err := errors.Join(h.overhear(), h.settleEscaped())
	kind := h.event.Message.Kind
	if kind == "" || h.event.AgentID != "" || h.session.IsScheduled(h.event.Message.Text) {
		return host.Reply{}, err
	}
	if kind == session.Prompt && h.event.Attended && !h.session.HasBatch() {
		err = errors.Join(err, h.project.FlagUnanalysed())
	}
	err = errors.Join(err, h.logMessage())
	if err != nil || kind != session.Prompt || !h.event.Attended {
		return host.Reply{}, err
	}
	nudge, err := h.nudge()
	nudge = strings.ReplaceAll(nudge, "(/retro)", "("+host.Invocation(h.hooks, "retro")+")")
	changed, changedErr := h.changedLessons()
	return host.Reply{Context: nudge, Message: changed}, errors.Join(err, changedErr)
}

// restoreScheduled notes the prompts that were scheduled before the session
// started or resumed, since one may fire before the host next lists them.
func (h *handler) restoreScheduled() error {
	prompts := h.event.Scheduled
	if !h.event.Resumed {
		return h.session.AddScheduled(prompts)
	}
	_, _, err := h.session.Scan(0, func(step session.Step) {
		if step.Op == session.Schedule && step.Outcome == session.Succeeded {
			prompts = append(prompts, step.Detail)
		}
	})
	return errors.Join(err, h.session.AddScheduled(prompts))
}

func (h *handler) stop() (host.Reply, error) {
	held, acts, finishErr := h.finish(!h.event.Continued, "")
	err := errors.Join(h.overhear(), h.settleEscaped(), h.logMessage(acts...), h.session.SetScheduled(h.event.Scheduled), h.judge())
	// Where nobody attends, only calls show that there is work to analyse.
	if !h.event.Attended && h.session.HasOpenTurn() && !h.session.HasBatch() {
		err = errors.Join(err, h.project.FlagUnanalysed())
	}
	if err == nil {
		err = h.session.CloseTurn()
	}
	reply, checkInErr := h.checkInAtTurnEnd()
	reply.Context = joinContext(held, reply.Context)
	return reply, errors.Join(err, finishErr, checkInErr)
}

func (h *handler) compact() error {
	err := errors.Join(h.logMessage(), h.session.ForgetAdvice(h.event.AgentID))
	if h.event.AgentID != "" {
		return err // the person's conversation has lost nothing
	}
	return errors.Join(err, h.session.FlagCompaction(lockWait))
}

func (h *handler) sessionEnd() error {
	overhearErr := h.overhear()
	err := h.settle(func(call store.Running) (session.Outcome, bool) {
		if call.Agent != "" || call.Task != "" {
			return session.Unknown, true // it was still running, which is no refusal
		}
		return session.Interrupted, true
	})
	if err := errors.Join(overhearErr, err, h.judge()); err != nil {
		return err // the turn stays open, so the server judges it
	}
	return h.session.DropTurn()
}

func (h *handler) judge() error {
	q, err := h.queue()
	if err != nil {
		return err
	}
	return q.Judge(h.session.ID, h.project.Root, h.now)
}

// logMessage logs the event's message, if it has one.
func (h *handler) logMessage(acts ...session.Act) error {
	message := h.event.Message
	if message.Kind == "" {
		return h.session.Postpone(acts)
	}
	message.Agent = h.event.Agent
	step := capture.Text(message)
	if h.event.Kind == host.Messaged && !h.event.Attended {
		step.MarkUnattended()
	}
	step.Note(acts...)
	return h.session.Append(step)
}
