package tools

import (
	"context"

	"retro/internal/retro"
)

type doneArgs struct {
	SessionID string `json:"session_id,omitempty" jsonschema_description:"Filled in by retro's hook"`
	Skipped   bool   `json:"skipped,omitempty" jsonschema_description:"The person agreed to skip the interview"`
}

func markRetroDone(svc *retro.Service) tool {
	return define(spec{
		name:   "mark_retro_done",
		title:  "Finish a retro",
		effect: keepsBook,
		description: `Finish the retro: mark exactly the sessions of the last get_batch_snapshot as processed, so that they are not offered again. ` +
			`Call it also when nothing was saved or the person agreed to skip. Safe to repeat; with no open snapshot it marks nothing.`,
	}, func(ctx context.Context, args doneArgs) (retro.Done, error) {
		return svc.MarkDone(ctx, args.SessionID, args.Skipped)
	})
}
