package friction

import (
	"cmp"
	"math"
	"time"

	"retro/internal/failure"
)

const (
	// A lost step takes about so long and so many tokens, which lets the three costs be compared.
	minutesPerStep = 0.5
	tokensPerStep  = 2000
	// A failure counts half once it has stayed away this long, and from so many
	// sessions that it would have come back this often.
	halfAfter   = 30 * 24 * time.Hour
	halfMissing = 2
	// leastWeight is the part of its weight that a failure keeps however old it is.
	leastWeight = 0.2
)

// Worse orders failures, of one project or several, by what to fix first. Noise
// comes last however often it occurs.
func Worse(a, b Recurring) int {
	if a.Noise != b.Noise {
		if a.Noise {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(b.LastSeen, a.LastSeen), cmp.Compare(a.Signature, b.Signature),
		cmp.Compare(a.Title, b.Title))
}

// weigh goes by sessions, by what each of them lost, by how surely one change
// would end the failure, and by whether it seems to have ended already.
func (r *Ranking) weigh(g *group, entry Recurring) float64 {
	sessions := float64(entry.Sessions)
	steps := max(float64(entry.StepsLost), entry.Minutes/minutesPerStep, float64(entry.Tokens)/tokensPerStep)
	// The logarithm keeps one long struggle from outweighing many sessions.
	weight := fixability(g, entry) * sessions * (1 + math.Log(max(steps/sessions, 1))) * r.freshness(g)
	if !r.isOften(entry.Sessions) {
		return weight / 2 // it may be chance
	}
	return weight
}

func fixability(g *group, entry Recurring) float64 {
	switch {
	case entry.Kind == failure.Habit, entry.Signature == failure.Unformatted:
		return 1
	case entry.Kind == failure.Setup, g.tied, hasSubject(entry.Signature):
		return 0.7
	}
	return 0.4
}

// freshness falls from 1 as both days and sessions pass without the failure.
func (r *Ranking) freshness(g *group) float64 {
	first, last := g.span()
	latest, during, since := last, 0, -1 // the session of the last incident ends after it
	for _, end := range r.ends {
		if end.After(latest) {
			latest = end
		}
		switch {
		case !end.Before(last):
			since++
		case !end.Before(first):
			during++
		}
	}
	rate := min(float64(g.sessions())/float64(during+1), 1)
	quiet := min(float64(latest.Sub(last))/float64(halfAfter), rate*float64(max(since, 0))/halfMissing)
	return max(1/(1+quiet*quiet), leastWeight)
}
