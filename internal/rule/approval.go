package rule

import "time"

// An Approval is a yes, on this machine, to a lesson's exact words. The lesson's
// file cannot hold it, because a file can come from anyone.
type Approval struct {
	Rule  Rule   `json:"rule"`
	Since Moment `json:"since"`
	// Passed is a wording that the person left off, and is not asked about again.
	Passed Rule `json:"passed,omitzero"`
	// Target is the fingerprint of the file to fix, as it was on acceptance.
	Target string `json:"target,omitempty"`
	Retros int    `json:"retros,omitempty"` // that have ended since, up to two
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
