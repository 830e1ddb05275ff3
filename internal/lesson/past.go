package lesson

import (
	"slices"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
)

// A lesson's file lists its evidence, so only so much is added to it unasked.
const maxSessions, maxPerSession = 200, 10

// Past is what this machine knows of a project's sessions.
type Past struct {
	Digests []history.Digest // oldest first
	Starts  []time.Time      // of the sessions that made a call, and so could have shown a problem

	bySignature map[string][]int // indexes of digests
}

// NewPast indexes a project's digests.
func NewPast(digests []history.Digest) *Past {
	p := &Past{Digests: digests}
	for i := range digests {
		if digests[i].Calls > 0 {
			p.Starts = append(p.Starts, digests[i].Began)
		}
	}
	return p
}

// showing returns the indexes of the sessions that show any of the signatures, in order.
func (p *Past) showing(signatures ...string) (sessions []int) {
	if p.bySignature == nil {
		p.bySignature = map[string][]int{}
		for i := range p.Digests {
			for _, in := range p.Digests[i].Incidents {
				for _, signature := range in.Signatures() {
					p.bySignature[signature] = append(p.bySignature[signature], i)
				}
			}
		}
	}
	for _, signature := range signatures {
		sessions = append(sessions, p.bySignature[signature]...)
	}
	slices.Sort(sessions)
	return slices.Compact(sessions)
}

// withFormer returns a signature, and those that its failures had in earlier releases.
func (p *Past) withFormer(signature string) []string {
	all := []string{signature}
	for _, i := range p.showing(signature) {
		for _, in := range p.Digests[i].Incidents {
			if in.Signature == signature {
				all = append(all, in.Former...)
			}
		}
	}
	return all
}

// Shows reports whether any session failed with the signature.
func (p *Past) Shows(signature string) bool { return len(p.showing(signature)) > 0 }

// Moment returns an event at the present, which every step so far precedes.
func (p *Past) Moment(now time.Time) Event {
	e := Event{At: now.UTC().Truncate(time.Second)}
	for i := range p.Digests {
		if d := &p.Digests[i]; !d.Ended.Before(e.At) {
			if e.Upto == nil {
				e.Upto = map[string]int{}
			}
			e.Upto[string(d.ID)] = d.LastWork
		}
	}
	return e
}

// sightings returns the latest failures that have one of the lesson's signatures.
func (p *Past) sightings(l *Lesson) (found []Sighting) {
	sessions := p.showing(l.Signatures...)
	for _, i := range sessions[max(len(sessions)-maxSessions, 0):] {
		d, before := &p.Digests[i], len(found)
		for _, in := range d.Incidents {
			if in.HasAny(l.Signatures) && len(found)-before < maxPerSession {
				found = append(found, Sighting{friction.Evidence{Session: string(d.ID), Steps: [2]int{in.From, in.To}}, in.Time})
			}
		}
	}
	return found
}
