package tools

import (
	"context"

	"retro/internal/approval"
	"retro/internal/memory"
	"retro/internal/usecase/memories"
	"retro/internal/workspace"
)

type applyArgs struct {
	approval.Memories
	Diff string `json:"diff,omitempty" jsonschema_description:"Leave out: retro's hook fills it in for the dialog"`
}

type applyResult struct {
	Applied []memory.Applied `json:"applied"`
}

func applyMemory() tool {
	return define(spec{
		name:   "apply_memory",
		title:  "Save to memory",
		effect: asksFirst,
		description: "Retro saves these memories only if you say yes." + dialogHelp +
			`For the agent: this writes proposed changes to memory, all or none. Its dialog shows the person the exact diff, ` +
			`so do not ask them first, and pass all the proposals in one call. If they decline, nothing is written.`,
	}, func(ctx context.Context, ws workspace.Workspace, args applyArgs) (applyResult, error) {
		applied, err := memories.Apply(ctx, ws, args.Memories, args.Diff)
		return applyResult{applied}, err
	})
}
