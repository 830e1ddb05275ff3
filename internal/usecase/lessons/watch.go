package lessons

import (
	"context"
	"time"

	"retro/internal/workspace"
)

// Watch answers the hook when it finds the summaries out of date, until ctx
// ends. Between requests it only looks whether one file exists.
func Watch(ctx context.Context, opener workspace.Opener, ws workspace.Workspace) {
	project, here := ws.Project(), checkout(ws)
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		asked, err := project.TakeRefresh(here)
		if err != nil {
			ws.NoteFault("lessons", err)
			return // it would come at every tick, and the hook can do without an answer
		}
		if asked {
			ws.NoteFault("lessons", syncAfresh(opener))
		}
	}
}

// syncAfresh is Sync with the settings as they are now.
func syncAfresh(opener workspace.Opener) error {
	ws, err := opener.Open()
	if err != nil {
		return err
	}
	return Sync(ws)
}
