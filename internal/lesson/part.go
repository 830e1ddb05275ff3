package lesson

import (
	"math"
	"slices"

	"retro/internal/digest"
	"retro/internal/rule"
	"retro/internal/session"
)

// A sessionPart is one session's part in an outcome.
type sessionPart struct {
	failedBefore, failedSince bool
	relapsed                  bool // it failed in spite of the rule or the advice, or with none to give
	lackedSetUp               bool // it began before its shell rule was on
	attempted                 bool // a rule had to step in

	recalled, guarded                 int
	fired, worked, failed, overridden int
}

// spoken is where in a session a lesson spoke or acted.
type spoken struct {
	excused   []int // failures that came before the advice could be read
	rewritten []int
	inForce   int // the step from which the failure should be impossible
}

func readSession(d *digest.Digest, l *Lesson, accepted rule.Moment) (part sessionPart) {
	at := spoken{inForce: math.MaxInt}
	for _, a := range d.Advised {
		if a.Lesson == l.ID && accepted.Precedes(d.ID, a.N, a.Time) {
			part.note(a, &at)
		}
	}
	if part.guarded > 0 { // insisting answers the one stop, however often the command then runs
		part.overridden = min(part.overridden, part.fired)
		part.worked += max(part.guarded-part.overridden, 0)
	}
	setsUp := !l.Rule.Shell.IsZero()
	part.lackedSetUp = setsUp && at.inForce == math.MaxInt
	for i := range d.Incidents {
		switch in := &d.Incidents[i]; {
		case !in.HasAny(l.Signatures):
		case !accepted.Precedes(d.ID, in.From, in.Time):
			part.failedBefore = true
		case setsUp && in.From < at.inForce:
		case l.Rule.Require.Run != "": // a check that fails is what it is run for
			part.failedSince = true
		default:
			inSpite := in.From >= at.inForce || slices.Contains(at.rewritten, in.From)
			isMeant := l.When == rule.When{} // or it may be a failure that the advice is not for
			part.failedSince = true
			part.relapsed = part.relapsed || inSpite || !slices.Contains(at.excused, in.From) && (isMeant || part.recalled > 0)
		}
	}
	return part
}

func (part *sessionPart) note(a digest.Advised, at *spoken) {
	switch {
	case a.Guarded:
		part.guarded, part.fired, part.attempted = part.guarded+1, part.fired+1, true
		at.inForce = min(at.inForce, a.N+1)
	case a.Did == "":
		part.recalled++
		at.excused = append(at.excused, a.N)
	case a.Did == session.Unread:
		at.excused = append(at.excused, a.N)
	case a.Did == session.Rewrote:
		part.fired, part.worked, part.failed, part.attempted = part.fired+1, part.worked+a.Passed, part.failed+a.Failed, true
		at.rewritten = append(at.rewritten, a.N)
	case a.Did == session.SetUp: // most failures after it are none of its doing
		part.fired, part.worked = part.fired+a.Calls, part.worked+a.Passed
		at.inForce = min(at.inForce, a.N)
	case a.Did == session.Held:
		part.fired, part.attempted = part.fired+1, true
	case a.Did == session.Obeyed:
		part.worked++
	case a.Did == session.Overridden:
		part.overridden++
	}
}

func (part sessionPart) verdict() Verdict {
	switch {
	case part.relapsed:
		return Recurred
	case part.recalled > 0 || part.attempted:
		return Caught
	}
	return Held
}
