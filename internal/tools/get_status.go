package tools

import (
	"context"

	"retro/internal/retro"
	"retro/internal/selfcheck"
)

func getStatus(svc *retro.Service) tool {
	return define(spec{
		name:   "get_status",
		title:  "Check that retro is working",
		effect: keepsBook,
		description: `Check that retro is alive: whether the hooks logged the calls that this session's transcript shows, and any problem with its fix. ` +
			`Also the versions, folders, settings and prompts in force, what is waiting, disk use and recent errors.`,
	}, func(ctx context.Context, args callerArgs) (selfcheck.Status, error) {
		return svc.Status(ctx, args.SessionID)
	})
}
