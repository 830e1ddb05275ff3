package report

import (
	"fmt"
	"math"
	"slices"
)

const (
	// A week is thin if it has under a tenth of the calls of a typical week, within these bounds.
	alwaysThin, neverThin = 100, 500
	// recentWeeks is how many full weeks, at most, are compared with those before.
	recentWeeks = 4
)

// markThin marks the weeks with too few calls for a rate that means much.
func markThin(weeks []week) {
	var calls []int
	for _, w := range weeks {
		if w.Calls >= alwaysThin {
			calls = append(calls, w.Calls)
		}
	}
	enough := alwaysThin
	if len(calls) > 0 {
		slices.Sort(calls)
		enough = min(max(calls[len(calls)/2]/10, alwaysThin), neverThin)
	}
	for i := range weeks {
		weeks[i].Thin = weeks[i].Calls < enough
	}
}

// scale gives the bars their sizes. Thin weeks get one only if there are no others.
func scale(weeks []week) {
	allThin := !slices.ContainsFunc(weeks, func(w week) bool { return !w.Thin })
	highest := 1.0
	for i := range weeks {
		w := &weeks[i]
		w.Drawn = w.Calls > 0 && (allThin || !w.Thin)
		if w.Drawn {
			highest = max(highest, w.Rate())
		}
	}
	for i := range weeks {
		if weeks[i].Drawn {
			weeks[i].Size = 100 * weeks[i].Rate() / highest
		}
	}
}

// A direction answers whether it is getting better.
type direction struct{ Answer, Reason string }

// directionOf compares the latest full weeks with all the full ones before them.
func directionOf(weeks []week) direction {
	full := slices.DeleteFunc(slices.Clone(weeks), func(w week) bool { return w.Thin })
	if len(full) < 2 {
		return direction{"Too early to tell.", fmt.Sprintf("There are not yet two weeks with enough calls to compare: at least %d each.", alwaysThin)}
	}
	split := len(full) - min(len(full)/2, recentWeeks)
	before, recent := sum(full[:split]), sum(full[split:])
	reason := func(moved string) string {
		return fmt.Sprintf("Failures per 100 calls %s from %.1f to %.1f (%s).", moved, before.Rate(), recent.Rate(), periods(full, split))
	}
	switch {
	case !differ(before, recent):
		return direction{"No clear change.", reason("went")}
	case recent.Rate() < before.Rate():
		return direction{"Yes.", reason("fell")}
	}
	return direction{"No.", reason("rose")}
}

// differ reports whether two rates are a tenth apart, and by two standard errors.
func differ(a, b week) bool {
	share := sum([]week{a, b}).Rate() / 100
	standardError := 100 * math.Sqrt(share*(1-share)*(1/float64(a.Calls)+1/float64(b.Calls)))
	return math.Abs(a.Rate()-b.Rate()) > max(2*standardError, a.Rate()/10)
}

func sum(weeks []week) (total week) {
	for _, w := range weeks {
		total.add(w.counts)
		total.Repeats += w.Repeats
	}
	return total
}

// periods names the weeks from split on, and those that they are compared with.
func periods(weeks []week, split int) string {
	recent, before := "the week of ", "the week"
	if n := len(weeks) - split; n > 1 {
		recent = "the " + count(n, "week") + " from "
	}
	if split > 1 {
		before = "the " + count(split, "week")
	}
	return recent + weeks[split].Start.Format("2 Jan") + ", against " + before + " before"
}
