package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"retro/internal/memory"
	"retro/internal/retro"
)

type proposeArgs struct {
	Action      string `json:"action" jsonschema:"enum=new"`
	Name        string `json:"name" jsonschema_description:"The memory's file name without .md, such as feedback_use_pnpm"`
	Type        string `json:"type,omitempty" jsonschema:"enum=user,enum=feedback,enum=project,enum=reference" jsonschema_description:"user: who the person is. feedback: how they want work done. project: a decision or constraint. reference: where to find something"`
	Description string `json:"description,omitempty" jsonschema_description:"One line that states the rule itself. It goes in the index, which is all that every session loads"`
	Body        string `json:"body,omitempty" jsonschema_description:"Markdown: the rule, then **Why:** and **How to apply:**"`
	Evidence    string `json:"evidence,omitempty" jsonschema_description:"One line on where this comes from, such as a session and its steps"`
}

func proposeMemory(svc *retro.Service) server.ServerTool {
	return define(spec{
		name:   "propose_memory",
		title:  "Draft a change to memory",
		effect: keepsBook,
		description: `Draft a memory for this project and get its diff. Nothing is written until the person approves it through apply_memory. ` +
			`It needs name, type, description and body, and refuses a name that exists or text that holds a secret.`,
	}, func(_ context.Context, args proposeArgs) (retro.Proposed, error) {
		return svc.ProposeMemory(memory.Request(args))
	})
}
