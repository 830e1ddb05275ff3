package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"time"

	"retro/internal/ask"
)

// A rewording is a report's words in the place of a lesson's own.
type rewording struct {
	Statement string    `yaml:"statement"`
	Proposal  Proposal  `yaml:"proposal"`
	Replaces  string    `yaml:"replaces"` // the Reported of the lesson's file
	At        time.Time `yaml:"at"`
}

// wordsHash is what Reported holds until a person changes the lesson's words.
func (l *Lesson) wordsHash() string {
	sum := sha256.Sum256([]byte(l.Statement + "\x00" + l.Proposal.Target + "\x00" + l.Proposal.Change))
	return hex.EncodeToString(sum[:4])
}

// Reword gives a lesson the statement and proposal of a report on a session. Its
// error says why the words are the person's, and so stay. isTracked is as for
// Record: the words for such a file go into the session's addition.
func (set *Set) Reword(l *Lesson, report Lesson, session string, isTracked func(path string) bool) (changed bool, err error) {
	recorded := l.recorded
	isDecision := func(e Event) bool { return e.Status.IsDecided() || e.Status == Later }
	switch {
	case l.Statement == report.Statement && l.Proposal == report.Proposal:
		return false, nil
	case l.isUsers || isDecision(Event{Status: l.Status}) || slices.ContainsFunc(l.History, isDecision):
		return false, errors.New("the person has decided on it")
	case l.Status == Evicted:
		return false, errors.New("it is not open")
	case recorded.Reported != recorded.wordsHash():
		return false, errors.New("they may have been written by hand")
	}
	r := rewording{Statement: report.Statement, Proposal: report.Proposal, Replaces: recorded.Reported, At: set.Now.UTC().Truncate(time.Millisecond)}
	if len(recorded.additions) > 0 || recorded.file != nil && isTracked(l.Path()) {
		recorded.additionFor(session).Reworded = &r
	} else {
		recorded.reword(r)
		recorded.Reported = recorded.wordsHash()
	}
	*l = *set.withSeen(recorded)
	return true, nil
}

// rewordings returns those of a lesson's additions, oldest first. A person's edit
// or acceptance overrides them all, also one that another clone made meanwhile.
func (l *Lesson) rewordings() (all []rewording) {
	for _, a := range l.additions {
		if r := a.Reworded; r != nil && strings.TrimSpace(r.Statement) != "" && r.Replaces == l.wordsHash() && !l.InForce() {
			all = append(all, *r)
		}
	}
	slices.SortStableFunc(all, func(a, b rewording) int { return a.At.Compare(b.At) })
	return all
}

// reword replaces the lesson's words. A fix that was really another stays as an alternative.
func (l *Lesson) reword(r rewording) {
	former := l.Proposal
	l.Statement, l.Proposal = r.Statement, r.Proposal
	l.Alternatives = slices.DeleteFunc(l.Alternatives, r.Proposal.isSame)
	l.propose(former)
}

// isSame reports whether two proposals are one fix, in whatever words.
func (p Proposal) isSame(other Proposal) bool {
	return p.Change == other.Change || p.Target == other.Target && ask.Same(p.Change, other.Change)
}

// paraphrased returns the lesson that plainly says what a report on a session
// does, or nil. It is never one that began with that session, since whoever gave
// two ids there meant two things, nor one about another failure.
func (set *Set) paraphrased(report Lesson, session string) *Lesson {
	for _, l := range set.All() {
		isSibling := len(l.Evidence) > 0 && l.Evidence[0].Session == session
		if !isSibling && (len(l.Signatures) == 0 || len(report.Signatures) == 0) && ask.Same(l.Statement, report.Statement) {
			return l
		}
	}
	return nil
}

// Resembling returns the first of some other lessons that has much the same words as l, or nil.
// That is too little to merge them by, and enough for a reader to compare them.
func (l *Lesson) Resembling(others []*Lesson) *Lesson {
	const enough = 0.5
	for _, other := range others {
		if other != l && ask.Likeness(l.Statement+" "+l.Proposal.Change, other.Statement+" "+other.Proposal.Change) >= enough {
			return other
		}
	}
	return nil
}
