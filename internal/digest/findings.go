package digest

import (
	"slices"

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
	r.failures.Add(friction.Session{ID: d.ID, Ended: d.Ended, Counts: d.Counts, Incidents: d.Incidents, Passed: d.Passed})
	r.asks.Add(d.ID, d.Said)
	r.waste.Add(d.ID, d.Losses)
}

// Findings ranks what has been added.
func (r *Ranking) Findings() Findings {
	return Findings{Recurring: r.failures.Recurring(), Asks: r.asks.Asks(), Waste: r.waste.Waste()}
}

// Once is [friction.Ranking.Once].
func (r *Ranking) Once() []friction.Recurring { return r.failures.Once() }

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

// Lead chooses between the worst failure that is not handled and the worst waste.
// A failure's steps are lost for certain, while a fix saves only a part of
// waste's, so those count for a third. An ask may be the person's own way of
// working, and leads only if there is nothing else.
func (f Findings) Lead() Lead {
	const share = 3
	fixable := f.Fixable()
	if i := slices.IndexFunc(fixable, func(r friction.Recurring) bool { return !r.IsHandled() }); i >= 0 {
		// A known line is the cheapest fix there is.
		if r := &fixable[i]; len(f.Waste) == 0 || r.Source != nil || r.StepsLost*share >= f.Waste[0].Count {
			return Lead{Failure: r}
		}
	}
	switch {
	case len(f.Waste) > 0:
		return Lead{Waste: &f.Waste[0]}
	case len(f.Asks) > 0:
		return Lead{Ask: &f.Asks[0]}
	}
	return Lead{}
}

// Leads puts findings of all kinds into one order: the Lead, then the Lead of the rest, and so on.
func (f Findings) Leads() (leads []Lead) {
	f.Recurring = slices.DeleteFunc(slices.Clone(f.Fixable()), friction.Recurring.IsHandled)
	for {
		lead := f.Lead()
		switch {
		case lead.Failure != nil:
			f.Recurring = f.Recurring[1:]
		case lead.Waste != nil:
			f.Waste = f.Waste[1:]
		case lead.Ask != nil:
			f.Asks = f.Asks[1:]
		default:
			return leads
		}
		leads = append(leads, lead)
	}
}
