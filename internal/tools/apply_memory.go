package tools

import (
	"context"

	"retro/internal/memory"
	"retro/internal/retro"
)

type applyArgs struct {
	ProposalIDs []string `json:"proposal_ids" jsonschema_description:"From propose_memory"`
	Diff        string   `json:"diff,omitempty" jsonschema_description:"Leave out: retro's hook fills it in for the dialog"`
}

type applyResult struct {
	Applied []memory.Applied `json:"applied"`
}

func applyMemory(svc *retro.Service) tool {
	return define(spec{
		name:   "apply_memory",
		title:  "Save to memory",
		effect: asksFirst,
		description: `Write proposed changes to memory, all or none. This opens a dialog that shows the person the exact diff, ` +
			`so do not ask them first, and pass all the proposals in one call. If they decline, nothing is written.`,
	}, func(_ context.Context, args applyArgs) (applyResult, error) {
		applied, err := svc.ApplyMemory(args.ProposalIDs, args.Diff)
		return applyResult{applied}, err
	})
}
