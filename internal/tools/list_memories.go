package tools

import (
	"context"

	"retro/internal/retro"
)

type listMemoriesArgs struct {
	Offset int `json:"offset,omitempty" jsonschema_description:"The next of an earlier result, for a folder too large for one"`
}

func listMemories(svc *retro.Service) tool {
	return define(spec{
		name:  "list_memories",
		title: "List memories and their problems",
		description: `List this project's memories, each with its problems, such as not being in the index or being past the part of it that loads. ` +
			`Also gives the folder, how full the index is, and retro's pending and recent changes. ` +
			`Call it before propose_memory, so that what a memory already covers becomes a strengthen. A memory's text is in <dir>/<name>.md.`,
	}, func(_ context.Context, args listMemoriesArgs) (retro.Memories, error) {
		return svc.Memories(args.Offset)
	})
}
