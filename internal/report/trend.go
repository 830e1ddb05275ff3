package report

import (
	"maps"
	"slices"
	"time"

	"retro/internal/digest"
	"retro/internal/friction"
	"retro/internal/session"
)

const maxWeeks = 26

// A week is one bar of the trend.
type week struct {
	Start                    time.Time
	Calls, Failures, Repeats int      // Repeats are among the Failures
	Accepted                 []string // lessons
	Height                   float64  // of the bar, in percent of the highest
}

// Rate is failures per 100 calls.
func (w week) Rate() float64 { return 100 * float64(w.Failures) / float64(max(w.Calls, 1)) }

// RepeatRate is the part of Rate that is repeats.
func (w week) RepeatRate() float64 { return 100 * float64(w.Repeats) / float64(max(w.Calls, 1)) }

type trend struct {
	zone     *time.Location
	byStart  map[int64]*week
	failures map[cause][]occurrence
}

type cause struct{ project, signature string }

type occurrence struct {
	session string
	at      time.Time
}

func newTrend(zone *time.Location) *trend {
	return &trend{zone, map[int64]*week{}, map[cause][]occurrence{}}
}

// week returns the week, from Monday, that holds a time.
func (t *trend) week(at time.Time) *week {
	at = at.In(t.zone)
	start := time.Date(at.Year(), at.Month(), at.Day()-(int(at.Weekday())+6)%7, 0, 0, 0, 0, t.zone)
	if at.IsZero() {
		return new(week) // a step with no time is in no week
	}
	if t.byStart[start.Unix()] == nil {
		t.byStart[start.Unix()] = &week{Start: start}
	}
	return t.byStart[start.Unix()]
}

func (t *trend) add(project, id string, work []session.Step, incidents []friction.Incident) {
	for _, step := range work {
		if step.Kind == session.Call {
			t.week(step.Time).Calls++
		}
	}
	for _, in := range incidents {
		t.week(in.Time).Failures++
		t.failures[cause{project, in.Signature}] = append(t.failures[cause{project, in.Signature}], occurrence{id, in.Time})
	}
}

// addDigest counts a session whose log is gone in the week that it began.
func (t *trend) addDigest(d digest.Digest) {
	incidents := slices.Clone(d.Incidents)
	for i := range incidents {
		incidents[i].Time = d.Began
	}
	t.add(d.Project, d.ID, nil, incidents)
	w := t.week(d.Began)
	w.Calls += d.Calls
	w.Failures += max(d.Failures-len(incidents), 0) // a digest keeps only a few incidents of each cause
}

// weeks returns the latest weeks. A repeat is a failure with a cause to fix
// that an earlier session of its project had already met.
func (t *trend) weeks(recurring []friction.Recurring, projects []project, omitted *int) []week {
	noise := map[string]bool{}
	for _, r := range recurring {
		for _, signature := range r.Signatures {
			noise[signature] = r.Noise
		}
	}
	for c, seen := range t.failures {
		first := slices.MinFunc(seen, func(a, b occurrence) int { return a.at.Compare(b.at) })
		for _, o := range seen {
			if o.session != first.session && !noise[c.signature] {
				t.week(o.at).Repeats++
			}
		}
	}
	if len(t.byStart) == 0 {
		return nil
	}
	for _, p := range projects {
		for _, c := range slices.Concat(p.Open, p.Decided) {
			w := t.week(c.Accepted)
			w.Accepted = append(w.Accepted, c.ID)
		}
	}
	return t.latest(omitted)
}

// latest shows idle weeks too, if all the weeks then fit.
func (t *trend) latest(omitted *int) (weeks []week) {
	starts := slices.Sorted(maps.Keys(t.byStart))
	from, to := t.byStart[starts[0]].Start, t.byStart[starts[len(starts)-1]].Start
	if !from.AddDate(0, 0, 7*maxWeeks).Before(to) {
		for day := from; day.Before(to); day = day.AddDate(0, 0, 7) {
			t.week(day)
		}
		starts = slices.Sorted(maps.Keys(t.byStart))
	}
	*omitted = max(len(starts)-maxWeeks, 0)
	highest := 1.0
	for _, start := range starts[*omitted:] {
		weeks, highest = append(weeks, *t.byStart[start]), max(highest, t.byStart[start].Rate())
	}
	for i := range weeks {
		weeks[i].Height = 100 * weeks[i].Rate() / highest
	}
	return weeks
}
