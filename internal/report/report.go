// Package report makes the report: one HTML file that needs no network and no
// server, in which all logged text is redacted and stays text.
package report

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"retro/internal/ask"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/memory"
	"retro/internal/waste"
)

// What a page holds at most.
const (
	maxFailures = 20
	maxOthers   = 10 // of asks, and of waste
	maxProjects = 20
	maxSessions = 2000
	maxBytes    = 10_000_000
	spareBytes  = 100_000 // for what is known only once the steps are chosen
)

// A Project is what the report needs of one besides its sessions.
type Project struct {
	Root     string
	Lessons  *lesson.Set
	Memory   memory.Listing
	Problems []string
}

// A Page is the report's content.
type Page struct {
	history.Findings
	Scope    history.Scope
	Made     time.Time
	From, To time.Time

	Fixable, Noise         []failureCard
	NoiseFound             int // shown or not
	AskCards               []askCard
	WasteCards             []wasteCard
	FailureCost, WasteCost cost // of all that were found, shown or not

	Weeks     []week
	Direction direction

	Projects      []project
	Interventions int // by the lessons shown

	Rows    []*row // the sessions listed, latest first
	Partial int    // how many of those the filter cannot read in full
	Gone    int    // sessions that are counted, but have no steps left
	Omitted omitted

	rows     map[string]*row
	examples []*Cited
}

// Title names what the page is about.
func (p *Page) Title() string {
	if p.Scope.All {
		return "All projects"
	}
	return filepath.Base(cmp.Or(p.Scope.Transcripts, p.Scope.Root))
}

// A cost is what some findings took, added up.
type cost struct {
	Findings, Calls int
	Minutes         float64
	Tokens          int
}

func (c *cost) add(calls int, minutes float64, tokens int) {
	*c = cost{Findings: c.Findings + 1, Calls: c.Calls + calls, Minutes: c.Minutes + minutes, Tokens: c.Tokens + tokens}
}

// omitted counts what was left out for size.
type omitted struct{ Failures, Asks, Waste, Weeks, Lessons, Projects, Sessions, Signals, Steps int }

type askCard struct {
	ask.Ask
	Cited *Cited
}

type wasteCard struct {
	waste.Waste
	Cited *Cited
}

type failureCard struct {
	friction.Recurring
	Cited  *Cited
	Lesson *lesson.Lesson
}

// Suggests reports whether the card has a rule to offer that the person has not already answered.
func (f failureCard) Suggests() bool {
	if l := f.Lesson; l != nil && (l.Status == lesson.Rejected || l.InForce() && l.Summary().Rule().Prevents()) {
		return false
	}
	return f.Suggested != nil
}

// settled is 1 for a failure on which the person has decided, and 0 otherwise.
func (f failureCard) settled() int {
	if f.Lesson != nil && f.Lesson.Status.IsDecided() {
		return 1
	}
	return 0
}

// Build reads the history twice: to learn what matters, and then to keep the steps behind it.
func Build(ctx context.Context, h history.History, scope history.Scope, now time.Time, projectAt func(root string) Project) (*Page, error) {
	p := &Page{Scope: scope, Made: now, rows: map[string]*row{}}
	trend, roots := newTrend(now.Location()), map[string]int{}
	var err error
	p.Findings, err = h.Scan(ctx, scope, func(s history.Session, found friction.Report) {
		p.addToRow(s, found, now.Location())
		trend.add(s.Project, string(s.ID), s.Work, found.Incidents)
	})
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(p.rows, func(_ string, r *row) bool { return !r.hasSteps })
	for _, r := range p.rows {
		if r.hasWork {
			roots[r.Project]++
		}
	}
	for _, d := range p.Retired {
		trend.addDigest(d)
		p.span(d.Began, d.Ended)
	}
	if !scope.All {
		roots[scope.Root]++
	}
	busiest := slices.SortedStableFunc(slices.Values(slices.Sorted(maps.Keys(roots))), func(a, b string) int { return roots[b] - roots[a] })
	for _, root := range keep(busiest, maxProjects, &p.Omitted.Projects) {
		p.addProject(projectAt(root))
	}
	p.addFailures()
	p.addOthers()
	p.Weeks = trend.weeks(p.Recurring, p.Projects, &p.Omitted.Weeks)
	p.Direction = directionOf(p.Weeks)
	p.listSessions()
	return p, p.addSteps(ctx, h)
}

func (p *Page) addFailures() {
	for _, r := range p.Recurring {
		f := failureCard{Recurring: r}
		for _, project := range p.Projects {
			if l := project.Lessons.WithSignature(r.WithFormer()...); l != nil && (r.Project == "" || r.Project == project.Root) {
				f.Lesson = l
			}
		}
		if r.Noise {
			p.Noise = append(p.Noise, f)
			p.NoiseFound++
		} else {
			p.Fixable = append(p.Fixable, f)
			p.FailureCost.add(r.StepsLost, r.Minutes, r.Tokens)
		}
	}
	slices.SortStableFunc(p.Fixable, func(a, b failureCard) int { return a.settled() - b.settled() })
	p.Fixable, p.Noise = keep(p.Fixable, maxFailures, &p.Omitted.Failures), keep(p.Noise, maxFailures/2, &p.Omitted.Failures)
	for _, cards := range [...][]failureCard{p.Fixable, p.Noise} {
		for i, f := range cards {
			cards[i].Cited = p.cite(f.Evidence, f.Project, failureExample(f.Recurring))
		}
	}
}

func (p *Page) addOthers() {
	for _, a := range keep(p.Asks, maxOthers, &p.Omitted.Asks) {
		p.AskCards = append(p.AskCards, askCard{a, p.cite(a.Evidence, a.Project, askExample(a))})
	}
	for _, w := range keep(p.Waste, maxOthers, &p.Omitted.Waste) {
		p.WasteCards = append(p.WasteCards, wasteCard{w, p.cite(w.Evidence, w.Project, wasteExample(w))})
	}
	for _, w := range p.Waste {
		p.WasteCost.add(w.Count, w.Minutes, w.Tokens)
	}
}

// keep returns the first n items, and adds the rest to a count.
func keep[T any](items []T, n int, omitted *int) []T {
	*omitted += max(len(items)-n, 0)
	return items[:min(len(items), n)]
}
