package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// memoryBudget is what the runtime keeps to, while that leaves room for garbage beside what is in use.
const memoryBudget = 68 << 20

var pacing sync.Once

// paceCollector lets the heap grow by so many percent between collections, within the budget.
// Reading makes much garbage, which would otherwise double or treble the memory for a long session.
func paceCollector(percent int) {
	pacing.Do(func() {
		debug.SetGCPercent(percent)
		setLimit(struct{}{})
	})
}

// setLimit has itself called again after each collection. A fixed limit would stall the program once it needed more.
func setLimit(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(memoryBudget, 2*live))
	runtime.AddCleanup(new(*byte), setLimit, struct{}{})
}
