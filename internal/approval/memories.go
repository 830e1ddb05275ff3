package approval

import (
	"errors"
	"slices"
	"strings"

	"retro/internal/store"
)

// Memories is the Change that applies proposals to memory.
type Memories struct {
	ProposalIDs []string `json:"proposal_ids" jsonschema_description:"From propose_memory"`
}

// IDs returns each of the proposals once.
func (m Memories) IDs() (ids []string) {
	for _, id := range m.ProposalIDs {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Text implements [Change].
func (m Memories) Text(st store.Store, _ string) (string, error) {
	if len(m.ProposalIDs) == 0 {
		return "", errors.New("proposal_ids is empty: pass the ids that propose_memory returned")
	}
	var diffs []string
	for _, id := range m.IDs() {
		diff, err := st.Proposals().Diff(id)
		if err != nil {
			return "", err
		}
		diffs = append(diffs, diff)
	}
	return strings.Join(diffs, "\n"), nil
}
