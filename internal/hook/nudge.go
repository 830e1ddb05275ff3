package hook

import (
	"errors"
	"strconv"
	"time"

	"retro/internal/queue"
	"retro/internal/store"
)

const (
	day     = 24 * time.Hour
	maxWait = 14 * day
)

// The nudges state facts, since the host warns the model against orders from hooks.
const compactNudge = "[retro] This session's context was just compacted. Retro's log of it is whole, " +
	"but the reasons behind the work fade from here on. Now is the time to offer the user a retro (/retro), " +
	"in one sentence. It only starts if they say yes."

func batchNudge(waiting int, worst string) string {
	if worst != "" {
		worst = "What most needs fixing is " + worst + ". "
	}
	sessions := strconv.Itoa(waiting) + " sessions in this project are"
	if waiting == 1 {
		sessions = "1 session in this project is"
	}
	return "[retro] " + sessions + " waiting for a retro. " + worst + "The user's request comes first. " +
		"Once it is dealt with, offer a retro (/retro) in one sentence: a few questions, about two minutes. " +
		"It only starts if they say yes, and one offer is enough."
}

// nudge returns what to tell the agent at a typed prompt: nearly always nothing.
func (h *handler) nudge() (string, error) {
	q, err := h.queue()
	if err != nil {
		return "", err
	}
	compacted, err := h.session.TakeCompaction(lockWait)
	if err != nil {
		return "", err
	}
	if silent, err := h.hadItsRetro(q); silent || err != nil {
		return "", err
	}
	if compacted {
		first, err := h.session.ClaimCompactNudge(h.now)
		if err != nil {
			return "", err
		}
		if first {
			return compactNudge, nil
		}
	}
	return h.claimBatchNudge(q)
}

// hadItsRetro reports whether the session is in a retro, or has had one and
// done nothing worthy since.
func (h *handler) hadItsRetro(q queue.Queue) (bool, error) {
	if h.session.HasBatch() {
		return true, nil
	}
	if _, ran := h.session.RanRetro(); !ran {
		return false, nil
	}
	progress, err := q.Review(h.session.ID)
	return !progress.Waits, err
}

func (h *handler) claimBatchNudge(q queue.Queue) (string, error) {
	if h.within(day, h.store.LastNudge()) {
		return "", nil
	}
	waiting, err := q.Count(h.project.Root)
	if err != nil || waiting < max(h.settings.BatchMinSessions, 1) {
		return "", err
	}
	unlock, err := h.store.Lock(store.QueueLock, lockWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	stamps, readErr := h.project.Stamps()
	if readErr != nil && !errors.Is(readErr, store.ErrDamaged) { // saving them mends damaged ones
		return "", readErr
	}
	if !h.nudgeIsDue(stamps) {
		return "", nil
	}
	stamps.Nudge = h.now
	stamps.Ignored++
	if err := h.project.SaveStamps(stamps); err != nil {
		return "", err // a nudge that cannot be recorded would come at every prompt
	}
	worst, err := h.project.Worst()
	return batchNudge(waiting, worst), errors.Join(readErr, err)
}

func (h *handler) nudgeIsDue(stamps store.Stamps) bool {
	if h.within(day, h.store.LastNudge()) { // another session may just have got there first
		return false
	}
	wait := min(day<<min(max(stamps.Ignored, 0), 4), maxWait)
	quiet := day * time.Duration(min(h.settings.BatchMinDays, 100*365))
	return !h.within(wait, stamps.Nudge) && !h.within(quiet, stamps.Retro)
}

// within reports whether t is less than d from now, either way, so that a
// clock which was set back neither repeats a nudge nor silences it for good.
func (h *handler) within(d time.Duration, t time.Time) bool { return h.now.Sub(t).Abs() < d }
