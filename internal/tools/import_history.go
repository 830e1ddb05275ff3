package tools

import (
	"context"

	"retro/internal/history"
	"retro/internal/view"
	"retro/internal/workspace"
)

func importHistory() tool {
	return define(spec{
		name:   "import_history",
		title:  "Import past sessions",
		effect: records,
		description: `Turn the host's transcripts of this project's past sessions into retro's logs, with secrets redacted, ` +
			`so that their failures count as recurring. It takes seconds, uses no model, and adds only what is new. ` +
			`Call it when the person agrees, then call get_batch_snapshot again.`,
	}, func(ctx context.Context, ws workspace.Workspace, _ struct{}) (history.Imported, error) {
		done, err := ws.History().Import(ctx, history.Scope{Root: ws.Root}, ws.Now())
		done.Skipped = view.First(done.Skipped, 20)
		return done, err
	})
}
