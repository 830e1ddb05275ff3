package tools

import (
	"context"

	"retro/internal/approval"
	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
)

// dialogHelp ends the two lines of a description that a dialog shows to the person.
const dialogHelp = " Scroll up for all of it.\nTo change or drop one, go to No, press Tab and say how.\n\n"

type decideArgs struct {
	approval.Lessons
	Diff string `json:"diff,omitempty" jsonschema_description:"Leave out: retro's hook fills it in for the dialog"`
}

func decideLessons() tool {
	return define(spec{
		name:   "decide_lessons",
		title:  "Decide on lessons",
		effect: asksFirst,
		description: "Retro makes these changes only if you say yes." + dialogHelp +
			`For the agent: this puts decisions on lessons to the person. Its dialog shows each problem, decision, fix, advice, rule and guard, ` +
			`so do not ask them first, and pass all the decisions in one call. If they decline, nothing changes. ` +
			`Once a lesson with a signature is accepted, an agent is given its advice right after that failure; a rule ends the mistake before it happens; a guard stops the command once a session. ` +
			`Retro writes a new file that is given as text, and edits none: you make any other fix, afterwards.`,
	}, func(ctx context.Context, ws workspace.Workspace, args decideArgs) (lessons.Decided, error) {
		return lessons.Decide(ctx, ws, args.Lessons, args.Diff)
	})
}
