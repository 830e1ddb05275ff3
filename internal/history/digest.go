package history

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/store"
)

// A Digest is the little that statistics need of a session's work.
type Digest struct {
	ID         store.ID  `json:"sid"`
	Project    string    `json:"project"`
	Began      time.Time `json:"began"`
	Ended      time.Time `json:"ended"`
	Steps      int       `json:"steps"` // in the log, work or not
	FirstWork  int       `json:"first_work"`
	LastWork   int       `json:"last_work"` // the first and last steps that are work
	Imported   int       `json:"imported,omitempty"`
	Prompts    int       `json:"prompts"`
	Calls      int       `json:"calls"`
	Edits      int       `json:"edits"`
	Writes     int       `json:"writes"`
	ShellCalls int       `json:"shell_calls"`
	Failures   int       `json:"failures"`
	Refusals   int       `json:"refusals"`
	Committed  bool      `json:"committed,omitempty"`
	Signals    int       `json:"signals"`

	Incidents []friction.Incident `json:"incidents,omitempty"`
	Advised   []Advised           `json:"advised,omitempty"`
	Swept     bool                `json:"-"` // its log is gone
}

// Advised is a step at which a lesson spoke.
type Advised struct {
	Lesson  string    `json:"lesson"`
	N       int       `json:"n"`
	Time    time.Time `json:"ts"`
	Guarded bool      `json:"guarded,omitempty"`
}

// Summarise digests the work that follows step after in a session's log.
func Summarise(id store.ID, steps []session.Step, after int) Digest {
	work := session.Work(steps, after)
	t, report := session.Count(work), friction.Find(work, nil)
	d := Digest{
		ID: id, Steps: len(steps), Calls: t.Calls, Edits: t.Edits, Writes: t.Writes, ShellCalls: t.ShellCalls,
		Failures: t.Failures, Refusals: t.Refusals, Committed: t.Committed, Signals: len(report.Signals), Incidents: report.Incidents,
	}
	for _, step := range work {
		if step.Kind == session.Prompt {
			d.Prompts++
		}
		if step.Lesson != "" {
			d.Advised = append(d.Advised, Advised{step.Lesson, step.N, step.Time, step.Outcome == session.Guarded})
		}
	}
	if len(work) > 0 {
		byTime := func(a, b session.Step) int { return a.Time.Compare(b.Time) }
		d.Began, d.Ended = slices.MinFunc(work, byTime).Time, slices.MaxFunc(work, byTime).Time
		d.FirstWork, d.LastWork = work[0].N, work[len(work)-1].N
	}
	return d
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

// Recurring ranks the failures that two or more of the sessions show.
func Recurring(digests []Digest) []friction.Recurring {
	var ranking friction.Ranking
	for i := range digests {
		ranking.Add(string(digests[i].ID), digests[i].Incidents)
	}
	return ranking.Recurring()
}
