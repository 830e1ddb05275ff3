// Package plugin is retro as a plugin of OpenCode, seen from the server: its
// form, its instruction files and how it is installed.
package plugin

import (
	"retro/internal/host"
	"retro/internal/host/form"
	"retro/internal/host/opencode"
	"retro/internal/host/opencode/stored"
)

// Host implements [host.Host] and its optional interfaces.
type Host struct {
	opencode.Dialect
	host.SharedFolders
	stored.Archive
	form.Approver
}

var (
	_ host.Host         = Host{}
	_ host.Instructions = Host{}
	_ host.Inspector    = Host{}
	_ host.Installer    = Host{}
	_ host.Profiler     = Host{}
)

// New returns the host for a process whose environment is env.
func New(env host.Env, folders host.SharedFolders) Host {
	return Host{
		SharedFolders: folders, Archive: stored.Archive{Env: opencode.Env(env)},
		// The form does not scroll, so a page must fit a terminal of 24 rows and 80 columns.
		Approver: form.Approver{Lines: 12, Columns: 70},
	}
}

// Name implements [host.Host].
func (Host) Name() string { return "OpenCode" }

// StartDir implements [host.Host]. OpenCode starts a server in each working folder, so that is the process's own.
func (Host) StartDir() string { return "" }

// Session implements [host.Host]. One server serves all sessions of a folder, so only the hook knows.
func (Host) Session() string { return "" }

// TerminalEnv implements [host.Host]. OpenCode's settings set no variables.
func (h Host) TerminalEnv() host.Env { return host.Env(h.Env) }

// ToolMeta implements [host.Host].
func (Host) ToolMeta(host.ToolNeeds) map[string]any { return nil }
