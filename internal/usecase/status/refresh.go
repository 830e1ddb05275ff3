package status

import (
	"cmp"
	"context"
	"time"

	"retro/internal/host"
	"retro/internal/workspace"
)

// KeepFresh rewrites selfcheck.md while a session works, until ctx ends. It
// looks only at the times of files, so it costs the hooks nothing.
func KeepFresh(ctx context.Context, opener workspace.Opener) error {
	const shortest, longest = 50 * time.Millisecond, 15 * time.Second
	var setup *host.Setup // inspecting runs programs, so it is done once
	for {
		ws, err := opener.Open()
		if err != nil {
			return err
		}
		ws.Idle = true
		if ws.Settings.Enabled && isDue(ws) && lastActive(ws).After(ws.Store.SelfChecked()) {
			if setup == nil {
				setup = new(inspect(context.WithoutCancel(ctx), ws, true))
			}
			ws.NoteFault("self-check", ws.Store.SaveSelfCheck(check(ws, *setup, "").Markdown()))
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(max(cmp.Or(heartbeat(ws), longest), shortest), longest)):
		}
	}
}

// lastActive is when a hook last ran or, should they be broken, the host last wrote a transcript.
func lastActive(ws workspace.Workspace) time.Time {
	active := ws.Store.Active()
	if latest := ws.Host.Latest(ws.Root, ws.WorkDir); len(latest) > 0 && latest[0].Modified.After(active) {
		return latest[0].Modified
	}
	return active
}

func heartbeat(ws workspace.Workspace) time.Duration {
	return time.Duration(ws.Settings.HeartbeatMS) * time.Millisecond
}

func isDue(ws workspace.Workspace) bool {
	return heartbeat(ws) > 0 && ws.Now().Sub(ws.Store.SelfChecked()).Abs() >= heartbeat(ws)
}
