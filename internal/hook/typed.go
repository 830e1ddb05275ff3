package hook

import (
	"errors"
	"os"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/session"
)

// callAsking notes where in the transcript the person's answer to a dialog will
// be, so that no other turn has to read it.
func (h *handler) callAsking() error {
	var offset int64
	if info, err := os.Stat(h.event.Transcript); err == nil { // the host may not have written it yet
		offset = info.Size()
	}
	return h.session.MarkAsked(offset)
}

// overhear logs what the person has typed with a yes since the last look. The
// host writes its transcript late, so it keeps its mark until the next turn starts.
func (h *handler) overhear() error {
	hooks, ok := h.hooks.(host.Overhearer)
	if !ok {
		return nil
	}
	offset, asked, err := h.session.TakeAsked()
	if !asked {
		return err
	}
	typed, next, err := hooks.TypedSince(h.event.Transcript, offset)
	turnIsOver := h.event.Kind == host.SessionEnded || h.event.Kind == host.Messaged && !h.session.HasOpenTurn()
	if !turnIsOver {
		err = errors.Join(err, h.session.MarkAsked(next))
	}
	return errors.Join(err, h.logTyped(typed))
}

// logTyped logs what the person wrote in answer to a call.
func (h *handler) logTyped(typed []string) (err error) {
	for _, text := range typed {
		err = errors.Join(err, h.session.Append(capture.Text(session.RawText{Time: h.now, Kind: session.Prompt, Text: text})))
	}
	return err
}
