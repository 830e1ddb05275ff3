package claude

import (
	"slices"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

// ToolPrefix starts the names that Claude Code gives to retro's MCP tools.
const ToolPrefix = "mcp__plugin_retro_retro__"

// Dialect reads Claude Code's tool names, argument keys and error messages.
type Dialect struct{}

// HostID implements [session.Dialect].
func (Dialect) HostID() string { return "claude" }

// Action implements [session.Dialect].
func (Dialect) Action(tool string, input rawjson.Value) session.Action {
	var args arguments
	input.Each(args.set)
	action := session.Action{Op: opOf(tool), Glob: args.glob.Text(), Subject: args.subject()}
	if path := args.anyPath.Text(); path != "" {
		action.Paths = []string{path}
	}
	switch action.Op {
	case session.Shell:
		if args.command.IsString() && args.command != `""` {
			action.Command = action.Subject // which spares decoding it twice
		}
		action.PowerShell = tool == "PowerShell"
	case session.External:
		if action.Mutates = session.IsMutating(tool[strings.LastIndex(tool, "__"):]); action.Mutates {
			action.Paths = append(action.Paths, otherPaths(input)...)
		}
	case session.List:
		action.Glob = args.pattern.Text()
	case session.Edit:
		action.Changes = replacements(input)
	case session.Write:
		action.Changes = []session.Change{{New: input.Get("content")}}
	case session.Delegate:
		action.Name = input.Get("subagent_type").Text()
	case session.Skill:
		action.Name, action.Detail = args.skill.Text(), input.Get("args").Text()
	case session.Plan:
		action.Detail = input.Get("plan").Text()
	case session.Schedule:
		action.Detail = input.Get("prompt").Text()
	case session.Track:
		action.Todos, action.AllTodos = todos(tool, input), tool == "TodoWrite"
	case session.Load:
		if strings.Contains(args.query.Text(), ToolPrefix) {
			action.Name = session.Plugin
		}
	case session.Retro:
		action.Name = strings.TrimPrefix(tool, ToolPrefix)
	}
	return action
}

// IsShell reports whether the tool runs a command line.
func IsShell(tool string) bool { return opOf(tool) == session.Shell }

// RunTime is the most that a call can have run, given the time from its record
// to its result's. Anything past a command's timeout was a wait for the person.
func RunTime(tool string, input rawjson.Value, elapsed time.Duration) time.Duration {
	const defaultTimeout = 2 * time.Minute
	if IsShell(tool) && elapsed > defaultTimeout {
		return min(elapsed, max(time.Duration(input.Get("timeout").Int())*time.Millisecond, defaultTimeout))
	}
	return max(elapsed, 0)
}

func opOf(tool string) session.Op {
	switch tool {
	case "Bash", "PowerShell":
		return session.Shell
	case "Read", "NotebookRead":
		return session.Read
	case "Glob", "LS":
		return session.List
	case "Grep":
		return session.Search
	case "WebFetch", "WebSearch", "LSP":
		return session.Fetch
	case "Edit", "MultiEdit", "NotebookEdit":
		return session.Edit
	case "Write":
		return session.Write
	case "Agent", "Task":
		return session.Delegate
	case "SubagentHandback":
		return session.Handback
	case "Skill":
		return session.Skill
	case "AskUserQuestion":
		return session.Ask
	case "ExitPlanMode":
		return session.Plan
	case "TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet":
		return session.Track
	case "TaskOutput", "TaskStop", "BashOutput", "KillShell", "KillBash":
		return session.Background
	case "CronCreate", "ScheduleWakeup":
		return session.Schedule
	case "ToolSearch":
		return session.Load
	}
	switch {
	case strings.HasPrefix(tool, ToolPrefix):
		return session.Retro
	case strings.HasPrefix(tool, "mcp__"):
		return session.External
	}
	return session.Other
}

// arguments are those that mean the same for every tool, an MCP server's too.
type arguments struct {
	command, file, path, anyPath, glob      rawjson.Value
	pattern, url, query, skill, description rawjson.Value
}

func (a *arguments) set(key string, v rawjson.Value) {
	switch key {
	case "command":
		a.command = v
	case "file_path", "notebook_path":
		a.file, a.anyPath = v, v
	case "path":
		a.path, a.anyPath = v, v
	case "glob":
		a.glob = v
	case "pattern":
		a.pattern = v
	case "url":
		a.url = v
	case "query":
		a.query = v
	case "skill":
		a.skill = v
	case "description":
		a.description = v
	}
}

// subject is the argument that says most about the call.
func (a *arguments) subject() string {
	for _, v := range [...]rawjson.Value{a.command, a.file, a.pattern, a.url, a.query, a.skill, a.description, a.path} {
		if text := v.Text(); text != "" {
			return text
		}
	}
	return ""
}

// otherPaths returns the files that MCP servers name under keys of their own.
func otherPaths(input rawjson.Value) (paths []string) {
	input.Each(func(key string, v rawjson.Value) {
		switch key {
		case "relative_path", "filePath", "pathInProject", "file", "filename", "source", "destination":
			if path := v.Text(); path != "" {
				paths = append(paths, path)
			}
		}
	})
	return paths
}

// replacements reads the one change of an Edit, or the list of a MultiEdit.
func replacements(input rawjson.Value) (changes []session.Change) {
	for _, edit := range append(slices.Collect(input.Get("edits").Items()), input) {
		if change := (session.Change{Old: edit.Get("old_string"), New: edit.Get("new_string")}); change.Old != change.New {
			changes = append(changes, change)
		}
	}
	return changes
}

func todos(tool string, input rawjson.Value) (list []session.Todo) {
	switch tool {
	case "TodoWrite":
		for item := range input.Get("todos").Items() {
			status := item.Get("status").Text()
			list = append(list, session.Todo{Text: item.Get("content").Text(), Open: status == "pending" || status == "in_progress"})
		}
	case "TaskCreate":
		list = append(list, session.Todo{Text: input.Get("subject").Text(), Open: true})
	case "TaskUpdate":
		if status := input.Get("status").Text(); status == "completed" || status == "deleted" {
			list = append(list, session.Todo{ID: strings.Trim(string(input.Get("taskId")), `"#`)})
		}
	}
	return list
}
