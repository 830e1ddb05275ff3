package parallel_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"retro/internal/parallel"
)

func TestMapKeepsTheOrderOfItsInputs(t *testing.T) {
	secondIsDone := make(chan struct{})
	got := slices.Collect(parallel.Map(slices.Values([]int{1, 2, 3}), func(n int) int {
		switch n {
		case 1:
			<-secondIsDone
		case 2:
			close(secondIsDone)
		}
		return 10 * n
	}))
	if !slices.Equal(got, []int{10, 20, 30}) {
		t.Errorf("got %v", got)
	}
}

func TestLeavingMapEndsItsWork(t *testing.T) {
	var begun, ended atomic.Int64
	inputsEnded := false
	endless := func(yield func(int) bool) {
		for yield(0) {
			begun.Add(1)
		}
		inputsEnded = true
	}
	for range parallel.Map(endless, func(int) int64 { return ended.Add(1) }) {
		break
	}
	if !inputsEnded || begun.Load() != ended.Load() {
		t.Errorf("the inputs have ended: %v; %d of %d jobs have", inputsEnded, ended.Load(), begun.Load())
	}
}

func TestEachDoesEveryJobOnce(t *testing.T) {
	times := make([]int, 100)
	parallel.Each(len(times), func(i int) { times[i]++ })
	if slices.Min(times) != 1 || slices.Max(times) != 1 {
		t.Errorf("got %v", times)
	}
}
