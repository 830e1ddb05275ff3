package tools

import (
	"context"

	"retro/internal/usecase/chronicles"
	"retro/internal/workspace"
)

func getChronicle() tool {
	return define(spec{
		name:        "get_chronicle",
		title:       "Read this session's chronicle",
		description: `Read this session's chronicle: its events, those written by hand included, and its summary so far.`,
	}, func(_ context.Context, ws workspace.Workspace, args callerArgs) (chronicles.Chronicle, error) {
		return chronicles.Read(ws, args.SessionID)
	})
}
