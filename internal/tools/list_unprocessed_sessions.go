package tools

import (
	"context"

	"retro/internal/usecase/review"
	"retro/internal/workspace"
)

type listUnprocessedArgs struct {
	AllProjects bool `json:"all_projects,omitempty" jsonschema_description:"Include other projects' sessions"`
	Limit       int  `json:"limit,omitempty" jsonschema_description:"The most sessions to list (default 50)"`
}

func listUnprocessedSessions() tool {
	return define(spec{
		name:  "list_unprocessed_sessions",
		title: "List sessions waiting for a retro",
		description: `List this project's sessions that wait for a retro, newest first, each with why it is worth one, ` +
			`such as "5 edits across 3 files + committed during session", and those that wait for an analyst. It starts no retro; get_batch_snapshot does.`,
	}, func(_ context.Context, ws workspace.Workspace, args listUnprocessedArgs) (review.Unprocessed, error) {
		limit, err := limitOr(args.Limit, 50)
		if err != nil {
			return review.Unprocessed{}, err
		}
		return review.List(ws, args.AllProjects, limit)
	})
}
