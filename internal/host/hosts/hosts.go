// Package hosts knows every host, as far as retro-hook needs to, and the folders that they share.
package hosts

import (
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/codex"
	"retro/internal/host/opencode"
	"retro/internal/session"
)

// Dialects returns them all, so that each host reads the others' logs.
func Dialects() session.Dialects {
	return session.Dialects{claude.Dialect{}, opencode.Dialect{}, codex.Dialect{}}
}

// Hooks returns the adapter of the host with an id, which is Claude Code's for "". It reports false for an unknown one.
func Hooks(id string, env host.Env) (host.Hooks, bool) {
	switch id {
	case "", claude.Dialect{}.HostID():
		return claude.NewHooks(env), true
	case codex.Dialect{}.HostID():
		return codex.NewHooks(env, NewFolders(env)), true
	case opencode.Dialect{}.HostID():
		return opencode.NewHooks(env, NewFolders(env)), true
	}
	return nil, false
}
