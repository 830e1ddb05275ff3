// Package plugin is retro as a plugin of Claude Code, seen from the server: its
// dialog, its memory folder, its instruction files and how it is installed.
package plugin

import (
	"context"
	"errors"
	"strings"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/claude/transcript"
)

// Host implements [host.Host] and all of its optional interfaces.
type Host struct {
	claude.Dialect
	claude.Env
	transcript.Archive
}

var (
	_ host.Instructions = Host{}
	_ host.Glancer      = Host{}
	_ host.Memory       = Host{}
	_ host.Inspector    = Host{}
	_ host.Installer    = Host{}
	_ host.Profiler     = Host{}
)

// New returns the host for a process whose environment is env.
func New(env host.Env) Host {
	return Host{Env: claude.Env(env), Archive: transcript.Archive{Env: claude.Env(env)}}
}

// Name implements [host.Host].
func (Host) Name() string { return "Claude Code" }

// Session implements [host.Host]. The id is stale after /clear.
func (h Host) Session() string { return h.Env("CLAUDE_CODE_SESSION_ID") }

// TerminalEnv implements [host.Host].
func (h Host) TerminalEnv() host.Env {
	return func(key string) string {
		if value := h.Env(key); value != "" || !strings.HasPrefix(key, "RETRO_") {
			return value
		}
		return h.UserVariable(key)
	}
}

// ToolMeta implements [host.Host].
func (Host) ToolMeta(needs host.ToolNeeds) map[string]any {
	switch {
	case needs.Approval: // no allow rule or hook can then skip the dialog
		return map[string]any{"anthropic/requiresUserInteraction": true}
	case needs.AlwaysLoad:
		return map[string]any{"anthropic/alwaysLoad": true}
	}
	return nil
}

// Approve implements [host.Approver]. Claude Code's dialog shows a call's
// arguments before the server gets the call, so the person has said yes already,
// to whatever the hook put into `diff`.
func (Host) Approve(_ context.Context, req host.Approval) error {
	switch req.Shown {
	case req.Dialog(), req.Text: // a caller that passes the diff itself has no summary
		return nil
	case "":
		return errors.New("diff is missing, so the dialog did not show the change. " +
			"Retro's hook fills it in; check that the plugin's hooks are running")
	}
	return errors.New("diff differs from the real change, so the dialog showed something else. " +
		"Call again without diff, and retro's hook fills it in")
}
