package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const journalsDir = "journal"

// Proposals are the proposed changes to memory. Each is a JSON object with a `diff`.
type Proposals struct{ store Store }

// Proposals returns the proposed changes to memory.
func (s Store) Proposals() Proposals { return Proposals{s} }

func (p Proposals) pendingDir() string { return p.store.path("proposals") }
func (p Proposals) appliedDir() string { return p.store.path("proposals", "applied") }

func proposalIn(dir string, id ID) string { return filepath.Join(dir, string(id)+".json") }

// Save keeps a proposal.
func (p Proposals) Save(id ID, proposal any) error {
	data, err := json.Marshal(proposal)
	if err != nil {
		return err
	}
	return p.store.replaceDurably(proposalIn(p.pendingDir(), id), string(data))
}

// Read decodes what Save kept, applied or not. The errors are worded for the agent.
func (p Proposals) Read(id string, into any) error {
	valid, err := ParseID(id)
	if err != nil {
		return fmt.Errorf("proposal_ids: %w", err)
	}
	for _, dir := range [...]string{p.pendingDir(), p.appliedDir()} {
		found, err := readJSON(proposalIn(dir, valid), into)
		if errors.Is(err, ErrDamaged) {
			return fmt.Errorf("%w: propose the change again", err)
		}
		if found || err != nil {
			return err
		}
	}
	return fmt.Errorf("there is no proposal %q: use a proposal_id that propose_memory returned", id)
}

// Pending returns the ids of the proposals that were not applied.
func (p Proposals) Pending() (ids []ID, err error) {
	files, err := names(p.pendingDir())
	for _, name := range files {
		if id, ok := idIn(name, "", ".json"); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// MarkApplied takes a proposal off the pending list. It can still be read, so
// that applying it again is told apart from a wrong id.
func (p Proposals) MarkApplied(id ID) error {
	from, to := proposalIn(p.pendingDir(), id), proposalIn(p.appliedDir(), id)
	if !exists(from) {
		return nil
	}
	return p.store.write(to, func() error { return os.Rename(from, to) })
}

// JournalDir is the folder in which package memory journals its changes to one memory folder.
func (s Store) JournalDir(memoryDir string) string { return s.path(journalsDir, key(memoryDir)) }
