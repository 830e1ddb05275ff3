package lesson

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"retro/internal/recall"
	"retro/internal/textfile"
)

// Approvals is what the person has said yes to on this machine, by lesson. A
// lesson's file cannot hold it, because a file can come from anyone.
type Approvals map[string]Approval

// An Approval is a yes to a lesson's exact words.
type Approval struct {
	Rule  recall.Rule `json:"rule"`
	Since Event       `json:"since"`
	// Passed is a wording that the person left off, and is not asked about again.
	Passed recall.Rule `json:"passed,omitzero"`
	// Target is the fingerprint of the file to fix, as it was on acceptance.
	Target string `json:"target,omitempty"`
	Retros int    `json:"retros,omitempty"` // that have ended since, up to two
}

// Card is the lesson as the dialog shows it.
func (l *Lesson) Card() recall.Card {
	return recall.Card{
		ID: l.ID, Status: string(l.Status), Statement: l.Statement, Target: l.Proposal.Target, Change: l.Proposal.Change,
		Advice: l.Advice, Guard: l.Guard, Signatures: l.Signatures, Sessions: l.Recurrence, InForce: l.InForce(),
	}
}

// Of returns the approved part of a lesson's rule, and whether that can act.
func (a Approvals) Of(l *Lesson) (recall.Rule, bool) {
	approval, known := a[l.ID]
	if !known || !l.InForce() {
		return recall.Rule{}, false
	}
	rule := l.Card().Rule().Within(approval.Rule)
	return rule, rule.Acts()
}

// Awaits reports whether a lesson in force has a part that is off for want of a yes.
func (a Approvals) Awaits(l *Lesson) bool {
	if !l.InForce() {
		return false
	}
	rule := l.Card().Rule()
	approved, _ := a.Of(l)
	return rule.Acts() && !rule.Equal(approved) && !rule.Equal(a[l.ID].Passed)
}

// Decide applies a decision that the person made at the dialog.
func (b *Book) Decide(l *Lesson, d recall.Decision) {
	now, approval := b.Past.Moment(b.Now), b.Approvals[l.ID]
	switch {
	case d.Decision == recall.Accept:
		card := l.Card().After(d)
		l.Proposal, l.Advice, l.Guard = Proposal{card.Target, card.Change}, card.Advice, card.Guard
		if l.Status != Accepted {
			l.Set(Accepted, now, "")
			approval = Approval{Target: b.fingerprint(l)}
		}
		if approval.Since.At.IsZero() {
			approval.Since = now
		}
		approval.Rule, approval.Passed = card.Rule(), recall.Rule{}
		b.Approvals[l.ID] = approval
	case d.Decision == recall.Reject:
		if delete(b.Approvals, l.ID); l.Status != Rejected {
			l.Set(Rejected, now, "")
		}
	case l.Status == Accepted:
		b.Approvals[l.ID] = Approval{Passed: l.Card().Rule()}
	default:
		if b.Approvals.Awaits(l) { // it reopened, and is off here
			approval.Passed = l.Card().Rule()
			b.Approvals[l.ID] = approval
		}
		if l.Status != Later {
			l.Set(Later, now, "")
		}
	}
}

// Unfixed reports whether the file that an accepted lesson should have changed
// is as it was. It says so up to the end of the next retro, and then lets go.
func (b *Book) Unfixed(l *Lesson) bool {
	approval := b.Approvals[l.ID]
	return l.Status == Accepted && approval.Target != "" && approval.Retros < 2 && approval.Target == b.fingerprint(l)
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
func (b *Book) fingerprint(l *Lesson) string {
	target := l.Proposal.Target
	if !filepath.IsLocal(target) || target[0] == '~' {
		return ""
	}
	content, err := textfile.Read(filepath.Join(b.Checkout, target))
	switch {
	case err == nil:
		return fmt.Sprintf("%x", sha256.Sum256(content))
	case os.IsNotExist(err) && filepath.Ext(target) != "" && !strings.Contains(target, " "):
		return "absent"
	}
	return ""
}
