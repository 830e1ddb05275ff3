package tools

import (
	"context"

	"retro/internal/memory"
	"retro/internal/usecase/memories"
	"retro/internal/workspace"
)

type proposeArgs struct {
	Action      string `json:"action" jsonschema:"enum=new,enum=strengthen,enum=stale,enum=delete,enum=revert"`
	Name        string `json:"name" jsonschema_description:"The memory's file name without .md, such as feedback_use_pnpm"`
	Type        string `json:"type,omitempty" jsonschema:"enum=user,enum=feedback,enum=project,enum=reference" jsonschema_description:"user: who the person is. feedback: how they want work done. project: a decision or constraint. reference: where to find something"`
	Description string `json:"description,omitempty" jsonschema_description:"One line that states the rule itself. It goes in the index, which is all that every session loads"`
	Body        string `json:"body,omitempty" jsonschema_description:"Markdown: the rule, then **Why:** and **How to apply:**. For stale, the reason"`
	Evidence    string `json:"evidence,omitempty" jsonschema_description:"One line on where this comes from, such as a session and its steps"`
}

func proposeMemory() tool {
	return define(spec{
		name:   "propose_memory",
		title:  "Draft a change to memory",
		effect: records,
		description: `Draft one change to this project's memory and get its diff. Nothing is written until the person approves it through apply_memory.
- new: needs type, description and body. If a memory in "similar" covers it, strengthen that one instead.
- strengthen: rewrites a memory that did not prevent a mistake. The description or body that you give replaces the old one whole, so read the file first.
- stale: marks a memory whose facts seem to have changed and keeps its text. body is the reason.
- delete: removes the file and its index line.
- revert: undoes retro's last change to that memory.
It refuses text that holds a secret, and an entry that the index has no room to load.`,
	}, func(_ context.Context, ws workspace.Workspace, args proposeArgs) (memories.Proposed, error) {
		return memories.Propose(ws, memory.Request(args))
	})
}
