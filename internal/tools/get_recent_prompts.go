package tools

import (
	"context"

	"retro/internal/retro"
)

func getRecentPrompts(svc *retro.Service) tool {
	return define(spec{
		name:   "get_recent_prompts",
		title:  "Read recent prompts",
		effect: keepsBook,
		description: `For the analyst: what the person typed in this project's latest sessions, newest first, each with its session and step. ` +
			`Read together they show what no single session does: a preference or request that the person keeps repeating.`,
	}, func(context.Context, struct{}) (retro.RecentPrompts, error) {
		return svc.RecentPrompts()
	})
}
