package hook

import (
	"errors"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

func (h *handler) prompt() (host.Reply, error) {
	err := h.settleEscaped()
	kind := h.event.Message.Kind
	if kind == "" || h.event.AgentID != "" {
		return host.Reply{}, err
	}
	if kind == session.Prompt && !h.store.HasBatch(h.id) {
		err = errors.Join(err, h.store.FlagUnanalysed(h.project))
	}
	if err := errors.Join(err, h.logMessage()); err != nil || kind != session.Prompt || !h.event.Attended {
		return host.Reply{}, err
	}
	nudge, err := h.nudge()
	return host.Reply{Context: nudge}, err
}

func (h *handler) stop() (host.Reply, error) {
	err := errors.Join(h.settleEscaped(), h.logMessage(), h.judge())
	if err == nil {
		h.store.CloseTurn(h.id)
	}
	reply, checkInErr := h.checkInAtTurnEnd()
	return reply, errors.Join(err, checkInErr)
}

func (h *handler) compact() error {
	err := errors.Join(h.logMessage(), h.store.ForgetAdvice(h.id, h.event.AgentID))
	if h.event.AgentID != "" {
		return err // the person's conversation has lost nothing
	}
	if flag := h.store.Flag(h.id); flag != "" && flag != store.CompactImminent {
		err = errors.Join(err, h.store.FoldFlag(h.id, lockWait))
	}
	return errors.Join(err, h.store.FlagCompaction(h.id))
}

func (h *handler) sessionEnd() error {
	err := h.settle(func(call store.Running) (session.Outcome, bool) {
		if call.Agent != "" {
			return session.Unknown, true // it was still running, which is no refusal
		}
		return session.Interrupted, true
	})
	if err = errors.Join(err, h.judge()); err != nil {
		return err // the turn stays open, so the server judges it
	}
	return h.store.DropTurn(h.id)
}

func (h *handler) judge() error {
	q, err := h.queue()
	if err != nil {
		return err
	}
	return q.Judge(h.id, h.project, h.now)
}

// logMessage logs the event's message, if it has one.
func (h *handler) logMessage() error {
	message := h.event.Message
	if message.Kind == "" {
		return nil
	}
	message.Agent = h.event.Agent
	return h.store.Append(h.id, capture.Text(message))
}
