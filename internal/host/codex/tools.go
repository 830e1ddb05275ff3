package codex

import (
	"cmp"
	"strings"

	"retro/internal/host/patch"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	// toolPrefix starts the names that Codex gives to retro's MCP tools.
	toolPrefix = "mcp__" + session.Plugin + "__"
	// analyst is session.Analyst in Codex, where a role has no namespace.
	analyst   = session.Plugin + "-analyst"
	patchTool = "apply_patch"
)

// Dialect reads Codex's tool names, argument keys and error messages, both
// those of its hooks and those of its rollouts.
type Dialect struct{}

// HostID implements [session.Dialect].
func (Dialect) HostID() string { return "codex" }

// Action implements [session.Dialect].
func (Dialect) Action(tool string, input rawjson.Value) session.Action {
	text := func(key string) string { return input.Get(key).Text() }
	op := opOf(tool)
	if op == session.Shell || op == session.Edit {
		command := cmp.Or(text("command"), text("cmd"))
		if op == session.Edit || isShellPatch(command) {
			return patch.Action(command)
		}
		return session.Action{Op: op, Command: command, Subject: command}
	}
	path := cmp.Or(text("path"), text("file_path"))
	action := session.Action{Op: op, Subject: cmp.Or(path, text("url"), text("query"), text("task_name"))}
	if path != "" {
		action.Paths = []string{path}
	}
	switch op {
	case session.Delegate:
		action.Name = agentType(text("agent_type"))
	case session.Retro:
		action.Name = strings.TrimPrefix(tool, toolPrefix)
	}
	return action
}

func opOf(tool string) session.Op {
	switch tool {
	case "Bash", "exec_command":
		return session.Shell
	case patchTool:
		return session.Edit
	case "spawn_agent", "collaborationspawn_agent":
		return session.Delegate
	case "write_stdin":
		return session.Background
	}
	switch {
	case strings.HasPrefix(tool, toolPrefix):
		return session.Retro
	case strings.HasPrefix(tool, "mcp__"):
		return session.External
	}
	return session.Other
}

// isShellPatch reports whether a command hands a here-document to the patch tool.
func isShellPatch(command string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(command), "\n")
	if _, afterCd, found := strings.Cut(first, "&&"); found && strings.HasPrefix(first, "cd ") {
		first = strings.TrimSpace(afterCd)
	}
	return strings.HasPrefix(first, patchTool) && strings.HasPrefix(strings.TrimSpace(rest), patch.Begin)
}

// agentType returns retro's name for a subagent's role.
func agentType(role string) string {
	if role == analyst {
		return session.Analyst
	}
	return role
}
