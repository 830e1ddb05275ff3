// Package report makes the report: one HTML file that needs no network and no
// server, in which all logged text is redacted and stays text.
package report

import (
	"context"
	"maps"
	"slices"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/memory"
	"retro/internal/session"
)

// What a page holds at most, which keeps it under 10 MB.
const (
	maxFailures = 20
	maxOthers   = 10 // of asks, and of waste
	maxProjects = 20
	maxSessions = 2000
	stepsBudget = 6 << 20 // bytes of steps and signals, over all sessions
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
	Fixable  []failure
	Noise    []failure
	Weeks    []week
	Projects []project
	Rows     []*row // the sessions listed, latest first
	Omitted  omitted

	rows map[string]*row
}

// omitted counts what was left out for size.
type omitted struct{ Failures, Asks, Waste, Weeks, Lessons, Projects, Sessions, Signals, Steps int }

type failure struct {
	friction.Recurring
	Lesson *lesson.Lesson
}

// settled is 1 for a failure on which the person has decided, and 0 otherwise.
func (f failure) settled() int {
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
		if work := session.Work(s.Steps, 0); len(work) > 0 {
			p.rows[string(s.ID)] = newRow(s, work, found, now.Location())
			trend.add(s.Project, string(s.ID), work, found.Incidents)
			roots[s.Project]++
		}
	})
	if err != nil {
		return nil, err
	}
	for _, d := range p.Retired {
		trend.addDigest(d)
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
	p.listSessions()
	return p, p.addSteps(ctx, h)
}

func (p *Page) addFailures() {
	for _, r := range p.Recurring {
		f := failure{Recurring: r}
		for _, project := range p.Projects {
			if l := project.Lessons.WithSignature(r.WithFormer()...); l != nil && (r.Project == "" || r.Project == project.Root) {
				f.Lesson = l
			}
		}
		if r.Noise {
			p.Noise = append(p.Noise, f)
		} else {
			p.Fixable = append(p.Fixable, f)
		}
	}
	slices.SortStableFunc(p.Fixable, func(a, b failure) int { return a.settled() - b.settled() })
	p.Fixable, p.Noise = keep(p.Fixable, maxFailures, &p.Omitted.Failures), keep(p.Noise, maxFailures/2, &p.Omitted.Failures)
	for _, f := range slices.Concat(p.Fixable, p.Noise) {
		p.cite(f.Evidence)
	}
}

func (p *Page) addOthers() {
	p.Asks, p.Waste = keep(p.Asks, maxOthers, &p.Omitted.Asks), keep(p.Waste, maxOthers, &p.Omitted.Waste)
	for _, a := range p.Asks {
		p.cite(a.Evidence)
	}
	for _, w := range p.Waste {
		p.cite(w.Evidence)
	}
}

// cite makes sure that the steps behind some evidence are in the page, if they still exist.
func (p *Page) cite(evidence []friction.Evidence) {
	for _, e := range evidence {
		if r := p.rows[e.Session]; r != nil {
			r.cited = append(r.cited, e.Steps)
		}
	}
}

// keep returns the first n items, and adds the rest to a count.
func keep[T any](items []T, n int, omitted *int) []T {
	*omitted += max(len(items)-n, 0)
	return items[:min(len(items), n)]
}
