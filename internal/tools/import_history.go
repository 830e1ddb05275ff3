package tools

import (
	"context"

	"retro/internal/history"
	"retro/internal/retro"
)

func importHistory(svc *retro.Service) tool {
	return define(spec{
		name:   "import_history",
		title:  "Import past sessions",
		effect: keepsBook,
		description: `Turn Claude Code's transcripts of this project's past sessions into retro's logs, with secrets masked, ` +
			`so that their failures count as recurring. It takes seconds, uses no model, and adds only what is new. ` +
			`Call it when the person agrees, then call get_batch_snapshot again.`,
	}, func(ctx context.Context, _ struct{}) (history.Imported, error) {
		return svc.Import(ctx)
	})
}
