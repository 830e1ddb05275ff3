package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
)

const (
	timelineCells = 60
	maxSignals    = 40 // of one session
)

// A row is a session, as the page's script reads it.
type row struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Began   time.Time `json:"began"`
	Task    string    `json:"task"`
	Idle    bool      `json:"idle,omitempty"` // none of its steps is work
	counts
	Friction int               `json:"friction"`        // signals, kept or not
	Kinds    []string          `json:"kinds,omitempty"` // of those signals
	Total    int               `json:"total"`           // steps in the log
	Timeline string            `json:"timeline"`
	Signals  []friction.Signal `json:"signals"`
	Steps    []step            `json:"steps"`
	Partial  bool              `json:"partial,omitempty"` // the page lacks some of a prompt, a command or an error

	place   int // in the list
	offered int // steps, to the budget
	ended   time.Time
	cited   [][2]int
}

// counts are the figures that a scan totals.
type counts struct {
	Calls  int `json:"calls"`
	Failed int `json:"failed"`
	Hidden int `json:"hidden"`
}

// Failures is the calls that failed, openly or not.
func (c counts) Failures() int { return c.Failed + c.Hidden }

func (c *counts) add(more counts) {
	c.Calls, c.Failed, c.Hidden = c.Calls+more.Calls, c.Failed+more.Failed, c.Hidden+more.Hidden
}

func countsOf(c session.Counts, incidents []friction.Incident) counts {
	found := counts{Calls: c.Calls, Failed: c.Failures}
	for i := range incidents {
		if incidents[i].Masked {
			found.Hidden++
		}
	}
	return found
}

// newRow returns nil for a session with no step that can be read.
func newRow(s history.Session, work []session.Step, found friction.Report, zone *time.Location) *row {
	told := work
	if len(work) == 0 {
		told = slices.DeleteFunc(slices.Clone(s.Steps), func(s session.Step) bool { return s.Kind == session.Unreadable })
	}
	if len(told) == 0 {
		return nil
	}
	r := &row{
		ID: string(s.ID), Project: s.Project, Began: told[0].Time.In(zone), ended: told[len(told)-1].Time, Task: session.Task(told),
		Idle: len(work) == 0 && s.Earlier.Calls == 0, counts: countsOf(session.Count(work).Counts, found.Incidents),
		Friction: s.Earlier.Signals + len(found.Signals), Total: len(s.Steps), Timeline: timeline(work, found),
	}
	r.add(countsOf(s.Earlier.Counts, s.Earlier.Incidents))
	r.Signals = friction.Strongest(found.Signals, maxSignals) // which has one of every kind
	for _, signal := range r.Signals {
		if !slices.Contains(r.Kinds, signal.Kind) {
			r.Kinds = append(r.Kinds, signal.Kind)
		}
	}
	return r
}

// timeline has a letter for each step, or run of steps: the gravest of them.
func timeline(work []session.Step, found friction.Report) string {
	const byGravity = ".epsfr" // other, edit, prompt, signal, failure, refusal
	marks := map[int]byte{}
	for _, s := range found.Signals {
		marks[s.From] = 's'
	}
	for _, in := range found.Incidents {
		marks[in.From] = 's' // a call that was blocked is not counted as a failure
		if in.Masked {
			marks[in.From] = 'f'
		}
	}
	cells := []byte(strings.Repeat(".", min(len(work), timelineCells)))
	for i, s := range work {
		mark := marks[s.N]
		switch {
		case s.RefusedByPerson():
			mark = 'r'
		case s.Outcome.IsFailure():
			mark = 'f'
		case s.Kind == session.Prompt:
			mark = cmp.Or(mark, 'p')
		case s.ChangedFile():
			mark = cmp.Or(mark, 'e')
		}
		if cell := &cells[i*len(cells)/len(work)]; strings.IndexByte(byGravity, mark) > strings.IndexByte(byGravity, *cell) {
			*cell = mark
		}
	}
	return string(cells)
}

// listSessions keeps the latest sessions, and any that is cited. Those with no work get what room is left.
func (p *Page) listSessions() {
	all := slices.SortedFunc(maps.Values(p.rows), func(a, b *row) int { return cmp.Or(b.Began.Compare(a.Began), cmp.Compare(a.ID, b.ID)) })
	p.Gone = p.Sessions - len(all)
	working := len(slices.DeleteFunc(slices.Clone(all), func(r *row) bool { return r.Idle }))
	room := map[bool]int{false: maxSessions, true: maxSessions - working} // by Idle
	for _, r := range all {
		p.span(r.Began, r.ended)
		if room[r.Idle] > 0 || len(r.cited) > 0 {
			room[r.Idle]--
			r.place = len(p.Rows)
			p.Rows = append(p.Rows, r)
		} else {
			delete(p.rows, r.ID)
			p.Omitted.Sessions++
		}
	}
}

// span widens the page's period to take in a session.
func (p *Page) span(began, ended time.Time) {
	if !began.IsZero() && (p.From.IsZero() || began.Before(p.From)) {
		p.From = began
	}
	if ended.After(p.To) {
		p.To = ended
	}
}
