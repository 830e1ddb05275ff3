package lesson

import (
	"slices"
	"time"

	"retro/internal/digest"
	"retro/internal/friction"
	"retro/internal/rule"
)

// A lesson lists its evidence, so only so much is added to it unasked.
const maxSessions, maxPerSession = 200, 10

// Sessions is what this machine knows of a project's sessions.
type Sessions struct {
	Digests []digest.Digest // oldest first
	Starts  []time.Time     // of the sessions that made a call, and so could have shown a problem

	// These are worked out when first needed.
	bySignature map[string][]int // indexes of digests
	findings    *digest.Findings
}

// NewSessions indexes a project's digests.
func NewSessions(digests []digest.Digest) *Sessions {
	s := &Sessions{Digests: digests}
	for i := range digests {
		if digests[i].Calls > 0 {
			s.Starts = append(s.Starts, digests[i].Began)
		}
	}
	return s
}

// Findings ranks what comes back in the sessions.
func (s *Sessions) Findings() digest.Findings {
	if s.findings == nil {
		found := digest.Rank(s.Digests)
		s.findings = &found
	}
	return *s.findings
}

// showing returns the indexes of the sessions that show any of the signatures, in order.
func (s *Sessions) showing(signatures ...string) (sessions []int) {
	if s.bySignature == nil {
		s.bySignature = map[string][]int{}
		for i := range s.Digests {
			for _, in := range s.Digests[i].Incidents {
				for _, signature := range in.Signatures() {
					s.bySignature[signature] = append(s.bySignature[signature], i)
				}
			}
		}
	}
	for _, signature := range signatures {
		sessions = append(sessions, s.bySignature[signature]...)
	}
	slices.Sort(sessions)
	return slices.Compact(sessions)
}

// withFormer returns a signature, and those that its failures had in earlier releases.
func (s *Sessions) withFormer(signature string) []string {
	all := []string{signature}
	for _, i := range s.showing(signature) {
		for _, in := range s.Digests[i].Incidents {
			if in.Signature == signature {
				all = append(all, in.Former...)
			}
		}
	}
	return all
}

// Shows reports whether any session failed with the signature.
func (s *Sessions) Shows(signature string) bool { return len(s.showing(signature)) > 0 }

// ErrorOf returns the words of the first failure with the signature, or "".
func (s *Sessions) ErrorOf(signature string) string {
	for _, i := range s.showing(signature) {
		for _, in := range s.Digests[i].Incidents {
			if in.HasAny([]string{signature}) {
				return in.Error
			}
		}
	}
	return ""
}

// Moment returns the present, which every step so far precedes.
func (s *Sessions) Moment(now time.Time) rule.Moment {
	e := rule.Moment{At: now.UTC().Truncate(time.Second)}
	for i := range s.Digests {
		if d := &s.Digests[i]; !d.Ended.Before(e.At) {
			if e.Upto == nil {
				e.Upto = map[string]int{}
			}
			e.Upto[d.ID] = d.LastWork
		}
	}
	return e
}

// sightings returns the latest failures that have one of the lesson's signatures.
func (s *Sessions) sightings(l *Lesson) (found []Sighting) {
	sessions := s.showing(l.Signatures...)
	for _, i := range sessions[max(len(sessions)-maxSessions, 0):] {
		d, before := &s.Digests[i], len(found)
		for _, in := range d.Incidents {
			if in.HasAny(l.Signatures) && len(found)-before < maxPerSession {
				found = append(found, Sighting{friction.Evidence{Session: d.ID, Steps: [2]int{in.From, in.To}}, in.Time})
			}
		}
	}
	return found
}
