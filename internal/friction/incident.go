package friction

import (
	"slices"
	"time"

	"retro/internal/failure"
	"retro/internal/session"
)

// An Incident is one failure and the steps that it took to get past it.
type Incident struct {
	Signature  string       `json:"signature"`
	Former     []string     `json:"former,omitempty"` // see [failure.Cause.Former]
	Kind       failure.Kind `json:"kind"`
	Time       time.Time    `json:"ts"`
	From       int          `json:"from"`
	To         int          `json:"to"`
	Lost       int          `json:"lost"` // calls spent on it that no earlier incident with this signature counts
	Masked     bool         `json:"masked,omitempty"`
	Example    string       `json:"example"`
	Error      string       `json:"error"`
	Detail     string       `json:"detail,omitempty"`
	WorkedNext string       `json:"worked_next,omitempty"`
	Subject    string       `json:"subject,omitempty"`
	Words      []string     `json:"words,omitempty"`
}

// Signatures returns the incident's signature, and then its former ones.
func (in *Incident) Signatures() []string { return append([]string{in.Signature}, in.Former...) }

// HasAny reports whether the incident has, or had, one of the signatures.
func (in *Incident) HasAny(signatures []string) bool {
	return slices.ContainsFunc(signatures, func(s string) bool { return s == in.Signature || slices.Contains(in.Former, s) })
}

func incidents(steps []step, fixes map[int]recovery) (found []Incident) {
	counted := map[string]int{} // by signature and agent, the index up to which calls are counted
	for i := range steps {
		fix, failed := fixes[i]
		if !failed {
			continue
		}
		s := &steps[i]
		incident := Incident{
			Signature: s.cause.Signature, Former: s.cause.Former, Kind: s.cause.Kind, Time: s.Time, From: s.N, To: steps[max(i, fix.end)].N,
			Masked: s.cause.Hidden, Example: s.Describe(200), Error: s.errorText(), Detail: session.Brief(s.cause.Detail, 100),
		}
		incident.Subject, incident.Words = s.cause.Subject, s.cause.Command.Words
		// That a second try at an edit worked is no use as advice.
		if fix.remedy >= 0 && !steps[fix.remedy].ChangedFile() {
			if next := steps[fix.remedy].Describe(200); next != incident.Example {
				incident.WorkedNext = next
			}
		}
		key, end := s.cause.Signature+"\n"+s.actor(), max(i+1, fix.end)
		for j := max(i, counted[key]); j < end; j++ {
			if isLost(s, &steps[j]) {
				incident.Lost++
			}
		}
		counted[key] = max(counted[key], end)
		found = append(found, incident)
	}
	return found
}

// isLost reports whether a call between a failure and its recovery was spent
// on it. Edits that went through are progress, whatever came before.
func isLost(failed, between *step) bool {
	return isEffort(failed, between) && !between.ChangedFile()
}
