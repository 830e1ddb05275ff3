package tools

import (
	"context"

	"retro/internal/usecase/analysis"
	"retro/internal/workspace"
)

type stepsArgs struct {
	Session string `json:"session" jsonschema_description:"A session's id"`
	From    int    `json:"from,omitempty" jsonschema_description:"The first step, counting from 1"`
	To      int    `json:"to,omitempty" jsonschema_description:"The last step, inclusive"`
	Claim   bool   `json:"claim,omitempty" jsonschema_description:"Leave out: retro's hook sets it when an analyst takes the session"`
}

func getSessionSteps() tool {
	return define(spec{
		name:   "get_session_steps",
		title:  "Read a session's steps",
		effect: records,
		description: `Read a session's log: prompts, tool calls with their outcomes, and replies. ` +
			`With from and to, such as 12 and 18, those steps come in full; always pass them unless you are the analyst. ` +
			`With neither, you get the analyst's view: the unanalysed steps with their output trimmed and the person's words whole, its signals, and what to look for. ` +
			`A step of kind "gap" says how many were left out from its n on: ask for that range to see them. ` +
			`A call whose why is "rejected" was turned down by its tool, not by the person.`,
	}, func(ctx context.Context, ws workspace.Workspace, args stepsArgs) (analysis.Steps, error) {
		return analysis.Read(ctx, ws, args.Session, args.From, args.To, args.Claim)
	})
}
