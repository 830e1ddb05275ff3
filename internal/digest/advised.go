package digest

import (
	"slices"
	"time"

	"retro/internal/failure"
	"retro/internal/session"
)

// Advised is a step at which a lesson spoke or acted.
type Advised struct {
	Lesson  string       `json:"lesson"`
	N       int          `json:"n"`
	Time    time.Time    `json:"ts"`
	Guarded bool         `json:"guarded,omitempty"` // it stopped the call
	Did     session.Deed `json:"did,omitempty"`     // with neither, it gave advice

	// These count the calls that a rule changed: one that it rewrote, or all after it set up the shell.
	Calls  int `json:"calls,omitempty"`
	Passed int `json:"passed,omitempty"`
	Failed int `json:"failed,omitempty"` // less red tests, checks and crashes of the code, which ran as they should
}

func advised(work []session.Step) (all []Advised) {
	var setUp []int // indexes in all
	for _, step := range work {
		stopped := step.Outcome == session.Guarded
		if step.Lesson != "" && (!stopped || len(step.Acts) == 0) {
			all = append(all, Advised{Lesson: step.Lesson, N: step.N, Time: step.Time, Guarded: stopped})
		}
		var changed []int
		for _, act := range step.Acts {
			switch act.Did {
			case session.Rewrote:
				changed = append(changed, len(all))
			case session.SetUp: // again after a compaction, which ends the earlier count
				setUp = append(slices.DeleteFunc(setUp, func(i int) bool { return all[i].Lesson == act.Lesson }), len(all))
			}
			all = append(all, Advised{Lesson: act.Lesson, N: step.N, Time: step.Time, Guarded: act.Did == session.Stopped, Did: act.Did})
		}
		if changed = append(changed, setUp...); len(changed) > 0 && step.Op == session.Shell && step.Outcome.Ran() {
			cause, failed := failure.Of(step)
			for _, i := range changed {
				all[i].count(cause, failed)
			}
		}
	}
	return all
}

func (a *Advised) count(cause failure.Cause, failed bool) {
	a.Calls++
	switch {
	case !failed:
		a.Passed++
	case cause.Kind != failure.Test && cause.Kind != failure.Routine && !cause.IsCrash():
		a.Failed++
	}
}
