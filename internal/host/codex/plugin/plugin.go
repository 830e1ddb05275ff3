// Package plugin is retro as a plugin of Codex, seen from the server: who calls
// it, its form, its instruction files and how it is installed.
package plugin

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"retro/internal/host"
	"retro/internal/host/codex"
	"retro/internal/host/codex/rollout"
	"retro/internal/host/form"
)

// sandboxState is the capability, and then the key of each call's _meta, that gives the session's folder.
const sandboxState = "codex/sandbox-state-meta"

// Host implements [host.Host] and its optional interfaces.
type Host struct {
	codex.Dialect
	host.SharedFolders
	rollout.Archive
	form.Approver

	env          host.Env
	dir, session string      // of the call in hand
	called       chan string // gets the folder of the first call
}

var (
	_ host.Caller       = Host{}
	_ host.Instructions = Host{}
	_ host.Memory       = Host{}
	_ host.Inspector    = Host{}
	_ host.Installer    = Host{}
	_ host.Profiler     = Host{}
)

// New returns the host for a process whose environment is env.
func New(env host.Env, folders host.SharedFolders) Host {
	return Host{
		SharedFolders: folders, Archive: rollout.Archive{ConfigDir: codex.ConfigDir(env)}, env: env, called: make(chan string, 1),
		// At 80 by 24 Codex shows 17 lines of a form, and drops the rest with no sign.
		Approver: form.Approver{Lines: 14, Columns: 72},
	}
}

// Name implements [host.Host].
func (Host) Name() string { return "Codex" }

// StartDir implements [host.Host]. Only a call says it.
func (h Host) StartDir() string { return h.dir }

// Session implements [host.Host]. Only a call says it.
func (h Host) Session() string { return h.session }

// TerminalEnv implements [host.Host]. Codex's settings give no variables to hooks.
func (h Host) TerminalEnv() host.Env { return h.env }

// ToolMeta implements [host.Host].
func (Host) ToolMeta(host.ToolNeeds) map[string]any { return nil }

// Capabilities implements [host.Caller].
func (Host) Capabilities() map[string]any { return map[string]any{sandboxState: struct{}{}} }

// ForCall implements [host.Caller].
func (h Host) ForCall(meta map[string]any) (host.Host, error) {
	state, _ := meta[sandboxState].(map[string]any)
	dir, _ := state["sandboxCwd"].(string)
	if h.dir = rollout.LocalPath(dir); !filepath.IsAbs(h.dir) {
		return nil, errors.New("the call does not say which folder its session is in, so the project is unknown: Codex may need an update")
	}
	h.session, _ = meta["sessionId"].(string)
	select {
	case h.called <- h.dir:
	default:
	}
	return h, nil
}

// AwaitDir implements [host.Caller]. Most sessions never call a tool. Codex starts
// a server for each as it begins, and stores it from its first prompt on.
func (h Host) AwaitDir(ctx context.Context, started time.Time) string {
	const margin, longest = 10 * time.Second, 15 * time.Second
	for pause := 250 * time.Millisecond; ; pause = min(2*pause, longest) {
		select {
		case <-ctx.Done():
			return ""
		case dir := <-h.called:
			return dir
		case <-time.After(pause):
		}
		if dir := h.BegunNear(started, margin); dir != "" {
			return dir
		}
	}
}
