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
	Steps    []step            `json:"-"`                 // see unclosed
	Partial  bool              `json:"partial,omitempty"` // the page lacks some of a prompt, a command or an error

	place    int                   // in the list
	offered  int                   // steps, to the budget
	turns    [plainOutputs + 1]int // pieces of each tier, to the budget
	hasSteps bool                  // that can be read
	hasWork  bool                  // in its log
	marks    []byte                // a letter for each step of work, until the timeline is drawn
	ended    time.Time
	cited    [][2]int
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

// addToRow adds a session, or the next part of it, to its row.
func (p *Page) addToRow(s history.Session, found friction.Report, zone *time.Location) {
	r := p.rows[string(s.ID)]
	if r == nil {
		r = &row{ID: string(s.ID), Project: s.Project, Friction: s.Earlier.Signals, counts: countsOf(s.Earlier.Counts, s.Earlier.Incidents)}
		p.rows[r.ID] = r
	}
	told := s.Work
	if len(told) == 0 && !r.hasWork {
		told = slices.DeleteFunc(slices.Clone(s.Steps), func(s session.Step) bool { return s.Kind == session.Unreadable })
	}
	if len(told) > 0 {
		if !r.hasWork {
			r.Began, r.Task = told[0].Time.In(zone), session.Task(told)
		}
		r.ended, r.hasSteps = told[len(told)-1].Time, true
	}
	r.add(countsOf(session.Count(s.Work).Counts, found.Incidents))
	r.hasWork = r.hasWork || len(s.Work) > 0
	r.Idle, r.Total = !r.hasWork && r.Calls == 0, s.End
	r.addSignals(found.Signals)
	r.marks = append(r.marks, marks(s.Work, found)...)
	if !s.More {
		r.Timeline, r.marks = timeline(r.marks), nil
	}
}

func (r *row) addSignals(signals []friction.Signal) {
	r.Friction += len(signals)
	r.Signals = friction.Strongest(append(r.Signals, signals...), maxSignals) // which has one of every kind
	for _, signal := range r.Signals {
		if !slices.Contains(r.Kinds, signal.Kind) {
			r.Kinds = append(r.Kinds, signal.Kind)
		}
	}
}

// byGravity has the letters for any other step, an edit, a prompt, a signal, a failure and a refusal.
const byGravity = ".epsfr"

// marks has a letter for each step.
func marks(work []session.Step, found friction.Report) []byte {
	noted := map[int]byte{}
	for _, s := range found.Signals {
		noted[s.From] = 's'
	}
	for _, in := range found.Incidents {
		noted[in.From] = 's' // a call that was blocked is not counted as a failure
		if in.Masked {
			noted[in.From] = 'f'
		}
	}
	letters := make([]byte, len(work))
	for i, s := range work {
		switch mark := noted[s.N]; {
		case s.RefusedByPerson():
			letters[i] = 'r'
		case s.Outcome.IsFailure():
			letters[i] = 'f'
		case s.Kind == session.Prompt:
			letters[i] = cmp.Or(mark, 'p')
		case s.ChangedFile():
			letters[i] = cmp.Or(mark, 'e')
		default:
			letters[i] = cmp.Or(mark, '.')
		}
	}
	return letters
}

// timeline has a letter for each mark, or run of marks: the gravest of them.
func timeline(marks []byte) string {
	cells := []byte(strings.Repeat(".", min(len(marks), timelineCells)))
	for i, mark := range marks {
		if cell := &cells[i*len(cells)/len(marks)]; strings.IndexByte(byGravity, mark) > strings.IndexByte(byGravity, *cell) {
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
