package tools

import (
	"context"

	"retro/internal/usecase/review"
	"retro/internal/workspace"
)

type doneArgs struct {
	SessionID string `json:"session_id,omitempty" jsonschema_description:"Filled in by retro's hook"`
	Skipped   bool   `json:"skipped,omitempty" jsonschema_description:"The person agreed to skip the interview"`
}

func markRetroDone() tool {
	return define(spec{
		name:   "mark_retro_done",
		title:  "Finish a retro",
		effect: records,
		description: `Finish the retro: mark exactly the sessions of the last get_batch_snapshot as processed, so that they are not offered again. ` +
			`Call it also when nothing was saved or the person agreed to skip. Safe to repeat; with no open snapshot it marks nothing.`,
	}, func(_ context.Context, ws workspace.Workspace, args doneArgs) (review.Done, error) {
		return review.MarkDone(ws, args.SessionID, args.Skipped)
	})
}
