package tools

import (
	"context"

	"retro/internal/retro"
)

type recordArgs struct {
	Session string               `json:"session" jsonschema_description:"The session that the steps are in"`
	Lessons []retro.LessonReport `json:"lessons" jsonschema_description:"Empty if the session teaches nothing"`
}

func recordLessons(svc *retro.Service) tool {
	return define(spec{
		name:   "record_lessons",
		title:  "Record lessons",
		effect: keepsBook,
		description: `Record the problems that a session shows in the project's instructions, skills and tools, each with the steps it cost and a proposed change. ` +
			`They become open lessons in .retro/lessons/, and have no effect until the person accepts them. ` +
			`The id or a signature of an existing lesson adds evidence to it, and a different proposal becomes an alternative. Cost and recurrence are computed. ` +
			`Steps that do not exist are refused, and repeating a call changes nothing. ` +
			`An analyst must call it exactly once, with an empty list if it found nothing: that is what marks the session as analysed.`,
	}, func(_ context.Context, args recordArgs) (retro.Recorded, error) {
		return svc.RecordLessons(args.Session, args.Lessons)
	})
}
