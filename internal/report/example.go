package report

import (
	"slices"
	"strings"

	"retro/internal/ask"
	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/waste"
)

// Cited is a card's evidence. A finding cites its latest sessions, while its
// example is the plainest of all, so the page looks for the steps that it is from.
type Cited struct {
	Own    *friction.Evidence // the card's own example, if its steps were found
	Others []friction.Evidence

	latest  []friction.Evidence
	project string // if the page has several
	find    func(*reading) (steps [2]int, found bool)
}

// cite makes sure that the steps behind some evidence are in the page, if they
// still exist. find may be nil, for a card that has no example.
func (p *Page) cite(latest []friction.Evidence, project string, find func(*reading) ([2]int, bool)) *Cited {
	for _, e := range latest {
		if r := p.rows[e.Session]; r != nil {
			r.cited = append(r.cited, e.Steps)
		}
	}
	c := &Cited{Others: latest, latest: latest, project: project, find: find}
	if find != nil {
		p.examples = append(p.examples, c)
	}
	return c
}

// lookIn takes the example from the first session that has it, unless one of the latest has it too.
func (c *Cited) lookIn(r *reading) {
	isHere := func(e friction.Evidence) bool { return e.Session == r.row.ID }
	if c.project != "" && c.project != r.row.Project || c.Own != nil && (isHere(*c.Own) || !slices.ContainsFunc(c.latest, isHere)) {
		return
	}
	steps, found := c.find(r)
	if !found {
		return
	}
	r.row.cited = append(r.row.cited, steps)
	c.Own = &friction.Evidence{Session: r.row.ID, Steps: steps}
	c.Others = slices.DeleteFunc(slices.Clone(c.latest), isHere)
	c.Others = c.Others[:min(len(c.Others), maxEvidence-1)]
}

func failureExample(f friction.Recurring) func(*reading) ([2]int, bool) {
	return func(r *reading) ([2]int, bool) {
		for _, in := range r.incidents {
			if in.Example == f.Example && in.Error == f.Error && (f.WorkedNext == "" || in.WorkedNext == f.WorkedNext) {
				return [2]int{in.From, in.To}, true
			}
		}
		return [2]int{}, false
	}
}

func askExample(a ask.Ask) func(*reading) ([2]int, bool) {
	start, isPart := unclipped(a.Text)
	return func(r *reading) ([2]int, bool) {
		for _, said := range r.said() {
			if said.Text == start || isPart && strings.HasPrefix(said.Text, start) {
				return [2]int{said.Step, said.Step}, true
			}
		}
		return [2]int{}, false
	}
}

func wasteExample(w waste.Waste) func(*reading) ([2]int, bool) {
	start, _ := unclipped(w.Example)
	shows := func(s session.Step) bool {
		return s.Kind == session.Call && strings.Contains(strings.Join(strings.Fields(s.Tool+" "+s.Subject+" "+s.Command), " "), start)
	}
	return func(r *reading) ([2]int, bool) {
		i := slices.IndexFunc(r.losses(), func(l waste.Loss) bool { return l.Kind == w.Kind && l.Example == w.Example })
		if i < 0 {
			return [2]int{}, false
		}
		loss := r.losses()[i]
		for _, s := range r.between(loss.From, r.before+len(r.shown)) {
			switch {
			case !shows(s):
			case s.N <= loss.To:
				return [2]int{loss.From, loss.To}, true
			default:
				return [2]int{s.N, s.N}, true
			}
		}
		return [2]int{}, false
	}
}

// unclipped returns a text up to its first gap, and whether it has one.
func unclipped(text string) (start string, hasGap bool) {
	start, _, hasGap = strings.Cut(text, "…")
	return strings.TrimSpace(start), hasGap
}
