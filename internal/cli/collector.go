package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// The heap may grow to heapBudget between collections, but always by at least leastGrowth percent.
const heapBudget, leastGrowth = 45 << 20, 10

var pacing sync.Once

// paceCollector lets a small heap grow by most percent between collections, and
// a large one by less. Reading makes much garbage, which would otherwise double or treble
// the memory for a long session. A fixed limit would stall the program once it needed more.
func paceCollector(most int) { pacing.Do(func() { pace(most) }) }

// pace sets the growth, and has itself called again after the next collection.
func pace(most int) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(int64(sample[0].Value.Uint64()), 1<<20)
	debug.SetGCPercent(min(max(int(100*(heapBudget-live)/live), leastGrowth), most))
	runtime.AddCleanup(new(*byte), pace, most)
}
