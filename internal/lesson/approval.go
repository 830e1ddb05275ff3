package lesson

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"retro/internal/rule"
	"retro/internal/textfile"
)

// Approvals is what the person has said yes to on this machine, by lesson.
type Approvals map[string]rule.Approval

// Summary is the lesson as the dialog shows it.
func (l *Lesson) Summary() rule.Summary {
	return rule.Summary{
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
	approved := l.Summary().Rule().Within(approval.Rule)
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

// Decide applies a decision that the person made at the dialog.
func (set *Set) Decide(l *Lesson, d rule.Decision) {
	now, approval := set.Sessions.Moment(set.Now), set.Approvals[l.ID]
	switch {
	case d.Decision == rule.Accept:
		summary := l.Summary().After(d)
		l.Proposal, l.Advice, l.Guard = Proposal{summary.Target, summary.Change}, summary.Advice, summary.Guard
		if l.Status != Accepted {
			l.Set(Accepted, now, "")
			approval = rule.Approval{Target: set.fingerprint(l)}
		}
		if approval.Since.At.IsZero() {
			approval.Since = now
		}
		approval.Rule, approval.Passed = summary.Rule(), rule.Rule{}
		set.Approvals[l.ID] = approval
	case d.Decision == rule.Reject:
		delete(set.Approvals, l.ID)
		if l.Status != Rejected {
			l.Set(Rejected, now, "")
		}
	case l.Status == Accepted:
		set.Approvals[l.ID] = rule.Approval{Passed: l.Summary().Rule()}
	default:
		if set.Approvals.Awaits(l) { // it reopened, and is off here
			approval.Passed = l.Summary().Rule()
			set.Approvals[l.ID] = approval
		}
		if l.Status != Later {
			l.Set(Later, now, "")
		}
	}
}

// Unfixed reports whether the file that an accepted lesson should have changed
// is as it was. It says so up to the end of the next retro, and then lets go.
func (set *Set) Unfixed(l *Lesson) bool {
	approval := set.Approvals[l.ID]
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
	if !filepath.IsLocal(target) || target[0] == '~' {
		return ""
	}
	content, err := textfile.Read(filepath.Join(set.Checkout, target))
	switch {
	case err == nil:
		return fmt.Sprintf("%x", sha256.Sum256(content))
	case os.IsNotExist(err) && filepath.Ext(target) != "" && !strings.Contains(target, " "):
		return "absent"
	}
	return ""
}
