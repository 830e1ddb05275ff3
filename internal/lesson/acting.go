package lesson

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/digest"
	"retro/internal/rule"
)

// An approvedRule is a lesson in force, with as much of its rule as is approved.
type approvedRule struct {
	lesson          *Lesson
	whole, approved rule.Rule
}

// approvedRules returns those of all the project's checkouts, so that a worktree
// whose branch lacks a lesson does not switch it off for the others. Of two for
// one failure, the one that should act comes first.
func (set *Set) approvedRules() (rules []approvedRule) {
	if len(set.Approvals) == 0 {
		return nil
	}
	for _, dir := range append([]*Dir{set.Dir}, set.Elsewhere()...) {
		for _, l := range dir.Lessons {
			if _, known := set.Approvals[l.ID]; known && l.InForce() {
				approved, _ := set.Approvals.Of(l)
				rules = append(rules, approvedRule{l, l.Summary().Rule(), approved})
			}
		}
	}
	isLatest := func(r approvedRule) bool { return r.approved.Equal(set.Approvals[r.lesson.ID].Rule) }
	slices.SortStableFunc(rules, func(a, b approvedRule) int {
		return cmp.Or(precedence(a.lesson, b.lesson), trueFirst(isLatest(a), isLatest(b)))
	})
	return rules
}

// withoutRepeats returns r less the signatures, guard and spec that the earlier rules have.
func withoutRepeats(r rule.Rule, earlier []rule.Rule) rule.Rule {
	r.Signatures = slices.Clone(r.Signatures)
	for _, other := range earlier {
		if other.When == r.When || other.When == (rule.When{}) {
			r.Signatures = slices.DeleteFunc(r.Signatures, func(s string) bool { return slices.Contains(other.Signatures, s) })
		}
		if r.Spec.Equal(other.Spec) {
			r.Spec = rule.Spec{}
		}
		if r.Guard == other.Guard {
			r.Guard = ""
		}
	}
	return r
}

// acting returns the rules that act on this machine, and the lessons that do all that they say.
func (set *Set) acting() (rules []rule.Rule, inFull map[string]bool) {
	inFull = map[string]bool{}
	for _, r := range set.approvedRules() {
		left := withoutRepeats(r.approved, rules)
		if left.Acts() {
			rules = append(rules, left)
		}
		if left.Equal(r.whole) {
			inFull[r.lesson.ID] = true
		}
	}
	return rules, inFull
}

// Rules returns the rules that act on this machine. No two answer the same failure or do the same.
func (set *Set) Rules() []rule.Rule {
	rules, _ := set.acting()
	return rules
}

// NoteSwitches puts into the Approvals which rules have gone off or come back
// on, and reports whether any has. recallOff is since when no rule is applied,
// or zero if they are.
func (set *Set) NoteSwitches(recallOff time.Time) (changed bool) {
	_, inFull := set.acting()
	now := set.Sessions.Moment(set.Now)
	for id, approval := range set.Approvals {
		if !approval.Rule.Acts() {
			continue
		}
		on, at := inFull[id] && recallOff.IsZero(), now
		if !recallOff.IsZero() && recallOff.Before(now.At) {
			at = rule.Moment{At: recallOff.UTC().Truncate(time.Second)}
		}
		if approval.Switch(on, at) {
			set.Approvals[id], changed = approval, true
		}
	}
	return changed
}

// offPeriods is when a lesson in force could not have ended its failure on this machine.
func (set *Set) offPeriods(l *Lesson) []rule.Period {
	approval := set.Approvals[l.ID]
	if approval.Since.At.IsZero() && l.Summary().Rule().Acts() {
		return []rule.Period{{}} // always, since it was never approved here
	}
	return approval.Off
}

// wasOff reports whether any of a session's work may fall in one of the periods.
func wasOff(d *digest.Digest, off []rule.Period) bool {
	return slices.ContainsFunc(off, func(p rule.Period) bool {
		beganAfter := !p.To.At.IsZero() && p.To.Precedes(d.ID, d.FirstWork, d.Began)
		return p.From.Precedes(d.ID, d.LastWork, d.Ended) && !beganAfter
	})
}
