package stress

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

const crowdSessions, agentsEach = 16, 4

func TestACrowdOnOneStoreLosesTearsAndDoublesNothing(t *testing.T) {
	w := newWorld(t)
	history := w.writePast(size(10, 100), 10)
	sessions, callsEach := numbered("live-", crowdSessions), size(9, 313)

	var agents, others sync.WaitGroup
	finished := make(chan struct{})
	// repeat does something until the agents have finished, and at least once.
	repeat := func(do func()) {
		others.Go(func() {
			for do(); !t.Failed(); do() {
				select {
				case <-finished:
					return
				default:
				}
			}
		})
	}
	// Each round has a new server, so that its start meets the crowd too.
	for _, id := range numbered("retro-", 2) {
		repeat(func() {
			s := w.serve(id)
			defer s.stop()
			for range 3 {
				if ids := sorted(s.waiting()); len(slices.Compact(slices.Clone(ids))) < len(ids) {
					t.Errorf("a session is listed twice: %q", ids)
				}
				s.retro()
			}
		})
	}
	repeat(func() { w.run("import") })
	began := time.Now()
	for _, id := range sessions {
		for agent := range agentsEach {
			agents.Go(func() { w.work(id, agent, callsEach) })
		}
	}
	agents.Wait()
	close(finished)
	others.Wait()

	s := w.serve("last")
	waiting, stretches := s.waiting(), 0
	for _, id := range sessions {
		var want []string
		for agent := range agentsEach {
			want = append(want, numbered(fmt.Sprint("call-", agent, "-"), callsEach)...)
		}
		ids, torn := w.logged(id)
		simtest.Equal(t, sorted(ids), sorted(want))
		simtest.Equal(t, torn, 0)
		stretches += w.checkStretches(id, slices.Contains(waiting, id))
	}
	w.wantImported(history)
	s.retro()
	simtest.Equal(t, s.waiting(), nil)
	s.stop()

	// A hook that gives up on a lock leaves its work to the next, as was checked above.
	gaveUp := w.gaveUp()
	t.Logf("%d calls in %v; %d worthy stretches; %d hooks gave up on a lock",
		crowdSessions*agentsEach*callsEach, time.Since(began).Round(time.Second), stretches, gaveUp)
}

// work plays one agent of a session. Agent 0 is the main one, which commits
// and stops at every third call. The others write lines of many lengths.
func (w *world) work(sessionID string, agent, calls int) {
	for n, id := range numbered(fmt.Sprint("call-", agent, "-"), calls) {
		switch {
		case agent > 0:
			input := sim.Input{Command: "echo '" + strings.Repeat("x ", n*397%1500) + "'"}
			w.send(callEvents(sessionID, fmt.Sprint("agent-", agent), id, "Bash", input, strings.Repeat("é ", n*211%900))[:2]...)
		case n%3 == 2 || n == calls-1:
			w.send(append(commit(sessionID, id), event(claude.Stop, sessionID))...)
		default:
			w.send(edit(sessionID, id)...)
		}
	}
}

// checkStretches checks that a retro lies between any two worthy lines of a
// session, and that no commit was passed over. It returns how many lines there are.
func (w *world) checkStretches(id string, waits bool) int {
	worthy, _, err := w.Store().Worthy().EntriesOf(store.ID(id), 0)
	simtest.Must(w.t, err)
	processed, _, err := w.Store().Processed().EntriesOf(store.ID(id), 0)
	simtest.Must(w.t, err)
	for i := 1; i < len(worthy); i++ {
		from, to := worthy[i-1].Upto, worthy[i].Upto
		if !slices.ContainsFunc(processed, func(e store.Entry) bool { return from <= e.Upto && e.Upto < to }) {
			w.t.Errorf("%s is worthy at steps %d and %d, with no retro between", id, from, to)
		}
	}
	covered := 0
	for _, e := range processed {
		if e.Upto <= covered {
			w.t.Errorf("%s is processed up to step %d, and then up to %d", id, covered, e.Upto)
		}
		covered = e.Upto
	}
	if !waits && slices.ContainsFunc(simtest.Steps(w.t, w.Host, id)[covered:], func(s session.Step) bool { return s.Committed }) {
		w.t.Errorf("%s committed after step %d, but does not wait", id, covered)
	}
	return len(worthy)
}
