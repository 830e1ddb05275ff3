package lesson

import (
	"math"
	"slices"

	"retro/internal/history"
)

// A Verdict says whether an accepted lesson ended its failure.
type Verdict string

// The verdicts.
const (
	TooEarly   Verdict = "too_early"
	Held       Verdict = "held"
	Caught     Verdict = "caught"
	Recurred   Verdict = "recurred"
	Unmeasured Verdict = "unmeasured"
)

const (
	// maxCaught is how many sessions may need the advice before the fix counts as failed.
	maxCaught = 5
	// chance is how unlikely a run of clean sessions must be, had nothing changed.
	chance = 0.05
)

// An Outcome is what the logs show of a lesson's failure around its acceptance.
type Outcome struct {
	Verdict        Verdict `json:"verdict" jsonschema_description:"too_early, held, caught (still attempted, but stopped or put right after the advice), recurred or unmeasured"`
	SessionsBefore int     `json:"sessions_before" jsonschema_description:"With the failure, before acceptance"`
	TotalBefore    int     `json:"total_before"`
	SessionsSince  int     `json:"sessions_since" jsonschema_description:"With the failure, since acceptance"`
	TotalSince     int     `json:"total_since"`
	Recalled       int     `json:"recalled"`
	Guarded        int     `json:"guarded"`
	Clean          int     `json:"clean" jsonschema_description:"Sessions since it was last attempted"`
	CleanNeeded    int     `json:"clean_needed,omitempty" jsonschema_description:"How many it takes to say held"`

	Marks []Mark `json:"-"` // one for each session counted, oldest first
}

// A Mark is how one session went.
type Mark struct {
	Session string
	Since   bool    // it is from after the acceptance
	Verdict Verdict // Held if it was clean, else Caught or Recurred
}

// Outcome judges a lesson that was accepted at the given moment.
func (p *Past) Outcome(l *Lesson, accepted Event) (o Outcome) {
	caught, recurred := 0, false
	for i := range p.Digests {
		d := &p.Digests[i]
		if d.Calls == 0 {
			continue
		}
		s := readSession(d, l, accepted)
		isNew := accepted.Precedes(string(d.ID), d.FirstWork, d.Began)
		if !isNew {
			o.count(d, false, s.failedBefore, pick(s.failedBefore, Recurred, Held))
		}
		if verdict := s.verdict(); isNew || verdict != Held {
			o.count(d, true, s.failedSince, verdict)
			o.Clean = pick(verdict == Held, o.Clean+1, 0)
			caught += pick(verdict == Caught, 1, 0)
			recurred = recurred || verdict == Recurred
		}
		o.Recalled, o.Guarded = o.Recalled+s.recalled, o.Guarded+s.guarded
	}
	o.CleanNeeded = cleanNeeded(o.SessionsBefore, o.TotalBefore)
	switch {
	case len(l.Signatures) == 0:
		o.Verdict = Unmeasured
	case recurred || caught >= maxCaught:
		o.Verdict = Recurred
	case o.CleanNeeded > 0 && o.Clean >= o.CleanNeeded:
		o.Verdict = Held
	default:
		o.Verdict = pick(caught > 0, Caught, TooEarly)
	}
	return o
}

func (o *Outcome) count(d *history.Digest, since, failed bool, verdict Verdict) {
	total, failures := &o.TotalBefore, &o.SessionsBefore
	if since {
		total, failures = &o.TotalSince, &o.SessionsSince
	}
	if *total++; failed {
		*failures++
	}
	o.Marks = append(o.Marks, Mark{string(d.ID), since, verdict})
}

// cleanNeeded is the shortest run of clean sessions that the earlier rate makes
// unlikely, or 0 if there is no such rate. Two failures in two sessions do not
// make a failure certain, so a high rate is drawn toward a half.
func cleanNeeded(failed, total int) int {
	if failed == 0 {
		return 0
	}
	rate := min(float64(failed)/float64(total), float64(failed+1)/float64(total+2))
	return int(math.Log(chance)/math.Log(1-rate)) + 1
}

// A sessionView is one session's part in an outcome.
type sessionView struct {
	failedBefore, failedSince bool
	relapsed                  bool // it failed with the advice already given, or with none to give
	recalled, guarded         int
}

func readSession(d *history.Digest, l *Lesson, accepted Event) (s sessionView) {
	var recalledAt []int
	guardedAt := math.MaxInt
	for _, a := range d.Advised {
		switch {
		case a.Lesson != l.ID || !accepted.Precedes(string(d.ID), a.N, a.Time):
		case a.Guarded:
			s.guarded, guardedAt = s.guarded+1, min(guardedAt, a.N)
		default:
			s.recalled, recalledAt = s.recalled+1, append(recalledAt, a.N)
		}
	}
	for i := range d.Incidents {
		switch in := &d.Incidents[i]; {
		case !in.HasAny(l.Signatures):
		case accepted.Precedes(string(d.ID), in.From, in.Time):
			s.failedSince, s.relapsed = true, s.relapsed || in.From > guardedAt || !slices.Contains(recalledAt, in.From)
		default:
			s.failedBefore = true
		}
	}
	return s
}

func (s sessionView) verdict() Verdict {
	switch {
	case s.relapsed:
		return Recurred
	case s.recalled+s.guarded > 0:
		return Caught
	}
	return Held
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
