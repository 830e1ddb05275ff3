package tools

import (
	"context"

	"retro/internal/usecase/review"
	"retro/internal/workspace"
)

func getBatchSnapshot() tool {
	return define(spec{
		name:   "get_batch_snapshot",
		title:  "Start a retro",
		effect: records,
		description: `Start a retro: the evidence from every waiting session of this project and from the current one, ` +
			`with git's status and commits, and the failures that keep coming back. ` +
			`The sessions with most friction come first and in full, each with its signals; the rest are summed up. ` +
			`It fixes what mark_retro_done will mark, and calling it again replaces that. Use it only within /retro.`,
	}, func(ctx context.Context, ws workspace.Workspace, args callerArgs) (review.Snapshot, error) {
		return review.Start(ctx, ws, args.SessionID)
	})
}
