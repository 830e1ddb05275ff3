package digest

import (
	"retro/internal/ask"
	"retro/internal/friction"
	"retro/internal/waste"
)

// Findings are what comes back in a project's sessions. Each list is worst first.
type Findings struct {
	Recurring []friction.Recurring `json:"recurring"`
	Asks      []ask.Ask            `json:"asks"`
	Waste     []waste.Waste        `json:"waste"`
}

// A Ranking gathers the digests of one project. The zero value is empty.
type Ranking struct {
	failures friction.Ranking
	asks     ask.Ranking
	waste    waste.Ranking
}

// Add takes one session.
func (r *Ranking) Add(d *Digest) {
	r.failures.Add(d.ID, d.Incidents)
	r.asks.Add(d.ID, d.Said)
	r.waste.Add(d.ID, d.Losses)
}

// Findings ranks what has been added.
func (r *Ranking) Findings() Findings {
	return Findings{Recurring: r.failures.Recurring(), Asks: r.asks.Asks(), Waste: r.waste.Waste()}
}

// Rank returns the findings of one project's digests.
func Rank(digests []Digest) Findings {
	var ranking Ranking
	for i := range digests {
		ranking.Add(&digests[i])
	}
	return ranking.Findings()
}

// Fixable returns the failures that are not noise.
func (f Findings) Fixable() []friction.Recurring {
	for i := range f.Recurring {
		if f.Recurring[i].Noise {
			return f.Recurring[:i]
		}
	}
	return f.Recurring
}

// Count is how many findings there are, without the noise.
func (f Findings) Count() int { return len(f.Fixable()) + len(f.Asks) + len(f.Waste) }

// A Lead is the finding to deal with first. At most one field is set.
type Lead struct {
	Failure *friction.Recurring
	Ask     *ask.Ask
	Waste   *waste.Waste
}

// Lead chooses among the worst of each list by the steps that each takes. A
// failure's steps are lost for certain, while a fix of the others saves only a
// part of theirs, so those count for a third.
func (f Findings) Lead() Lead {
	const share = 3
	var lead Lead
	most := 0
	if len(f.Asks) > 0 {
		lead, most = Lead{Ask: &f.Asks[0]}, f.Asks[0].Count
	}
	if len(f.Waste) > 0 && f.Waste[0].Count >= most {
		lead, most = Lead{Waste: &f.Waste[0]}, f.Waste[0].Count
	}
	fixable := f.Fixable()
	for i := range fixable {
		switch r := &fixable[i]; {
		case r.Source != nil && r.Source.Mended:
		case r.Source != nil || r.StepsLost*share >= most: // a known line is the cheapest fix there is
			return Lead{Failure: r}
		default:
			return lead
		}
	}
	return lead
}
