package tools

import (
	"context"

	"retro/internal/history"
	"retro/internal/usecase/searching"
	"retro/internal/workspace"
)

type searchArgs struct {
	Query       string `json:"query" jsonschema_description:"A few telling words, or a pasted error. Plain text in any script, never a pattern"`
	Kind        string `json:"kind,omitempty" jsonschema:"enum=prompt,enum=reply,enum=command,enum=error,enum=chronicle,enum=lesson" jsonschema_description:"Only hits of this kind"`
	Since       string `json:"since,omitempty" jsonschema_description:"A date such as 2026-03-01, or an age such as 12h, 7d or 4w"`
	AllProjects bool   `json:"all_projects,omitempty"`
	Limit       int    `json:"limit,omitempty" jsonschema_description:"10 if left out, and at most 50"`
	SessionID   string `json:"session_id,omitempty" jsonschema_description:"Filled in by retro's hook"`
}

func searchHistory() tool {
	return define(spec{
		name:   "search_history",
		title:  "Search past sessions",
		effect: reads,
		description: `Search this project's past sessions: "Have I hit this before, and what fixed it?", "What did we decide about caching?" ` +
			`It finds words in prompts, replies, commands, errors, chronicles and lessons, but not in files or in the output of calls that worked. ` +
			`It knows no synonyms: if it finds little, try other words or fewer. ` +
			`To read around a hit, call get_session_steps with its session, and from and to near its step.`,
	}, func(ctx context.Context, ws workspace.Workspace, args searchArgs) (searching.Result, error) {
		return searching.Search(ctx, ws, ws.History(), searching.Request{
			Query: args.Query, Kind: args.Kind, Since: args.Since, Limit: args.Limit,
			Scope: history.Scope{Root: ws.Root, All: args.AllProjects}, Caller: args.SessionID,
		})
	})
}
