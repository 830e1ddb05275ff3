package memories

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"retro/internal/memory"
	"retro/internal/view"
	"retro/internal/workspace"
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

// List lists the memory folder, from its memory number offset.
func List(ws workspace.Workspace, offset int) (Memories, error) {
	listing, problems, err := Listing(ws)
	if err != nil {
		return Memories{}, err
	}
	all := listing.Memories
	if offset < 0 || offset > len(all) {
		return Memories{}, fmt.Errorf("offset is %d, but there are %d memories", offset, len(all))
	}
	page := Memories{Listing: listing, Total: len(all), Warnings: view.First(problems, 10)}
	page.Pending, err = pending(ws, listing)
	if err != nil {
		return Memories{}, err
	}
	page.Memories = []memory.Memory{}
	room := view.MaxResult - view.Size(page)
	for i, m := range all[offset:] {
		room -= view.Size(m) + 1
		if room < 0 && i > 0 {
			page.Next = offset + i
			break
		}
		page.Memories = append(page.Memories, m)
	}
	return page, nil
}

// Listing describes the memory folder, and names the host's settings for it that have no effect.
func Listing(ws workspace.Workspace) (listing memory.Listing, faults []string, err error) {
	folder, faults, err := findFolder(ws)
	if err == nil {
		listing, err = folder.List()
	}
	return listing, faults, err
}

func pending(ws workspace.Workspace, listing memory.Listing) ([]PendingProposal, error) {
	ids, err := ws.Store.Proposals().Pending()
	var pending []PendingProposal
	for _, id := range ids {
		var p memory.Proposal
		err := ws.Store.Proposals().Read(string(id), &p) // a damaged one is named if it is applied
		applied := slices.ContainsFunc(listing.History, func(e memory.Event) bool { return e.ProposalID == p.ID })
		if err == nil && !applied && p.Dir == listing.Dir && ws.Now().Sub(p.Created) < pendingFor {
			pending = append(pending, PendingProposal{p.ID, p.Action, p.Name, view.Time(p.Created)})
		}
	}
	slices.SortFunc(pending, func(a, b PendingProposal) int {
		return cmp.Or(cmp.Compare(b.Created, a.Created), cmp.Compare(a.Name, b.Name))
	})
	return view.First(pending, 20), err
}
