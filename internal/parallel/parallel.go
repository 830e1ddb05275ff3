// Package parallel spreads work on many sessions over the cores.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// maxAhead is small because each result may hold a session in memory.
const maxAhead = 4

// Map yields the result of work for each input, in order, and works a few inputs ahead.
// inputs is read on another goroutine. When the loop ends, that and all work have ended too.
func Map[Input, Result any](inputs iter.Seq[Input], work func(Input) Result) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		queue, stop := make(chan chan Result, maxAhead), make(chan struct{})
		var running sync.WaitGroup
		defer running.Wait()
		defer close(stop)
		running.Go(func() {
			defer close(queue)
			for input := range inputs {
				result := make(chan Result, 1)
				select {
				case <-stop:
					return
				case queue <- result:
					running.Go(func() { result <- work(input) })
				}
			}
		})
		for result := range queue {
			if !yield(<-result) {
				return
			}
		}
	}
}

// Each calls job with each number below n, in no order, and waits for them all.
func Each(n int, job func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.Wait()
}
