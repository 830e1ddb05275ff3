package hook

import (
	"slices"
	"strings"

	"retro/internal/clip"
	"retro/internal/host"
)

// maxNotice keeps a notice to about two lines of a small screen, with what a host puts before it.
const maxNotice = 120

// notify gives the person one short line on what retro did.
func (h *handler) notify(text string) { h.notices = append(h.notices, clip.Chars(text, maxNotice)) }

// takeNotices returns what to show the person now. A host may show nothing of a
// subagent's hooks, so those notices come again as the main agent's turn ends.
func (h *handler) takeNotices() (string, error) {
	const most = 3
	text := strings.Join(h.notices, "\n")
	switch {
	case text != "" && h.event.AgentID != "":
		return text, h.session.KeepNotices(h.notices)
	case h.event.Kind != host.TurnEnded || h.event.AgentID != "" || !h.records():
		return text, nil
	}
	kept, err := h.session.TakeNotices()
	slices.Sort(kept)
	kept = slices.Compact(kept)
	for _, notice := range kept[:min(len(kept), most)] {
		text = joinContext(text, "In a subagent, "+notice)
	}
	return text, err
}
