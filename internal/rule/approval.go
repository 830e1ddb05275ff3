package rule

import "time"

// An Approval is a yes, on this machine, to a lesson's exact words. The lesson's
// file cannot hold it, because a file can come from anyone.
type Approval struct {
	Rule  Rule   `json:"rule"`
	Since Moment `json:"since"`
	// Elsewhere has earlier wordings that another worktree still held when Rule was approved.
	Elsewhere []Rule `json:"elsewhere,omitempty"`
	// Off is when the rule did not act in full, since it was approved.
	Off []Period `json:"off,omitempty"`
	// Passed is a wording that the person left off, and is not asked about again.
	Passed Rule `json:"passed,omitzero"`
	// Target is the fingerprint of the file to fix, as it was on acceptance.
	Target string `json:"target,omitempty"`
	Retros int    `json:"retros,omitempty"` // that have ended since, up to two
}

// Covered returns as much of a lesson's rule as the approval covers.
func (a Approval) Covered(whole Rule) Rule {
	covered := whole.Within(a.Rule)
	for _, earlier := range a.Elsewhere {
		if part := whole.Within(earlier); part.Equal(whole) || !covered.Acts() && part.Acts() {
			covered = part
		}
	}
	return covered
}

// Switch notes that the rule is on or off from a moment, and reports whether that is news.
func (a *Approval) Switch(on bool, at Moment) bool {
	last := len(a.Off) - 1
	wasOn := last < 0 || !a.Off[last].To.At.IsZero()
	switch {
	case on == wasOn:
		return false
	case on:
		a.Off[last].To = at
	default:
		a.Off = append(a.Off, Period{From: at})
	}
	return true
}

// A Period is the time between two moments. To is zero while it lasts.
type Period struct {
	From Moment `json:"from"`
	To   Moment `json:"to,omitzero"`
}

// A Moment is a time that can be ordered among the steps of sessions.
type Moment struct {
	At time.Time `json:"at"`
	// Upto has the last step of each session that was at work in that very
	// second, since steps have no finer time.
	Upto map[string]int `json:"upto,omitempty"`
}

// Precedes reports whether the moment came before step n of a session, taken at t.
func (m Moment) Precedes(session string, n int, t time.Time) bool {
	return !t.Before(m.At.Truncate(time.Second)) && n > m.Upto[session]
}
