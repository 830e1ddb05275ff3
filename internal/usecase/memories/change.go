// Package memories lists the project's memory folder, and changes it with the person's approval.
package memories

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"retro/internal/approval"
	"retro/internal/host"
	"retro/internal/memory"
	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Proposed is a change to memory that waits for a person's approval.
type Proposed struct {
	ProposalID string           `json:"proposal_id"`
	Diff       string           `json:"diff"`
	Similar    []memory.Similar `json:"similar" jsonschema_description:"Existing memories that say much the same"`
	Warnings   []string         `json:"warnings"`
}

// findFolder returns the folder that the host reads for this project.
func findFolder(ws workspace.Workspace) (folder memory.Folder, problems []string, err error) {
	var place host.MemoryPlace
	if h, ok := ws.Host.(host.Memory); ok {
		place = h.Memory(ws.Root, ws.WorkDir)
	}
	if place.Dir == "" {
		return folder, nil, errors.New("cannot tell where " + ws.Host.Name() + " keeps memory: set HOME")
	}
	return memory.Folder{Dir: place.Dir, Journal: journalOf(ws, place.Dir), Project: ws.Root, Off: place.Off}, place.Problems, nil
}

// journalOf returns the journal of a memory folder. If the person renamed that
// folder along with the project, it is the one from before.
func journalOf(ws workspace.Workspace, dir string) string {
	journal := ws.Store.JournalDir(dir)
	registry, _ := ws.Store.Registry() // without it no move is known
	known := registry.At(ws.Root)
	h, hasMemory := ws.Host.(host.Memory)
	if known == nil || !hasMemory || !project.IsGone(journal) {
		return journal
	}
	for _, former := range slices.Backward(known.Former) {
		old := h.Memory(former.Root, former.Root).Dir
		if project.IsGone(old) && !project.IsGone(ws.Store.JournalDir(old)) {
			return ws.Store.JournalDir(old)
		}
	}
	return journal
}

// writableFolder is findFolder for a change, whose journal lies in the data folder.
func writableFolder(ws workspace.Workspace) (folder memory.Folder, problems []string, err error) {
	if err := ws.Store.Writable(); err != nil {
		return folder, nil, err
	}
	return findFolder(ws)
}

// Recover finishes or undoes a change that a killed process left half made.
func Recover(ws workspace.Workspace) error {
	folder, _, err := writableFolder(ws)
	if err != nil {
		return err
	}
	return folder.Recover()
}

// Propose works out a change and keeps it for Apply.
func Propose(ws workspace.Workspace, req memory.Request) (Proposed, error) {
	folder, problems, err := writableFolder(ws)
	if err != nil {
		return Proposed{}, err
	}
	proposal, err := folder.Propose(req, ws.Now())
	if err != nil {
		return Proposed{}, err
	}
	kept := struct {
		memory.Proposal
		By string `json:"by,omitempty"`
	}{proposal, ws.Store.Proposals().Author("propose_memory", ws.Now())}
	if err := ws.Store.Proposals().Save(store.ID(proposal.ID), kept); err != nil {
		return Proposed{}, fmt.Errorf("keeping the proposal: %w", err)
	}
	return Proposed{proposal.ID, proposal.Diff, view.First(proposal.Similar, 10), view.First(slices.Concat(proposal.Warnings, problems), 20)}, nil
}

// Apply writes the proposals, all or none, once the person has approved them.
func Apply(ctx context.Context, ws workspace.Workspace, change approval.Memories, shown string) (applied []memory.Applied, err error) {
	folder, _, err := writableFolder(ws)
	if err != nil {
		return nil, err
	}
	approved, err := approval.Request{Store: ws.Store, Root: ws.Root, Change: change, Shown: shown}.Ask(ctx, ws.Host)
	if err != nil {
		return nil, err
	}
	ids := change.IDs()
	proposals := make([]memory.Proposal, len(ids))
	for i, id := range ids {
		if err := ws.Store.Proposals().Read(id, &proposals[i]); err != nil {
			return nil, err
		}
	}
	err = approved.Write(func() (err error) {
		applied, err = folder.Apply(proposals, ws.Now())
		return err
	})
	for _, a := range applied {
		ws.NoteFault("apply_memory", ws.Store.Proposals().MarkApplied(store.ID(a.ProposalID)))
	}
	return applied, err
}
