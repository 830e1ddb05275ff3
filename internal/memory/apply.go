package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Applied is the outcome of one proposal.
type Applied struct {
	ProposalID string `json:"proposal_id" jsonschema_description:"The proposal that was applied."`
	Action     string `json:"action" jsonschema_description:"new, strengthen, stale, delete or revert."`
	Name       string `json:"name" jsonschema_description:"The memory's file name without .md."`
	Path       string `json:"path" jsonschema_description:"The file that was written or removed."`
	Already    bool   `json:"already_applied,omitempty" jsonschema_description:"An earlier call applied this proposal, so nothing was written now."`
}

// Apply makes all of the proposed changes, in order, or none of them. It
// refuses if a memory or its index line is no longer as its proposal saw it, or
// if the index would not hold the result. A proposal that was applied before is
// reported as such and not written again.
func (f Folder) Apply(proposals []Proposal, now time.Time) ([]Applied, error) {
	if len(proposals) == 0 {
		return nil, errors.New("no proposal to apply: give at least one id from propose_memory")
	}
	unlock, err := f.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := f.recoverLocked(); err != nil {
		return nil, err
	}

	tx, applied, err := f.prepare(proposals, now)
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if err := f.commit(tx); err != nil {
		return nil, err
	}
	return applied, nil
}

// prepare works out all that the proposals write.
func (f Folder) prepare(proposals []Proposal, now time.Time) (*transaction, []Applied, error) {
	s, err := f.read()
	if err != nil {
		return nil, nil, err
	}
	tx := &transaction{Seq: s.history.last + 1}
	var applied []Applied
	var changes []*change
	for _, p := range proposals {
		if slices.ContainsFunc(applied, func(a Applied) bool { return a.ProposalID == p.ID }) {
			continue
		}
		result := Applied{ProposalID: p.ID, Action: p.Action, Name: p.Name, Path: f.path(p.Name + extension), Already: s.history.has(p.ID)}
		applied = append(applied, result)
		switch {
		case p.Dir != f.Dir:
			return nil, nil, fmt.Errorf("proposal %s is for %s, but this project's memory is in %s: propose again", p.ID, p.Dir, f.Dir)
		case s.history.reverted(p.ID):
			return nil, nil, fmt.Errorf("proposal %s was applied and then reverted: propose again", p.ID)
		case result.Already:
			continue
		case slices.ContainsFunc(changes, func(c *change) bool { return strings.EqualFold(c.Name, p.Name) }):
			return nil, nil, fmt.Errorf("two of the proposals change %q: apply only one", p.Name)
		}

		// Retro made the index if there was none, or if it made the one that is still in use.
		ownIndex := !s.hasIndex || s.index.String() != "" && s.history.ownsIndex()
		c, err := s.replan(p)
		if err != nil {
			return nil, nil, err
		}
		changes = append(changes, c)
		r := newRecord(p.ID, c, now, ownIndex)
		s.history.records = append(s.history.records, r)
		tx.Records = append(tx.Records, r)
	}
	if err := s.checkFit(changes...); err != nil {
		return nil, nil, err
	}
	tx.Writes = s.writes(changes)
	return tx, applied, nil
}

// replan plans p again, and makes sure that it is the change that was approved.
func (s *snapshot) replan(p Proposal) (*change, error) {
	if s.file(p.Name).sum() != p.Base {
		return nil, fmt.Errorf("%q changed after proposal %s was made: read it and propose again", p.Name, p.ID)
	}
	c, err := s.plan(p.Request, p.Created)
	if err != nil {
		return nil, fmt.Errorf("proposal %s: %w", p.ID, err)
	}
	if s.diff(c, p.Warnings) != p.Diff {
		return nil, fmt.Errorf("proposal %s no longer comes out as its diff, as when the line for %q in MEMORY.md has changed: propose again", p.ID, p.Name)
	}
	return c, nil
}

// writes orders the files so that at no moment does the index point to a file
// that is not there.
func (s *snapshot) writes(changes []*change) []write {
	var writes, removals []write
	for _, c := range changes {
		w := write{Path: s.path(c.Name + extension), Before: c.before, After: c.after}
		if c.after == nil {
			removals = append(removals, w)
		} else {
			writes = append(writes, w)
		}
	}
	writes = append(writes, write{Path: s.indexPath, Index: true, Before: s.indexWas, After: s.indexNow()})
	return slices.DeleteFunc(append(writes, removals...), func(w write) bool { return w.Before.sum() == w.After.sum() })
}
