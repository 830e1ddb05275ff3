package hook

import (
	"errors"
	"strings"
	"time"

	"retro/internal/checkin"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/prompts"
	"retro/internal/session"
)

const (
	checkInAtCall = "[retro] Check-in. This call was held back, not refused: answer the check-in in your visible reply, then repeat the call.\n"
	checkInAtStop = "[retro] Check-in. The turn ends once it is answered in your visible reply.\n"
)

// retroLength is how long after its snapshot a retro that is not done holds check-ins off.
const retroLength = 30 * time.Minute

// interval is the time between check-ins, or 0 if there are none just now.
func (h *handler) interval() time.Duration {
	if h.settings.IntervalMS == 0 || !h.event.Attended {
		return 0
	}
	if h.event.Kind != host.SessionStarted && h.within(retroLength, h.session.BatchOpened()) {
		return 0
	}
	return time.Duration(h.settings.IntervalMS) * time.Millisecond
}

// openSegment begins a segment with the step, unless one is open or the step is not work.
func (h *handler) openSegment(step session.Step) error {
	if interval := h.interval(); interval > 0 && new(session.WorkFilter).IsWork(step) {
		return h.session.OpenSegment(checkin.Boundary(h.now, interval))
	}
	return nil
}

// checkIn returns the check-in if a boundary has passed since the segment
// began. The segment is closed first, so that it fires once whatever follows.
func (h *handler) checkIn() (string, error) {
	interval := h.interval()
	if interval == 0 || h.event.AgentID != "" {
		return "", nil
	}
	segment, open := h.session.Segment()
	switch age := h.now.Sub(segment.Start); {
	case !open || age.Abs() < interval:
		return "", nil
	case age < 0: // the clock was set back
		return "", h.session.DropSegment()
	}
	steps, err := h.session.CloseSegment(segment, lockWait)
	prompt := prompts.For(project.Checkout(h.workDir()), h.settings).Load(prompts.CheckIn)
	return checkin.Text(segment.Start.In(h.now.Location()), h.now, interval, session.Work(steps, -1), prompt.Text), err
}

// checkInBeforeCall holds a call back for a check-in, unless the call is retro's own.
func (h *handler) checkInBeforeCall(action session.Action) (host.Reply, error) {
	call := session.Step{Kind: session.Call, Action: action}
	if h.settings.IntervalMS == 0 || !new(session.WorkFilter).IsWork(call) {
		return host.Reply{}, nil
	}
	text, err := h.checkIn()
	if text == "" {
		return host.Reply{}, err
	}
	return host.Reply{Decision: host.Deny, Reason: checkInAtCall + text}, errors.Join(err, h.logStopped(nil))
}

// checkInAtTurnEnd continues the turn with a check-in, unless a hook already has.
func (h *handler) checkInAtTurnEnd() (host.Reply, error) {
	if h.event.Continued {
		return host.Reply{}, nil
	}
	text, err := h.checkIn()
	if text == "" {
		return host.Reply{}, err
	}
	return host.Reply{Context: checkInAtStop + text}, err
}

// checkInNotice vouches for the check-ins to come, which might otherwise pass for an injection.
func (h *handler) checkInNotice() string {
	if h.interval() == 0 {
		return ""
	}
	return strings.Join([]string{
		"[retro]", h.settings.Origin("interval_ms").Source, "asks for a check-in every", checkin.Length(h.interval()), "of work.",
		"It comes from a hook, as a held-back call or at the end of a turn, and is answered in full before work goes on.",
	}, " ")
}
