package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"retro/internal/atomicfile"
	"retro/internal/rawjson"
)

const (
	proposalsDir = "proposals"
	appliedDir   = "applied"
)

func (s Store) proposalPath(id ID) string { return s.path(proposalsDir, string(id)+".json") }

func (s Store) appliedPath(id ID) string { return s.path(proposalsDir, appliedDir, string(id)+".json") }

// SaveProposal keeps a proposed change: a JSON object with a `diff`.
func (s Store) SaveProposal(id ID, proposal []byte) error {
	path := s.proposalPath(id)
	return inFolder(path, func() error { return atomicfile.Write(path, proposal, fileMode) })
}

// Proposal returns what SaveProposal kept.
func (s Store) Proposal(id string) ([]byte, error) {
	valid, err := ParseID(id)
	if err != nil {
		return nil, fmt.Errorf("proposal_ids: %w", err)
	}
	data, err := os.ReadFile(s.proposalPath(valid))
	if errors.Is(err, fs.ErrNotExist) {
		data, err = os.ReadFile(s.appliedPath(valid))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no proposal %q: use a proposal_id that propose_memory returned", id)
	}
	return data, err
}

// PendingProposals returns the ids of the proposals that were not applied.
func (s Store) PendingProposals() (ids []ID, err error) {
	files, err := names(s.path(proposalsDir))
	for _, name := range files {
		if id, ok := idIn(name, "", ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// RetireProposal takes an applied proposal off the pending list. It can still
// be read, so that applying it again is told apart from a wrong id.
func (s Store) RetireProposal(id ID) error {
	if !exists(s.proposalPath(id)) {
		return nil
	}
	return inFolder(s.appliedPath(id), func() error { return os.Rename(s.proposalPath(id), s.appliedPath(id)) })
}

// Diff is the text that the approval dialog shows for these proposals. The
// hook puts it into the call and the server checks it, both from here.
func (s Store) Diff(ids []string) (string, error) {
	if len(ids) == 0 {
		return "", errors.New("proposal_ids is empty: pass the ids that propose_memory returned")
	}
	var diffs []string
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		proposal, err := s.Proposal(id)
		if err != nil {
			return "", err
		}
		diff := rawjson.Value(proposal).Get("diff").Text()
		if diff == "" {
			return "", fmt.Errorf("%s is damaged: propose the change again", s.proposalPath(ID(id)))
		}
		diffs = append(diffs, diff)
	}
	return strings.Join(diffs, "\n"), nil
}

// JournalDir is the folder for the history of changes to one memory folder.
func (s Store) JournalDir(memoryDir string) string { return s.path("journal", key(memoryDir)) }
