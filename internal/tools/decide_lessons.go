package tools

import (
	"context"

	"retro/internal/recall"
	"retro/internal/retro"
)

type decideArgs struct {
	Decisions []recall.Decision `json:"decisions"`
	Diff      string            `json:"diff,omitempty" jsonschema_description:"Leave out: retro's hook fills it in for the dialog"`
}

func decideLessons(svc *retro.Service) tool {
	return define(spec{
		name:   "decide_lessons",
		title:  "Decide on lessons",
		effect: asksFirst,
		description: `Put decisions on lessons to the person. This opens a dialog that shows each problem, decision, fix, advice and guard, ` +
			`so do not ask them first, and pass all the decisions in one call. If they decline, nothing changes. ` +
			`Once a lesson with a signature is accepted, an agent is given its advice right after that failure; a guard stops the command once a session. ` +
			`Retro does not make the fix: you do, afterwards.`,
	}, func(_ context.Context, args decideArgs) (retro.Decided, error) {
		return svc.DecideLessons(args.Decisions, args.Diff)
	})
}
