package hook

import (
	"errors"

	"retro/internal/claude"
	"retro/internal/session"
	"retro/internal/store"
)

func (h *handler) prompt() (claude.Reply, error) {
	err := h.settleEscaped()
	kind, text := claude.ReadPrompt(h.event.Prompt.Text())
	if kind == "" || h.event.AgentID != "" {
		return claude.Reply{}, err
	}
	if kind == session.Prompt && !h.store.HasBatch(h.id) {
		err = errors.Join(err, h.store.FlagUnanalysed(h.project))
	}
	if err := errors.Join(err, h.logText(kind, text)); err != nil || kind != session.Prompt || !h.env.Attended() {
		return claude.Reply{}, err
	}
	nudge, err := h.nudge()
	return claude.Reply{Context: nudge}, err
}

func (h *handler) stop() (claude.Reply, error) {
	err := h.settleEscaped()
	if reply := h.event.LastReply.Text(); reply != "" {
		err = errors.Join(err, h.logText(session.Reply, reply))
	}
	if err = errors.Join(err, h.judge()); err == nil {
		h.store.CloseTurn(h.id)
	}
	reply, checkInErr := h.checkInAtTurnEnd()
	return reply, errors.Join(err, checkInErr)
}

func (h *handler) compact() error {
	err := errors.Join(h.logText(session.Compact, h.event.Trigger), h.store.ForgetAdvice(h.id, h.event.AgentID))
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

func (h *handler) logText(kind session.Kind, text string) error {
	return h.store.Append(h.id, session.NewText(session.RawText{Time: h.now, Kind: kind, Text: text, Agent: h.event.Subagent()}))
}
