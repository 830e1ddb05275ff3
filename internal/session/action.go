package session

import (
	"strings"

	"retro/internal/rawjson"
)

// An Op is the sort of thing that a call does.
type Op string

// The ops.
const (
	Other      Op = ""
	Shell      Op = "Shell"
	Read       Op = "Read"       // one file
	List       Op = "List"       // the files in a folder, or those that match a glob
	Search     Op = "Search"     // the text of files
	Fetch      Op = "Fetch"      // asks the web or a language server
	Edit       Op = "Edit"       // a part of a file
	Write      Op = "Write"      // a whole file
	Delegate   Op = "Delegate"   // to a subagent
	Handback   Op = "Handback"   // gives a subagent's report, which ends that subagent
	Skill      Op = "Skill"      // loads a skill
	Ask        Op = "Ask"        // the person
	Plan       Op = "Plan"       // puts a plan to the person
	Track      Op = "Track"      // reads or changes the agent's to-do list
	Background Op = "Background" // polls or stops a call that runs in the background
	Schedule   Op = "Schedule"   // has the host put a prompt to the agent later
	Load       Op = "Load"       // fetches the definitions of tools
	External   Op = "External"   // a tool of some MCP server
	Retro      Op = "Retro"      // one of retro's own tools
)

// An Action is what a call does, whatever its host calls the tool and the
// arguments. Rules look at nothing else of a call's input.
type Action struct {
	Op      Op
	Command string   // of Shell
	Paths   []string // the files or folders that it is about; one patch can touch several
	Glob    string   // of List and Search: the file names that it is confined to
	Name    string   // the skill, the subagent's type, or retro's tool; of Load, Plugin if it loads retro's
	Detail  string   // a skill's arguments, a plan, or a scheduled prompt
	Subject string   // what it acts on, for a one-line description
	Changes []Change // of Edit and Write
	Todos   []Todo   // of Track: the to-dos that it sets
	// PowerShell says that Command is in that language, and not Bash or zsh.
	PowerShell bool
	// Mutates says that an External tool changes its Paths, going by its name, or that a line applies a patch to them.
	Mutates bool
	// AllTodos says that Todos is the whole list, and replaces the earlier one.
	AllTodos bool
}

// A Change replaces one text in a file with another. Write has no Old. Both are
// JSON strings, left undecoded because they are large and seldom read.
type Change struct{ Old, New rawjson.Value }

// A Todo is an item of the agent's to-do list.
type Todo struct {
	ID   string // empty for a new one, whose number is in the call's output
	Text string
	Open bool
}

// Path is the first file or folder that the call is about, or "".
func (a Action) Path() string {
	if len(a.Paths) == 0 {
		return ""
	}
	return a.Paths[0]
}

// OnlyReads reports whether the call only reads or searches.
func (a Action) OnlyReads() bool {
	return a.Op == Read || a.Op == List || a.Op == Search || a.Op == Fetch || a.Op == Load
}

// WritesFile reports whether the call sets out to edit or write a file.
func (a Action) WritesFile() bool { return a.Op == Edit || a.Op == Write }

// IsMutating reports whether the name of an MCP server's tool says that it changes files.
func IsMutating(tool string) bool {
	tool = strings.ToLower(tool)
	for _, verb := range [...]string{"write", "edit", "create", "replace", "insert", "append", "patch", "move", "rename", "delete"} {
		if strings.HasPrefix(tool, verb) || strings.Contains(tool, "_"+verb) || strings.Contains(tool, "-"+verb) {
			return true
		}
	}
	return false
}
