package transcript

import (
	"slices"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/host/claude"
)

// A task is a call that goes on in the background.
type task struct {
	id   string
	call pending
}

// A notice is a task's end, and when the host learned of it.
type notice struct {
	end claude.TaskEnd
	at  time.Time
}

// endTask makes the step for the call that a task was, if it was one.
func (r *reader) endTask(end claude.TaskEnd) {
	if i := slices.IndexFunc(r.tasks, func(t task) bool { return t.id == end.Task }); i >= 0 {
		r.entries = append(r.entries, r.endedEntry(r.tasks[i], notice{end: end, at: r.now}))
		r.tasks = slices.Delete(r.tasks, i, i+1)
	}
}

func (s *shared) endedEntry(t task, n notice) *entry {
	t.call.Outcome, t.call.Output = n.end.Outcome, capture.LateOutput(capture.Detached(t.call.RawCall), strings.Clone(n.end.Output()))
	return new(s.entryOf(t.call, n.at))
}

// enqueue notes the ends in a message that the host queued. Some versions keep no other record of it.
func (r *reader) enqueue(message string) {
	for _, end := range claude.Notified(strings.Clone(message)) {
		r.enqueued[end.Task] = notice{end: end, at: r.now}
	}
}

// remainingTasks returns the calls whose end the agent was not shown: those
// that ended all the same, and those that may still be running.
func (s *shared) remainingTasks() (ended, running []*entry) {
	for _, t := range s.tasks {
		if n, ok := s.enqueued[t.id]; ok {
			ended = append(ended, s.endedEntry(t, n))
			continue
		}
		t.call.Output = capture.Detached(t.call.RawCall).Out
		e := s.entryOf(t.call, t.call.Time)
		e.unanswered = true
		running = append(running, &e)
	}
	return ended, running
}
