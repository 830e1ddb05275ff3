package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/session"
	"retro/internal/view"
)

const (
	timelineCells = 60
	maxSignals    = 40 // of one session
	// maxRange is how many steps of one piece of evidence are kept: its start and its end.
	maxRange = 12
)

// A row is a session, as the page's script reads it.
type row struct {
	ID       string            `json:"id"`
	Project  string            `json:"project"`
	Began    time.Time         `json:"began"`
	Task     string            `json:"task"`
	Calls    int               `json:"calls"`
	Failures int               `json:"failures"`
	Friction int               `json:"friction"` // signals, kept or not
	Total    int               `json:"total"`    // steps in the log
	Timeline string            `json:"timeline"`
	Signals  []friction.Signal `json:"signals"`
	Steps    []step            `json:"steps"`

	ended time.Time
	cited [][2]int
}

type step struct {
	N     int    `json:"n"`
	Kind  string `json:"kind"`            // the tool, or the kind of a step that is no call
	State string `json:"state,omitempty"` // the outcome, unless it succeeded
	Text  string `json:"text"`
	Out   string `json:"out,omitempty"`
}

func newRow(s history.Session, work []session.Step, found friction.Report, zone *time.Location) *row {
	return &row{
		ID: string(s.ID), Project: s.Project, Began: work[0].Time.In(zone), ended: work[len(work)-1].Time, Total: len(s.Steps), Task: session.Task(work),
		Calls: s.Earlier.Calls + session.Count(work).Calls, Failures: max(s.Earlier.Failures, len(s.Earlier.Incidents)) + len(found.Incidents),
		Friction: s.Earlier.Signals + len(found.Signals),
		Timeline: timeline(work, found), Signals: friction.Strongest(found.Signals, maxSignals), Steps: []step{},
	}
}

// timeline has a letter for each step, or run of steps: the gravest of them.
func timeline(work []session.Step, found friction.Report) string {
	const byGravity = ".epsfr" // other, edit, prompt, signal, failure, refusal
	marks := map[int]byte{}
	for _, s := range found.Signals {
		marks[s.From] = 's'
	}
	for _, in := range found.Incidents {
		marks[in.From] = 'f'
	}
	cells := []byte(strings.Repeat(".", min(len(work), timelineCells)))
	for i, s := range work {
		mark := marks[s.N]
		switch {
		case s.RefusedByPerson():
			mark = 'r'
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

// listSessions keeps the latest sessions, and any that is cited.
func (p *Page) listSessions() {
	all := slices.SortedFunc(maps.Values(p.rows), func(a, b *row) int { return cmp.Or(b.Began.Compare(a.Began), cmp.Compare(a.ID, b.ID)) })
	for i, r := range all {
		if !r.Began.IsZero() {
			p.From = r.Began
		}
		if r.ended.After(p.To) {
			p.To = r.ended
		}
		if i < maxSessions || len(r.cited) > 0 {
			p.Rows = append(p.Rows, r)
		} else {
			delete(p.rows, r.ID)
			p.Omitted.Sessions++
		}
	}
}

// addSteps shares the budget out among the sessions, by how much friction each has to show.
func (p *Page) addSteps(ctx context.Context, h history.History) error {
	share := func(r *row) int { return 1 + len(r.Signals) + 2*len(r.cited) }
	budget, shares := stepsBudget, 0
	for _, r := range p.Rows {
		shares += share(r)
	}
	_, err := h.Walk(ctx, p.Scope, func(s history.Session) error {
		if r := p.rows[string(s.ID)]; r != nil {
			allowed := max(budget, 0) / max(shares, 1) * share(r)
			shares -= share(r)
			budget -= r.fill(s.Steps, allowed)
			p.Omitted.Signals += r.Friction - len(r.Signals)
			p.Omitted.Steps += len(s.Steps) - len(r.Steps)
		}
		return nil
	})
	return err
}

// fill keeps the cited steps, then as many signals with their steps as are
// allowed, then all the rest if that fits. It returns the bytes used.
func (r *row) fill(steps []session.Step, allowed int) (used int) {
	kept := map[int]step{}
	add := func(numbers []int, extra, limit int) bool {
		fresh := map[int]step{}
		for _, n := range numbers {
			if _, has := kept[n]; !has && n >= 1 && n <= len(steps) {
				fresh[n] = newStep(steps[n-1])
				extra += view.Size(fresh[n]) + 1
				if used+extra > limit {
					return false
				}
			}
		}
		maps.Copy(kept, fresh)
		used += extra
		return true
	}
	for _, cited := range r.cited {
		fitted := add(around(cited[0], cited[1], maxRange), 0, allowed)
		if !fitted {
			add(cited[:], 0, stepsBudget)
		}
	}
	r.Signals = slices.DeleteFunc(r.Signals, func(s friction.Signal) bool {
		return !add(around(s.From, s.To, maxRange), view.Size(s), allowed) && !add([]int{s.From, s.To}, view.Size(s), allowed)
	})
	add(around(1, len(steps), len(steps)), 0, allowed)
	for _, n := range slices.Sorted(maps.Keys(kept)) {
		r.Steps = append(r.Steps, kept[n])
	}
	return used
}

// around returns the numbers from..to, or of a long range the first and the last few.
func around(from, to, most int) (numbers []int) {
	for n := from; n <= to; n++ {
		numbers = append(numbers, n)
		if len(numbers) == most/2 {
			n = max(n, to-(most-most/2))
		}
	}
	return numbers
}

func newStep(s session.Step) step {
	if s.Kind != session.Call {
		return step{N: s.N, Kind: string(s.Kind), Text: excerpt(s.Text, 600)}
	}
	shown := step{N: s.N, Kind: s.Tool, Text: excerpt(s.Subject, 300)}
	if s.Outcome != session.Succeeded {
		shown.State = cmp.Or(string(s.Outcome), "no result")
	}
	if shown.State != "" || s.Op == session.Shell {
		shown.Out = excerpt(cmp.Or(s.Out, s.Err), 400)
	}
	return shown
}
