package lesson

import (
	"fmt"
	"math"
	"strings"

	"retro/internal/english"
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
	// minMisfires is how often a rule must have misfired before that is more than bad luck.
	minMisfires = 2
	// chance is how unlikely a run of clean sessions must be, had nothing changed.
	chance = 0.05
)

// An Outcome is what the logs show of a lesson's failure around its acceptance.
type Outcome struct {
	Verdict        Verdict `json:"verdict" jsonschema_description:"too_early, held, caught (still attempted, but corrected or stopped by its rule, or put right after the advice), recurred or unmeasured"`
	SessionsBefore int     `json:"sessions_before" jsonschema_description:"With the failure, before acceptance"`
	TotalBefore    int     `json:"total_before"`
	SessionsSince  int     `json:"sessions_since" jsonschema_description:"With the failure, since acceptance"`
	TotalSince     int     `json:"total_since"`
	Recalled       int     `json:"recalled"`
	Guarded        int     `json:"guarded"`
	Fired          int     `json:"fired" jsonschema_description:"Calls that its rule or guard changed, stopped or held back"`
	Worked         int     `json:"worked" jsonschema_description:"How many of those then passed, or were not insisted on"`
	Failed         int     `json:"failed,omitempty" jsonschema_description:"Rewritten calls that failed, other than as a red test or check"`
	Overridden     int     `json:"overridden,omitempty"`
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
	needed := 0                // those in which the failure itself came, and the advice after it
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
		if verdict := part.verdict(); (isNew || verdict != Held) && !wasOff(d, off) && !part.lackedSetUp {
			o.countSince(d.ID, part)
			since[verdict]++
			needed += min(part.recalled, 1)
		}
		o.add(part)
	}
	o.CleanNeeded = cleanNeeded(o.SessionsBefore, o.TotalBefore)
	switch {
	case len(l.Signatures) == 0 && !l.Summary().Rule().Prevents():
		o.Verdict = Unmeasured
	case since[Recurred] > 0 || needed >= maxCaught && needed > o.Worked || o.misfires():
		o.Verdict = Recurred
	case o.CleanNeeded > 0 && o.Clean >= o.CleanNeeded:
		o.Verdict = Held
	case since[Caught] > 0:
		o.Verdict = Caught
	case o.CleanNeeded == 0 && o.Worked > 0: // a shell set-up with no failure to go by
		o.Verdict = Held
	default:
		o.Verdict = TooEarly
	}
	return o
}

// misfires reports whether the rule's calls mostly fail, or it is overridden each time.
func (o *Outcome) misfires() bool {
	return o.Failed >= minMisfires && o.Failed > o.Worked || o.Overridden >= minMisfires && o.Worked == 0
}

func (o *Outcome) add(part sessionPart) {
	o.Recalled, o.Guarded = o.Recalled+part.recalled, o.Guarded+part.guarded
	o.Fired, o.Worked = o.Fired+part.fired, o.Worked+part.worked
	o.Failed, o.Overridden = o.Failed+part.failed, o.Overridden+part.overridden
}

// String gives the figures behind the verdict.
func (o Outcome) String() string {
	var parts []string
	add := func(when bool, format string, figures ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, figures...))
		}
	}
	onlySpoke := o.Fired == o.Guarded
	add(!onlySpoke, "fired %s and worked %d", english.Count(o.Fired, "time"), o.Worked)
	add(o.Failed > 0, "%d failed all the same", o.Failed)
	add(onlySpoke || o.Recalled > 0, "gave advice %s", english.Count(o.Recalled, "time"))
	add(onlySpoke, "stopped %s", english.Count(o.Guarded, "call"))
	add(o.Overridden > 0, "overridden %d", o.Overridden)
	add(o.SessionsBefore+o.SessionsSince > 0, "failed in %d of %d sessions since", o.SessionsSince, o.TotalSince)
	return strings.Join(parts, ", ")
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
