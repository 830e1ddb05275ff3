package queue

import (
	"slices"

	"retro/internal/digest"
	"retro/internal/store"
)

// maxTries is how often analysts may take a session without a result before it is set aside.
const maxTries = 3

// Prompts stands in the ledger for the analysis of a project's prompts. Its
// progress counts prompts, and not steps.
const Prompts store.ID = "recent-prompts"

// Progress is how far a session has been handled. Nothing else works that out from the ledgers.
type Progress struct {
	Reviewed int         // the last step that a retro covered
	Waits    bool        // for a retro
	Worthy   store.Entry // if it waits, its latest reason to
	Analysed int         // the last step that an analyst gave a result for
	Claimed  int         // the last step that an analyst has taken since, with no result yet
	Tries    int         // how many analysts have

	wasReviewed bool
}

// ReviewedWith is Reviewed for a session whose first steps were imported. They
// are a baseline: a session that is resumed earns its retro anew.
func (p Progress) ReviewedWith(imported int) int { return max(p.Reviewed, imported) }

// IsDue reports whether the session has unanalysed steps that could be evidence.
func (p Progress) IsDue(d *digest.Digest) bool {
	return !d.Swept && d.LastWork > p.Analysed && (d.Calls > 0 || d.Prompts > 1 || d.Signals > 0)
}

// IsSetAside reports whether analysts have failed on the session too often. That holds until it grows.
func (p Progress) IsSetAside(d *digest.Digest) bool {
	return p.Tries >= maxTries && d.LastWork <= p.Claimed
}

func (p *Progress) addProcessed(e store.Entry) {
	p.Reviewed, p.wasReviewed = max(p.Reviewed, e.Upto), true
}

// addWorthy must follow every addProcessed.
func (p *Progress) addWorthy(e store.Entry) {
	if e.Upto == store.NoUpto {
		e.Upto = 0 // any retro covers a line that does not say how far it saw
	}
	if !p.wasReviewed || e.Upto > p.Reviewed {
		p.Waits, p.Worthy = true, e
	}
}

func (p *Progress) addAnalysed(e store.Entry) {
	if e.Event == store.Handed {
		p.Claimed, p.Tries = e.Upto, p.Tries+1
	} else {
		p.Analysed, p.Claimed, p.Tries = max(p.Analysed, e.Upto), 0, 0
	}
}

// A Table is the progress of every session.
type Table struct {
	byID    map[store.ID]*Progress
	waiting []*Progress // oldest first
}

// Of returns one session's progress.
func (t Table) Of(id store.ID) Progress {
	if p := t.byID[id]; p != nil {
		return *p
	}
	return Progress{}
}

// Waiting returns the sessions of all projects that wait for a retro, oldest first.
func (t Table) Waiting() []*Progress { return t.waiting }

// WaitingIn is Waiting for one project. A session whose project is unknown waits in all.
func (t Table) WaitingIn(root string) []*Progress {
	return slices.DeleteFunc(slices.Clone(t.waiting), func(p *Progress) bool { return p.Worthy.Project != "" && p.Worthy.Project != root })
}

func newTable(processed, worthy []store.Entry) Table {
	t := Table{byID: make(map[store.ID]*Progress, len(worthy))}
	for _, e := range processed {
		t.at(e.ID).addProcessed(e)
	}
	for _, e := range worthy {
		p := t.at(e.ID)
		waited := p.Waits
		p.addWorthy(e)
		if p.Waits && !waited {
			t.waiting = append(t.waiting, p)
		}
	}
	return t
}

func (t Table) at(id store.ID) *Progress {
	if t.byID[id] == nil {
		t.byID[id] = new(Progress)
	}
	return t.byID[id]
}
