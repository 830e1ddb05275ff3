package retro

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"retro/internal/host"
	"retro/internal/memory"
	"retro/internal/store"
)

// Proposed is a change to memory that waits for a person's approval.
type Proposed struct {
	ProposalID string           `json:"proposal_id"`
	Diff       string           `json:"diff"`
	Similar    []memory.Similar `json:"similar" jsonschema_description:"Existing memories that say much the same"`
	Warnings   []string         `json:"warnings"`
}

// memoryFolder returns the folder that the host reads for this project.
func (s *Service) memoryFolder() (folder memory.Folder, problems []string, err error) {
	var place host.MemoryPlace
	if h, ok := s.host.(host.Memory); ok {
		place = h.Memory(s.root, s.workDir)
	}
	if place.Dir == "" {
		return folder, nil, errors.New("cannot tell where " + s.host.Name() + " keeps memory: set HOME")
	}
	return memory.Folder{Dir: place.Dir, Journal: s.store.JournalDir(place.Dir), Project: s.root, Off: place.Off}, place.Problems, nil
}

// Recover finishes or undoes a change that a killed process left half made.
func (s *Service) Recover() error {
	folder, _, err := s.memoryFolder()
	if err != nil {
		return err
	}
	return folder.Recover()
}

// ProposeMemory works out a change and keeps it for ApplyMemory.
func (s *Service) ProposeMemory(req memory.Request) (Proposed, error) {
	folder, problems, err := s.memoryFolder()
	if err != nil {
		return Proposed{}, err
	}
	proposal, err := folder.Propose(req, s.now())
	if err != nil {
		return Proposed{}, err
	}
	data, err := json.Marshal(proposal)
	if err != nil {
		return Proposed{}, err
	}
	if err := s.store.SaveProposal(store.ID(proposal.ID), data); err != nil {
		return Proposed{}, fmt.Errorf("keeping the proposal: %w", err)
	}
	return Proposed{proposal.ID, proposal.Diff, first(proposal.Similar, 10), first(slices.Concat(proposal.Warnings, problems), 20)}, nil
}

// ApplyMemory writes the proposals, all or none. shown is the diff that the
// person saw in the dialog, and must be that of the proposals.
func (s *Service) ApplyMemory(ids []string, shown string) ([]memory.Applied, error) {
	diff, err := s.store.Diff(ids)
	if err != nil {
		return nil, err
	}
	if err := checkShown(shown, diff); err != nil {
		return nil, err
	}
	var proposals []memory.Proposal
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		proposal, err := s.proposal(id)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, proposal)
	}
	folder, _, err := s.memoryFolder()
	if err != nil {
		return nil, err
	}
	applied, err := folder.Apply(proposals, s.now())
	for _, a := range applied {
		s.NoteFault("apply_memory", s.store.RetireProposal(store.ID(a.ProposalID)))
	}
	return applied, err
}

func (s *Service) proposal(id string) (proposal memory.Proposal, err error) {
	data, err := s.store.Proposal(id)
	if err != nil {
		return proposal, err
	}
	if err := json.Unmarshal(data, &proposal); err != nil {
		return proposal, fmt.Errorf("proposal %s is damaged (%w): propose the change again", id, err)
	}
	return proposal, nil
}

// checkShown refuses an approval that was given for other text than diff.
func checkShown(shown, diff string) error {
	switch shown {
	case diff:
		return nil
	case "":
		return errors.New("nothing was written: diff is missing, so the dialog did not show the change. " +
			"Retro's hook fills it in; check that the plugin's hooks are running")
	}
	return errors.New("nothing was written: diff differs from the real change, so the dialog showed something else. " +
		"Call again without diff, and retro's hook fills it in")
}
