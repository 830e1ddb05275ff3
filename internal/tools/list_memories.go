package tools

import (
	"context"

	"retro/internal/usecase/memories"
	"retro/internal/workspace"
)

type listMemoriesArgs struct {
	Offset int `json:"offset,omitempty" jsonschema_description:"The next of an earlier result, for a folder too large for one"`
}

func listMemories() tool {
	return define(spec{
		name:  "list_memories",
		title: "List memories and their problems",
		description: `List this project's memories, each with its problems, such as not being in the index or being past the part of it that loads. ` +
			`Also gives the folder, how full the index is, and retro's pending and recent changes. ` +
			`Call it before propose_memory, so that what a memory already covers becomes a strengthen. A memory's text is in <dir>/<name>.md.`,
	}, func(_ context.Context, ws workspace.Workspace, args listMemoriesArgs) (memories.Memories, error) {
		return memories.List(ws, args.Offset)
	})
}
