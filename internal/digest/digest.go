// Package digest sums a session up, in a form that can outlive its log. It does no I/O.
package digest

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/ask"
	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/suggest"
	"retro/internal/waste"
)

// RulesVersion changes with any rule that goes into a Digest, so that caches
// made by the old rules are dropped even between builds of one version.
const RulesVersion = "10"

// A Digest is the little that statistics need of a session's work.
type Digest struct {
	ID        string    `json:"sid"`
	Project   string    `json:"project"`
	Began     time.Time `json:"began"`
	Ended     time.Time `json:"ended"`
	Steps     int       `json:"steps"` // in the log, work or not
	FirstWork int       `json:"first_work"`
	LastWork  int       `json:"last_work"` // the first and last steps that are work
	Imported  int       `json:"imported,omitempty"`
	session.Counts
	Signals   int                 `json:"signals"`
	Incidents []friction.Incident `json:"incidents,omitempty"`
	Passed    []string            `json:"passed,omitempty"` // see [suggest.Outlines]
	Losses    []waste.Loss        `json:"losses,omitempty"`
	Said      []ask.Said          `json:"-"` // the person's words do not outlive their log
	Skills    []string            `json:"skills,omitempty"`
	Advised   []Advised           `json:"advised,omitempty"`
	Swept     bool                `json:"-"` // its log is gone
}

// Of digests a session's work, or a part of it. Steps is left for the caller to set.
func Of(id string, work []session.Step) Digest { return With(id, work, friction.Find(work, nil)) }

// With is Of for work whose friction has been found already.
func With(id string, work []session.Step, report friction.Report) Digest {
	d := Digest{
		ID: id, Counts: session.Count(work).Counts, Signals: len(report.Signals), Incidents: report.Incidents,
		Losses: waste.Of(work), Said: ask.Of(work), Skills: friction.Skills(work), Advised: advised(work),
	}
	d.Passed = suggest.Outlines(work, d.FailedSteps())
	if len(work) > 0 {
		byTime := func(a, b session.Step) int { return a.Time.Compare(b.Time) }
		d.Began, d.Ended = slices.MinFunc(work, byTime).Time, slices.MaxFunc(work, byTime).Time
		d.FirstWork, d.LastWork = work[0].N, work[len(work)-1].N
	}
	return d
}

// FailedSteps has the numbers of the steps that failed, whatever they reported.
func (d *Digest) FailedSteps() map[int]bool {
	failed := map[int]bool{}
	for i := range d.Incidents {
		failed[d.Incidents[i].From] = true
	}
	return failed
}

// Friction orders sessions by how much went wrong in them. A signal counts
// double, since a failure alone may be no more than a red test.
func (d *Digest) Friction() int { return d.Failures + d.Refusals + 2*d.Signals }

// MostFriction orders sessions by their friction, and the newer first on a tie.
func MostFriction(a, b *Digest) int {
	if order := cmp.Or(b.Friction()-a.Friction(), b.Ended.Compare(a.Ended)); order != 0 {
		return order
	}
	return cmp.Compare(a.ID, b.ID)
}
