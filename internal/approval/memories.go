package approval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/rule"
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

// Describe implements [Change].
func (m Memories) Describe(st store.Store, _ string) (host.Approval, error) {
	if len(m.ProposalIDs) == 0 {
		return host.Approval{}, errors.New("proposal_ids is empty: pass the ids that propose_memory returned")
	}
	var diffs []string
	var short summary
	for _, id := range m.IDs() {
		var p proposal
		if err := st.Proposals().Read(id, &p); err != nil {
			return host.Approval{}, err
		}
		if p.Diff == "" {
			return host.Approval{}, fmt.Errorf("proposal %s is damaged: propose the change again", id)
		}
		diffs = append(diffs, p.Diff)
		short.add(p.inShort())
	}
	return host.Approval{Text: strings.Join(diffs, "\n"), Summary: short.String()}, nil
}

// A proposal is what the dialog needs of one that package memory made.
type proposal struct {
	Action, Name, Description, Diff string
	Base                            string
	Removes                         bool
	Warnings                        []string
}

func (p proposal) inShort() (change string, details []string) {
	name := rule.Plain(strings.NewReplacer("-", " ", "_", " ").Replace(p.Name))
	description := rule.Plain(p.Description)
	undo := "Undo retro's last change to “" + name + "”"
	switch {
	case p.Action == "new":
		change = "Remember in every session: " + description
	case p.Action == "strengthen" && description == "":
		change, details = "Rewrite the memory “"+name+"”", []string{"Its text is replaced by the one above"}
	case p.Action == "strengthen":
		change = "Rewrite the memory “" + name + "” as: " + description
	case p.Action == "stale":
		change, details = "Mark the memory “"+name+"” as doubtful", []string{"Its text stays"}
	case p.Action == "delete":
		change, details = "Delete the memory “"+name+"”", []string{"Later sessions no longer load it"}
	case p.Removes:
		change, details = undo, []string{"That deletes the memory"}
	case p.Base == "":
		change, details = undo, []string{"That brings the memory back"}
	default:
		change, details = undo, []string{"It goes back to what it was"}
	}
	if len(p.Warnings) > 0 {
		details = append(details, "Note its warning, above")
	}
	return change, details
}
