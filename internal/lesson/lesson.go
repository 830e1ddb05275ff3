// Package lesson keeps a project's lessons: open problems in what steers its
// agent, each with evidence and a proposed change.
//
// A lesson is a Markdown file that people edit, commit and merge. Saving one
// rewrites only the keys that changed, and nothing is ever deleted. A [Dir] is
// those files, which only recording and deciding change. A [Set] adds what this
// machine has seen since.
package lesson

import (
	"cmp"
	"math"
	"slices"
	"time"

	"retro/internal/friction"
	"retro/internal/rule"
)

// A Status is where a lesson stands.
type Status string

// The statuses. The first two are open, and the rest archived.
const (
	New      Status = "new"
	Later    Status = "later"
	Accepted Status = "accepted"
	Rejected Status = "rejected"
	Evicted  Status = "evicted"
)

// IsOpen reports whether the lesson awaits a decision.
func (s Status) IsOpen() bool { return s == New || s == Later }

// IsDecided reports whether the person accepted or rejected the lesson. An evicted one is neither open nor decided.
func (s Status) IsDecided() bool { return s == Accepted || s == Rejected }

// A Lesson is the frontmatter of one file.
type Lesson struct {
	ID           string              `yaml:"id"`
	Statement    string              `yaml:"statement"`
	Evidence     []friction.Evidence `yaml:"evidence"`
	Cost         float64             `yaml:"cost"`
	Recurrence   int                 `yaml:"recurrence"`
	Confidence   float64             `yaml:"confidence"`
	LastSeen     int                 `yaml:"lastSeen"` // how many sessions the project had then
	LastSeenAt   time.Time           `yaml:"lastSeenAt,omitempty"`
	RecordedAt   time.Time           `yaml:"recordedAt,omitempty"`
	Proposal     Proposal            `yaml:"proposal"`
	Alternatives []Proposal          `yaml:"alternatives,omitempty"` // what later reports proposed instead
	Reported     string              `yaml:"reported,omitempty"`     // a hash of the statement and proposal as a report gave them
	Ask          string              `yaml:"ask,omitempty"`
	Status       Status              `yaml:"status"`
	Signatures   []string            `yaml:"signatures,omitempty"`
	Advice       string              `yaml:"advice,omitempty"`
	Guard        string              `yaml:"guard,omitempty"`
	When         rule.When           `yaml:"when,omitempty"`
	Rule         rule.Spec           `yaml:"rule,omitempty"`
	Scope        string              `yaml:"scope,omitempty"` // what it asks for; where its file lies says what it has
	History      []Event             `yaml:"history,omitempty"`

	// Fault says why the file's rule is ignored, if it is. The rest of the lesson holds.
	Fault error `yaml:"-"`

	isUsers   bool  // it is of the person's own Set
	file      *file // nil until it is saved
	additions []*addition
	recorded  *Lesson // for a lesson of a Set, what its files say
}

// clone returns a copy that can be changed on its own.
func (l *Lesson) clone() *Lesson {
	c := *l
	c.Evidence, c.Alternatives = slices.Clone(l.Evidence), slices.Clone(l.Alternatives)
	c.Signatures, c.History = slices.Clone(l.Signatures), slices.Clone(l.History)
	return &c
}

// A Proposal is what to change, and where.
type Proposal struct {
	Target string `yaml:"target" json:"target" jsonschema_description:"A file's path from the project's root, such as CLAUDE.md; or memory, global, tool or unplaced"`
	Change string `yaml:"change" json:"change" jsonschema_description:"The fix, worded so that an agent could follow it as it stands"`
}

// An Event is a change of status. At and Upto are those of a [rule.Moment].
type Event struct {
	At     time.Time      `yaml:"at"`
	Status Status         `yaml:"status"`
	Note   string         `yaml:"note,omitempty"`
	Upto   map[string]int `yaml:"upto,omitempty,flow"`
}

// Moment is when the event took place.
func (e Event) Moment() rule.Moment { return rule.Moment{At: e.At, Upto: e.Upto} }

// Set changes the lesson's status, and keeps that in its history.
func (l *Lesson) Set(status Status, now rule.Moment, note string) {
	l.noteEdit()
	l.Status = status
	l.History = append(l.History, Event{At: now.At, Status: status, Note: note, Upto: now.Upto})
}

// noteEdit puts a status that was set by hand, or by opencode-retro, into the
// history, before a change makes it impossible to tell or to date.
func (l *Lesson) noteEdit() {
	if n := len(l.History); !l.Status.IsOpen() && (n == 0 || l.History[n-1].Status != l.Status) {
		l.History = append(l.History, Event{At: l.latest(), Status: l.Status})
	}
}

// latest is just after everything that the file has a time for.
func (l *Lesson) latest() time.Time {
	times := []time.Time{l.LastSeenAt, l.RecordedAt}
	for _, e := range l.History {
		times = append(times, e.At)
	}
	return slices.MaxFunc(times, time.Time.Compare).Add(time.Second).Truncate(time.Second)
}

// Last returns when the lesson last got a status. If its history does not say,
// as after an edit by hand, the latest time that it has stands in.
func (l *Lesson) Last(status Status) Event {
	for _, e := range slices.Backward(l.History) {
		if e.Status == status {
			return e
		}
	}
	return Event{At: l.latest(), Status: status}
}

// InForce reports whether the lesson was accepted and not rejected since. One
// that has reopened still is.
func (l *Lesson) InForce() bool {
	status := l.Status
	for i := len(l.History) - 1; i >= 0 && !status.IsDecided(); i-- {
		status = l.History[i].Status
	}
	return status == Accepted
}

func (l *Lesson) seenAt() time.Time { return cmp.Or(l.LastSeenAt, l.RecordedAt) }

// Score ranks the lesson. starts is when each of the project's sessions on this
// machine began, in order. Freshness goes by how many of them came after the
// last sighting, which holds on any clone; LastSeen counts one machine's. At
// most one a day counts, or a busy team's lessons would fade in a weekend.
func (l *Lesson) Score(starts []time.Time, halfLife int) float64 {
	since := len(starts) - Ordinal(starts, l.seenAt())
	if l.seenAt().IsZero() {
		since = max(len(starts)-l.LastSeen, 0)
	} else if since > 0 {
		days := starts[len(starts)-1].Sub(l.seenAt()).Hours() / 24
		since = min(since, int(math.Ceil(days)))
	}
	freshness := math.Pow(0.5, float64(since)/float64(halfLife))
	return l.Cost * float64(l.Recurrence) * l.Confidence * freshness
}

// Ordinal is how many sessions had begun by t.
func Ordinal(starts []time.Time, t time.Time) int {
	n, _ := slices.BinarySearchFunc(starts, t, func(start, t time.Time) int { return cmp.Or(start.Compare(t), -1) })
	return n
}

// Path is the lesson's file, or "" if it was never saved.
func (l *Lesson) Path() string {
	if l.file == nil {
		return ""
	}
	return l.file.path
}
