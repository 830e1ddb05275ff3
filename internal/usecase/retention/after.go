package retention

import (
	"context"
	"time"

	"retro/internal/workspace"
)

// AfterRetros sweeps whenever a retro has ended since the processed ledger had
// the given size, until ctx ends. So no retro waits for a sweep, and a server that
// runs for weeks still does one. Between retros it only looks at that size.
func AfterRetros(ctx context.Context, opener workspace.Opener, ws workspace.Workspace, size int64) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if now := ws.Store.Processed().Size(); now != size {
			size = now
			current, err := opener.Open() // with the settings as they are now
			if err == nil {
				err = Sweep(ctx, current)
			}
			if ctx.Err() == nil {
				ws.NoteFault("sweep", err)
			}
		}
	}
}
