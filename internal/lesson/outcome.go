package lesson

import (
	"math"
	"slices"

	"retro/internal/digest"
	"retro/internal/rule"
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

// Outcome judges a lesson that was accepted at the given moment, by the sessions
// outside the periods in which it was off.
func (s *Sessions) Outcome(l *Lesson, accepted rule.Moment, off []rule.Period) (o Outcome) {
	since := map[Verdict]int{} // sessions after the acceptance, by how they went
	for i := range s.Digests {
		d := &s.Digests[i]
		if d.Calls == 0 {
			continue
		}
		part := readSession(d, l, accepted)
		isNew := accepted.Precedes(d.ID, d.FirstWork, d.Began)
		if !isNew {
			o.countBefore(d.ID, part)
		}
		if verdict := part.verdict(); (isNew || verdict != Held) && !wasOff(d, off) {
			o.countSince(d.ID, part)
			since[verdict]++
		}
		o.Recalled, o.Guarded = o.Recalled+part.recalled, o.Guarded+part.guarded
	}
	o.CleanNeeded = cleanNeeded(o.SessionsBefore, o.TotalBefore)
	switch {
	case len(l.Signatures) == 0:
		o.Verdict = Unmeasured
	case since[Recurred] > 0 || since[Caught] >= maxCaught:
		o.Verdict = Recurred
	case o.CleanNeeded > 0 && o.Clean >= o.CleanNeeded:
		o.Verdict = Held
	case since[Caught] > 0:
		o.Verdict = Caught
	default:
		o.Verdict = TooEarly
	}
	return o
}

func (o *Outcome) countBefore(session string, part sessionPart) {
	mark := Mark{Session: session, Verdict: Held}
	o.TotalBefore++
	if part.failedBefore {
		o.SessionsBefore++
		mark.Verdict = Recurred
	}
	o.Marks = append(o.Marks, mark)
}

func (o *Outcome) countSince(session string, part sessionPart) {
	o.TotalSince++
	if part.failedSince {
		o.SessionsSince++
	}
	o.Clean++
	if part.verdict() != Held {
		o.Clean = 0
	}
	o.Marks = append(o.Marks, Mark{Session: session, Since: true, Verdict: part.verdict()})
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

// A sessionPart is one session's part in an outcome.
type sessionPart struct {
	failedBefore, failedSince bool
	relapsed                  bool // it failed with the advice already given, or with none to give
	recalled, guarded         int
}

func readSession(d *digest.Digest, l *Lesson, accepted rule.Moment) (part sessionPart) {
	var recalledAt []int
	guardedAt := math.MaxInt
	for _, a := range d.Advised {
		switch {
		case a.Lesson != l.ID || !accepted.Precedes(d.ID, a.N, a.Time):
		case a.Guarded:
			part.guarded, guardedAt = part.guarded+1, min(guardedAt, a.N)
		default:
			part.recalled, recalledAt = part.recalled+1, append(recalledAt, a.N)
		}
	}
	for i := range d.Incidents {
		switch in := &d.Incidents[i]; {
		case !in.HasAny(l.Signatures):
		case accepted.Precedes(d.ID, in.From, in.Time):
			part.failedSince, part.relapsed = true, part.relapsed || in.From > guardedAt || !slices.Contains(recalledAt, in.From)
		default:
			part.failedBefore = true
		}
	}
	return part
}

func (part sessionPart) verdict() Verdict {
	switch {
	case part.relapsed:
		return Recurred
	case part.recalled+part.guarded > 0:
		return Caught
	}
	return Held
}
