package codex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"retro/internal/host/patch"
	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	// toolPrefix starts the names that Codex gives to retro's MCP tools.
	toolPrefix = "mcp__" + session.Plugin + "__"
	// A plugin cannot define a subagent, so an analyst is known by the start of
	// its task's name, or by a role that the person has defined.
	analystTask = session.Plugin + "_analyst"
	analystRole = session.Plugin + "-analyst"
	// anyAgent is the type of a subagent with no role.
	anyAgent = "default"
)

// The names by which hooks know Codex's own tools. Steps from a rollout have them too.
const (
	ShellTool = "Bash"
	PatchTool = "apply_patch"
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
		paths := patchedBy(command)
		return session.Action{Op: op, Command: command, Subject: command, Paths: paths, Mutates: paths != nil}
	}
	path := cmp.Or(text("path"), text("file_path"))
	action := session.Action{Op: op, Subject: cmp.Or(path, text("url"), text("query"), text("task_name"))}
	if path != "" {
		action.Paths = []string{path}
	}
	switch op {
	case session.Delegate:
		action.Name = agentType(text("agent_type"), text("task_name"))
	case session.External:
		action.Mutates = session.IsMutating(tool[strings.LastIndex(tool, "__"):])
	case session.Retro:
		action.Name = strings.TrimPrefix(tool, toolPrefix)
	}
	return action
}

func opOf(tool string) session.Op {
	switch tool {
	case ShellTool, "exec_command":
		return session.Shell
	case PatchTool:
		return session.Edit
	case "write_stdin":
		return session.Background
	case "view_image":
		return session.Read
	case "update_plan":
		return session.Track
	case "request_user_input", "request_user_input_async":
		return session.Ask
	}
	switch {
	case strings.HasPrefix(tool, toolPrefix):
		return session.Retro
	case strings.HasPrefix(tool, "mcp__"):
		return session.External
	case strings.HasSuffix(tool, "spawn_agent"): // after a namespace, which has changed with versions
		return session.Delegate
	case strings.HasSuffix(tool, "wait_agent"), strings.HasSuffix(tool, "close_agent"):
		return session.Background
	}
	return session.Other
}

// isShellPatch reports whether a command only hands a here-document to the patch tool. Codex then runs it as that tool.
func isShellPatch(command string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(command), "\n")
	if _, afterCd, found := strings.Cut(first, "&&"); found && strings.HasPrefix(first, "cd ") {
		first = strings.TrimSpace(afterCd)
	}
	if !strings.HasPrefix(first, PatchTool) || !strings.HasPrefix(strings.TrimSpace(rest), patch.Begin) {
		return false
	}
	_, after, _ := strings.Cut(rest, "\n"+patch.End)
	return len(strings.Fields(after)) <= 1 // the here-document's delimiter
}

// patchedBy returns the files of the patches that a line applies among other commands.
func patchedBy(line string) (paths []string) {
	if !strings.Contains(line, patch.Begin) {
		return nil
	}
	script := shell.Parse(line)
	at := slices.IndexFunc(script, func(c shell.Command) bool { return c.Program() == PatchTool })
	if at < 0 {
		return nil
	}
	for _, file := range patch.Action(line).Paths {
		if !path.IsAbs(file) {
			file = path.Join(script.Folder(at), file)
		}
		paths = append(paths, file)
	}
	return paths
}

// agentType returns retro's name for a subagent with a role and a task, which may be a path.
func agentType(role, task string) string {
	if role == analystRole || strings.HasPrefix(task[strings.LastIndexByte(task, '/')+1:], analystTask) {
		return session.Analyst
	}
	return role
}

// CommandInput is the input of ShellTool or PatchTool, without the set-up that retro put before a command.
func CommandInput(command string) rawjson.Value {
	if _, own, found := strings.Cut(command, setUpEnd); found && strings.HasPrefix(command, setUpStart) {
		command = own
	}
	return commandInput(command)
}

func commandInput(command string) rawjson.Value {
	return new(rawjson.Object).Text("command", command).Value()
}
