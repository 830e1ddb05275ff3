package retro

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retro/internal/memory"
	"retro/internal/view"
)

// pendingFor is how long a proposal that nobody applied is still listed.
const pendingFor = 24 * time.Hour

// Memories is one page of the project's memory folder.
type Memories struct {
	memory.Listing
	Total    int               `json:"total" jsonschema_description:"How many memories there are, listed or not"`
	Next     int               `json:"next,omitempty" jsonschema_description:"The offset of the memories that were left out"`
	Pending  []PendingProposal `json:"pending" jsonschema_description:"Proposals of the last day that were not applied, newest first"`
	Warnings []string          `json:"warnings"`
}

// A PendingProposal is a change that was proposed and not applied.
type PendingProposal struct {
	ProposalID string `json:"proposal_id"`
	Action     string `json:"action"`
	Name       string `json:"name"`
	Created    string `json:"created"`
}

// Memories lists the memory folder, from its memory number offset.
func (s *Service) Memories(offset int) (Memories, error) {
	listing, problems, err := s.MemoryListing()
	if err != nil {
		return Memories{}, err
	}
	all := listing.Memories
	if offset < 0 || offset > len(all) {
		return Memories{}, fmt.Errorf("offset is %d, but there are %d memories", offset, len(all))
	}
	page := Memories{Listing: listing, Total: len(all), Warnings: first(problems, 10)}
	if page.Pending, err = s.pending(listing); err != nil {
		return Memories{}, err
	}
	page.Memories = []memory.Memory{}
	room := maxResult - view.Size(page)
	for i, m := range all[offset:] {
		if room -= view.Size(m) + 1; room < 0 && i > 0 {
			page.Next = offset + i
			break
		}
		page.Memories = append(page.Memories, m)
	}
	return page, nil
}

func (s *Service) pending(listing memory.Listing) ([]PendingProposal, error) {
	ids, err := s.store.PendingProposals()
	var pending []PendingProposal
	for _, id := range ids {
		p, err := s.proposal(string(id))
		applied := slices.ContainsFunc(listing.History, func(e memory.Event) bool { return e.ProposalID == p.ID })
		if err == nil && !applied && p.Dir == listing.Dir && s.now().Sub(p.Created) < pendingFor {
			pending = append(pending, PendingProposal{p.ID, p.Action, p.Name, timeText(p.Created)})
		}
	}
	slices.SortFunc(pending, func(a, b PendingProposal) int {
		return cmp.Or(cmp.Compare(b.Created, a.Created), cmp.Compare(a.Name, b.Name))
	})
	return first(pending, 20), err
}
