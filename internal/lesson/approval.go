package lesson

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/rule"
	"retro/internal/textfile"
)

// Approvals is what the person has said yes to on this machine, by lesson.
type Approvals map[string]rule.Approval

// Summary is the lesson as the dialog shows it.
func (l *Lesson) Summary() rule.Summary {
	scope := l.Scope
	if l.isUsers {
		scope = rule.UserScope
	}
	return rule.Summary{
		When: l.When, Spec: l.Rule, Scope: scope,
		ID: l.ID, Status: string(l.Status), Statement: l.Statement, Target: l.Proposal.Target, Change: l.Proposal.Change,
		Advice: l.Advice, Guard: l.Guard, Signatures: l.Signatures, Sessions: l.Recurrence, InForce: l.InForce(),
	}
}

// Of returns the approved part of a lesson's rule, and whether that can act.
func (a Approvals) Of(l *Lesson) (rule.Rule, bool) {
	approval, known := a[l.ID]
	if !known || !l.InForce() {
		return rule.Rule{}, false
	}
	approved := approval.Covered(l.Summary().Rule())
	return approved, approved.Acts()
}

// Awaits reports whether a lesson in force has a part that is off for want of a yes.
func (a Approvals) Awaits(l *Lesson) bool {
	if !l.InForce() {
		return false
	}
	whole := l.Summary().Rule()
	approved, _ := a.Of(l)
	return whole.Acts() && !whole.Equal(approved) && !whole.Equal(a[l.ID].Passed)
}

// decide applies a decision to one of the set's own lessons.
func (set *Set) decide(l *Lesson, d rule.Decision) {
	approval := set.Approvals[l.ID]
	switch {
	case d.Decision == rule.Accept:
		set.accept(l, d)
	case d.Decision == rule.Reject:
		delete(set.Approvals, l.ID)
		if l.Status != Rejected {
			set.change(l, Rejected, "")
		}
	case l.Status == Accepted:
		set.SwitchOff(l)
	default:
		if set.Approvals.Awaits(l) { // it reopened, and is off here
			approval.Passed = l.Summary().Rule()
			set.Approvals[l.ID] = approval
		}
		if l.Status != Later {
			set.change(l, Later, "")
		}
	}
}

func (set *Set) accept(l *Lesson, d rule.Decision) {
	before := l.Summary()
	after := before.After(d)
	isReworded := after.Target != before.Target || after.Change != before.Change || !after.Rule().Equal(before.Rule())
	for _, l := range [...]*Lesson{l, l.recorded} {
		l.Proposal, l.Advice, l.Guard = Proposal{after.Target, after.Change}, after.Advice, after.Guard
		l.Statement, l.Rule, l.When, l.Scope = after.Statement, after.Spec, after.When, ""
		if l.isUsers {
			l.Scope = rule.UserScope
		}
	}
	approval, elsewhere := set.Approvals[l.ID], set.approvedElsewhere(l.ID)
	if l.Status != Accepted {
		set.change(l, Accepted, "")
		if isReworded { // a new fix, which also ends a reopening on other machines
			l.recordStatus()
		}
		approval = rule.Approval{Target: set.fingerprint(l)}
	}
	if approval.Since.At.IsZero() || !approval.Rule.Spec.Equal(after.Spec) { // another rule has its own proof to give
		approval.Since = set.Sessions.Moment(set.Now)
	}
	approval.Rule, approval.Passed = after.Rule(), rule.Rule{}
	approval.Elsewhere = slices.DeleteFunc(elsewhere, approval.Rule.Equal)
	set.Approvals[l.ID] = approval
}

// approvedElsewhere returns the approved wordings of a lesson that other checkouts hold.
func (set *Set) approvedElsewhere(id string) (rules []rule.Rule) {
	for _, dir := range set.Elsewhere() {
		l := dir.Find(id)
		if l == nil {
			continue
		}
		if approved, acts := set.Approvals.Of(l); acts && !slices.ContainsFunc(rules, approved.Equal) {
			rules = append(rules, approved)
		}
	}
	return rules
}

// Unfixed reports whether the file that an accepted lesson should have changed
// is as it was. It says so up to the end of the next retro, and then lets go.
func (set *Set) Unfixed(l *Lesson) bool {
	approval := set.home(l).Approvals[l.ID]
	return l.Status == Accepted && approval.Target != "" && approval.Retros < 2 && approval.Target == set.fingerprint(l)
}

// EndRetro counts the end of a retro toward Unfixed.
func (a Approvals) EndRetro() {
	for id, approval := range a {
		approval.Retros = min(approval.Retros+1, 2)
		a[id] = approval
	}
}

// fingerprint identifies the content of a lesson's target in the checkout, or
// is empty if that is no file of the project.
func (set *Set) fingerprint(l *Lesson) string {
	target := l.Proposal.Target
	if l.isUsers || !filepath.IsLocal(target) || target[0] == '~' {
		return ""
	}
	content, err := textfile.Read(filepath.Join(set.Dir.root, target))
	switch {
	case err == nil:
		return fmt.Sprintf("%x", sha256.Sum256(content))
	case os.IsNotExist(err) && filepath.Ext(target) != "" && !strings.Contains(target, " "):
		return "absent"
	}
	return ""
}
