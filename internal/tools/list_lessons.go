package tools

import (
	"cmp"
	"context"

	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
)

type listLessonsArgs struct {
	Status string `json:"status,omitempty" jsonschema:"enum=open,enum=new,enum=later,enum=accepted,enum=rejected,enum=evicted,enum=all" jsonschema_description:"By default open, which is new and later"`
	Limit  int    `json:"limit,omitempty" jsonschema_description:"The most to list: 3 in an ordinary retro. For open ones, by default the propose_limit setting"`
}

func listLessons() tool {
	return define(spec{
		name:   "list_lessons",
		title:  "List lessons",
		effect: records,
		description: `List this project's lessons, best first, with the prompt for handing them over to the person. ` +
			`An accepted one has an outcome: whether its failure stopped. ` +
			`It first adds newly logged failures to the lessons' evidence, and reopens any whose fix did not hold. Call it before decide_lessons.`,
	}, func(_ context.Context, ws workspace.Workspace, args listLessonsArgs) (lessons.Lessons, error) {
		limit, err := limitOr(args.Limit, 0)
		if err != nil {
			return lessons.Lessons{}, err
		}
		return lessons.List(ws, cmp.Or(args.Status, "open"), limit)
	})
}
