package tools

import (
	"context"

	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
)

func tryRule() tool {
	return define(spec{
		name:   "try_rule",
		title:  "Try a rule on past sessions",
		effect: records,
		description: `Replay a rule or a guard over the logged sessions, and count the calls on which it would have fired: those that failed, and those that worked. ` +
			`It switches nothing on. Call it before decide_lessons, and narrow a rule that fires on calls which were right.`,
	}, func(_ context.Context, ws workspace.Workspace, candidate lessons.Candidate) (lessons.Tried, error) {
		return lessons.Try(ws, candidate)
	})
}
