package tools

import (
	"context"

	"retro/internal/selfcheck"
	"retro/internal/usecase/status"
	"retro/internal/workspace"
)

func getStatus() tool {
	return define(spec{
		name:   "get_status",
		title:  "Check that retro is working",
		effect: records,
		description: `Check that retro is alive: whether the hooks logged the calls that this session's transcript shows, and any problem with its fix. ` +
			`Also the versions, folders, settings and prompts in force, what is waiting, disk use and recent errors.`,
	}, func(ctx context.Context, ws workspace.Workspace, args callerArgs) (selfcheck.Status, error) {
		return status.Get(ctx, ws, args.SessionID)
	})
}
