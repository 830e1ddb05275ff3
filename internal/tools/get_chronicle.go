package tools

import (
	"context"

	"retro/internal/retro"
)

func getChronicle(svc *retro.Service) tool {
	return define(spec{
		name:        "get_chronicle",
		title:       "Read this session's chronicle",
		description: `Read this session's chronicle: its events, those written by hand included, and its summary so far.`,
	}, func(_ context.Context, args callerArgs) (retro.Chronicle, error) {
		return svc.Chronicle(args.SessionID)
	})
}
