package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

// BenchmarkMarkDone compares the end of a retro in a store of 5,000 sessions with one of 50.
// The retro covers either 50 of them, the rest having had theirs, or all.
func BenchmarkMarkDone(b *testing.B) {
	many, few := crowded(b, 5000), crowded(b, 50)
	for _, covered := range []int{50, 5000} {
		b.Run(fmt.Sprint("covering-", covered), func(b *testing.B) {
			compare(b, "×at-50", markDone(b, many, covered), markDone(b, few, 50))
		})
	}
}

// markDone returns a run that lets the last so many sessions wait, takes a snapshot, and times mark_retro_done.
func markDone(b *testing.B, h *sim.Host, covered int) run {
	b.Helper()
	st := h.Store()
	logs, _ := filepath.Glob(filepath.Join(st.Dir(), "events-*"))
	for _, log := range logs {
		simtest.Must(b, os.Chtimes(log, h.Now, h.Now)) // when its steps say that it was written
	}
	worthy, err := st.Worthy().Entries()
	simtest.Must(b, err)
	var reviewed []store.Entry
	for _, e := range worthy[:len(worthy)-covered] {
		reviewed = append(reviewed, store.Entry{Time: e.Time, ID: e.ID, Project: e.Project, Upto: e.Upto})
	}
	c := connect(b, h, binary(b, "retro/cmd/retro-mcp"))
	b.Cleanup(c.close)
	return func() time.Duration {
		simtest.Write(b, filepath.Join(st.Dir(), "retro-processed.jsonl"), "")
		simtest.Must(b, st.Processed().Append(reviewed...))
		c.ask("tools/call", `{"name":"get_batch_snapshot","arguments":{"session_id":"retro"}}`, `"summarised"`)
		began := time.Now()
		c.ask("tools/call", `{"name":"mark_retro_done","arguments":{"session_id":"retro"}}`, `"remaining":0`)
		return time.Since(began)
	}
}
