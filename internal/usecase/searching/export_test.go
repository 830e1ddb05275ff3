package searching

import (
	"context"

	"retro/internal/history"
	"retro/internal/workspace"
)

// TotalOfAWalk counts a request's hits in sessions the slow way: from every step, read in full.
func TotalOfAWalk(ctx context.Context, ws workspace.Workspace, r Request) (total int, err error) {
	f, err := newFinder(ws, r)
	if err != nil {
		return 0, err
	}
	_, err = ws.History().Walk(ctx, r.Scope, func(s history.Session) error {
		f.addSession(s)
		return nil
	})
	_, total = f.ranking.Best(0)
	return total, err
}
