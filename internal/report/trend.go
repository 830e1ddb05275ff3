package report

import (
	"maps"
	"slices"
	"strings"
	"time"

	"retro/internal/digest"
	"retro/internal/failure"
	"retro/internal/friction"
	"retro/internal/session"
)

const maxWeeks = 26

// A week is one bar of the trend.
type week struct {
	Start time.Time
	counts
	Repeats  int      // among the failures
	Accepted []string // lessons
	Thin     bool     // it has too few calls to go by
	Drawn    bool     // it has a bar
	Size     float64  // of the bar, in percent of the longest
}

// Rate is failures per 100 calls.
func (w week) Rate() float64 { return 100 * float64(w.Failures()) / float64(max(w.Calls, 1)) }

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
	for i := range work {
		if work[i].Kind == session.Call {
			t.week(work[i].Time).add(countsOf(session.Count(work[i:i+1]).Counts, nil))
		}
	}
	for _, in := range incidents {
		if in.Masked {
			t.week(in.Time).Hidden++
		}
		if !strings.HasPrefix(in.Signature, failure.Blocked) { // which the totals do not count as failed
			t.failures[cause{project, in.Signature}] = append(t.failures[cause{project, in.Signature}], occurrence{id, in.Time})
		}
	}
}

// addDigest counts a session whose log is gone in the week that it began.
func (t *trend) addDigest(d digest.Digest) {
	incidents := slices.Clone(d.Incidents)
	for i := range incidents {
		incidents[i].Time = d.Began
	}
	t.add(d.Project, d.ID, nil, incidents)
	t.week(d.Began).add(countsOf(d.Counts, nil))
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
	for _, start := range starts[*omitted:] {
		weeks = append(weeks, *t.byStart[start])
	}
	markThin(weeks)
	scale(weeks)
	return weeks
}
