package lesson

import "retro/internal/rule"

// A State is what a lesson does on this machine.
type State string

// The states.
const (
	On          State = "on"
	SwitchedOff State = "switched_off"
	Changed     State = "changed"    // since it was approved, so that some or all of it is off
	Unapproved  State = "unapproved" // it came by git
	Duplicate   State = "duplicate"  // another acts in its place
	Inert       State = "inert"      // it is not accepted, or has nothing to switch on
)

// State says what a lesson does on this machine.
func (set *Set) State(l *Lesson) State {
	approval, whole := set.home(l).Approvals[l.ID], l.Summary().Rule()
	approved, acts := set.Approved(l)
	switch {
	case !l.InForce():
		return Inert
	case l.Fault != nil && approval.Rule.Acts() && !approved.Equal(approval.Rule):
		return Changed
	case !whole.Acts():
		return Inert
	case set.Awaits(l) && approval.Rule.Acts():
		return Changed
	case set.Awaits(l):
		return Unapproved
	case !acts:
		return SwitchedOff
	case !approved.Prevents() && set.DuplicateOf(l) != nil:
		return Duplicate
	}
	return On
}

// SwitchOff takes this machine's approval away, and leaves the lesson's file as it is.
// It keeps when the lesson was on, so that its outcome stands.
func (set *Set) SwitchOff(l *Lesson) {
	approvals := set.home(l).Approvals
	off := rule.Approval{Passed: l.Summary().Rule(), Since: approvals[l.ID].Since, Off: approvals[l.ID].Off}
	if !off.Since.At.IsZero() {
		off.Switch(false, set.Sessions.Moment(set.Now))
	}
	approvals[l.ID] = off
}
