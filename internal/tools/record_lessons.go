package tools

import (
	"context"

	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
)

type recordArgs struct {
	Session string           `json:"session" jsonschema_description:"The session that the steps are in"`
	Lessons []lessons.Report `json:"lessons" jsonschema_description:"Empty if the session teaches nothing"`
}

func recordLessons() tool {
	return define(spec{
		name:   "record_lessons",
		title:  "Record lessons",
		effect: records,
		description: `Record the problems that a session shows in the project's instructions, skills and tools, each with the steps it cost and a proposed change. ` +
			`They become open lessons in .retro/lessons/, and have no effect until the person accepts them. ` +
			`The id, a signature or the same statement as an existing lesson adds evidence to it, and a different fix becomes an alternative; with reword, the report's words replace the lesson's. Cost and recurrence are computed. ` +
			`Steps that do not exist are refused, and repeating a call changes nothing. ` +
			`An analyst must end with it, with an empty list if it found nothing: that is what marks the session as analysed.`,
	}, func(_ context.Context, ws workspace.Workspace, args recordArgs) (lessons.Recorded, error) {
		return lessons.Record(ws, args.Session, args.Lessons)
	})
}
