package tools

import (
	"context"

	"retro/internal/retro"
)

type stepsArgs struct {
	Session string `json:"session" jsonschema_description:"A session's id"`
	From    int    `json:"from,omitempty" jsonschema_description:"The first step, counting from 1"`
	To      int    `json:"to,omitempty" jsonschema_description:"The last step, inclusive"`
}

func getSessionSteps(svc *retro.Service) tool {
	return define(spec{
		name:   "get_session_steps",
		title:  "Read a session's steps",
		effect: keepsBook,
		description: `Read a session's log: prompts, tool calls with their outcomes, and replies. ` +
			`With from and to, such as 12 and 18, those steps come in full; always pass them unless you are the analyst. ` +
			`With neither, the session is handed out for analysis: its unread steps with their output trimmed, its signals, and what to look for. ` +
			`A step of kind "gap" says how many were left out from its n on: ask for that range to see them. ` +
			`A call whose why is "rejected" was turned down by its tool, not by the person.`,
	}, func(_ context.Context, args stepsArgs) (retro.Steps, error) {
		return svc.Steps(args.Session, args.From, args.To)
	})
}
