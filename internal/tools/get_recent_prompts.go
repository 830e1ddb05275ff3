package tools

import (
	"context"

	"retro/internal/usecase/analysis"
	"retro/internal/workspace"
)

func getRecentPrompts() tool {
	return define(spec{
		name:   "get_recent_prompts",
		title:  "Read recent prompts",
		effect: records,
		description: `For the analyst: what the person typed in this project's latest sessions, newest first, each with its session and step. ` +
			`Read together they show what no single session does: a preference or request that the person keeps repeating. ` +
			`They count as analysed only once record_lessons is called with the session "recent-prompts" and no lessons.`,
	}, func(_ context.Context, ws workspace.Workspace, _ struct{}) (analysis.RecentPrompts, error) {
		return analysis.ReadPrompts(ws)
	})
}
