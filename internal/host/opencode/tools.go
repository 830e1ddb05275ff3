package opencode

import (
	"cmp"
	"strings"

	"retro/internal/host/patch"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	// toolPrefix starts the names that OpenCode gives to retro's MCP tools.
	toolPrefix = session.Plugin + "_"
	// ScriptTool runs a script. Its calls are the steps: they fire hooks with its
	// id, and its result repeats what they read, secret or not.
	ScriptTool = "execute"
	// AnyAgent is the type of a subagent whose session does not give one.
	AnyAgent = "subagent"
)

// Dialect reads the tool names, argument keys and error messages of OpenCode 1
// and 2. Version 2 stores the sessions of version 1 with their names unchanged.
type Dialect struct{}

// HostID implements [session.Dialect].
func (Dialect) HostID() string { return "opencode" }

// Action implements [session.Dialect].
func (Dialect) Action(tool string, input rawjson.Value) session.Action {
	text := func(key string) string { return input.Get(key).Text() }
	op := opOf(tool)
	switch {
	case isPatch(tool):
		return patch.Action(text("patchText"))
	case op == session.Shell:
		command := text("command")
		return session.Action{Op: op, Command: command, Subject: command}
	}
	path := cmp.Or(text("path"), text("filePath"))
	action := session.Action{Op: op, Subject: cmp.Or(text("pattern"), path, text("url"), text("query"), text("description"))}
	if path != "" {
		action.Paths = []string{path}
	}
	switch op {
	case session.List:
		action.Glob = text("pattern")
	case session.Search:
		action.Glob = text("include")
	case session.Edit:
		if change := (session.Change{Old: input.Get("oldString"), New: input.Get("newString")}); change.Old != change.New {
			action.Changes = []session.Change{change}
		}
	case session.Write:
		action.Changes = []session.Change{{New: input.Get("content")}}
	case session.Delegate:
		action.Name = cmp.Or(text("agent"), text("subagent_type"))
	case session.Skill:
		action.Name = cmp.Or(text("id"), text("name"))
		action.Subject = action.Name
	case session.Retro:
		action.Name = strings.TrimPrefix(tool, toolPrefix)
	}
	return action
}

func isPatch(tool string) bool { return tool == "patch" || tool == "apply_patch" }

func opOf(tool string) session.Op {
	switch tool {
	case "shell", "bash":
		return session.Shell
	case "read":
		return session.Read
	case "glob":
		return session.List
	case "grep":
		return session.Search
	case "webfetch", "websearch":
		return session.Fetch
	case "edit", "patch", "apply_patch":
		return session.Edit
	case "write":
		return session.Write
	case "subagent", "task":
		return session.Delegate
	case "skill":
		return session.Skill
	case "question":
		return session.Ask
	}
	switch {
	case strings.HasPrefix(tool, toolPrefix):
		return session.Retro
	case strings.Contains(tool, "_"): // <server>_<tool>
		return session.External
	}
	return session.Other
}
