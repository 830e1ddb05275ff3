package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

// crowded returns a host whose project has n sessions that wait for a retro,
// each with a failure and its recovery.
func crowded(b *testing.B, n int) *sim.Host {
	b.Helper()
	h := simtest.Host(b)
	h.Now = time.Now().Add(-time.Hour)
	simtest.Stumble(h, "model")
	simtest.Work(h.Start("model"))
	st, steps := h.Store(), simtest.Steps(b, h, "model")
	model := simtest.Info(b, h, "model")
	var worthy []store.Entry
	for i := range n - 1 {
		id := store.ID(fmt.Sprintf("%08d-0000-4000-8000-000000000000", i))
		_, err := st.Session(id).Update(time.Second, func(info *store.Info) error {
			*info = model
			return nil
		})
		simtest.Must(b, err)
		simtest.Must(b, st.Session(id).MarkStarted(h.Now))
		simtest.Must(b, st.Session(id).Append(steps...))
		worthy = append(worthy, store.Entry{Time: h.Now, ID: id, Project: h.Project, Upto: len(steps), Reasons: "3 edits across 2 files"})
	}
	simtest.Must(b, st.Worthy().Append(worthy...))
	return h
}

// BenchmarkManySessions compares each event in a store of 10,000 sessions with one of 10.
func BenchmarkManySessions(b *testing.B) {
	many, few := crowded(b, 10_000), crowded(b, 10)
	for i, event := range events(0) {
		b.Run(event.Event, func(b *testing.B) {
			compare(b, "×at-10", eventInTurn(b, many, i), eventInTurn(b, few, i))
		})
	}
}

// BenchmarkLongSession compares a session of 10,000 steps with one of 100. Both
// only read, so that neither turns worthy and every Stop must judge it.
func BenchmarkLongSession(b *testing.B) {
	h := simtest.Host(b)
	hook := binary(b, "retro/cmd/retro-hook")
	read := sim.Payload{Tool: "Read", Input: sim.Input{FilePath: "a.go"}, Response: filler(1700)}
	turn := func(steps int, timed ...string) run {
		id, calls := fmt.Sprint(timed[0], steps), 0
		s := h.Start(id)
		for range steps {
			s.Read("a.go", filler(1700))
		}
		s.Stop("Read them.")
		return func() (took time.Duration) {
			calls++
			for _, name := range []string{claude.PreToolUse, claude.PostToolUse, claude.PostToolBatch, claude.Stop} {
				event := read
				event.Event, event.ToolID = name, fmt.Sprint("call", calls)
				if name == claude.PostToolBatch {
					event = sim.Payload{Event: name, Calls: []sim.Payload{event}}
				}
				if text := payload(b, h, id, event); slices.Contains(timed, name) {
					took += process(b, h, text, hook)()
				} else {
					h.Pipe(text)
				}
			}
			return took
		}
	}
	for _, timed := range [][]string{{claude.Stop}, {claude.PreToolUse, claude.PostToolUse, claude.PostToolBatch}} {
		b.Run(strings.Join(timed, "+"), func(b *testing.B) {
			compare(b, "×at-100", turn(10_000, timed...), turn(100, timed...))
		})
	}
}
