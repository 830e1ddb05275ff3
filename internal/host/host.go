package host

import (
	"context"
	"time"

	"retro/internal/friction"
	"retro/internal/session"
)

// A Host is the part of an adapter that the server and the commands need. It
// may also implement [Instructions], [Memory] and [Inspector].
type Host interface {
	session.Dialect
	Folders
	Archive
	Approver
	// Name is what people call the host.
	Name() string
	// StartDir is where the session started that this process serves, or "" outside one.
	StartDir() string
	// Session is the id of that session, or "". It can be stale, so it is a last resort.
	Session() string
	// TerminalEnv adds the variables that the host's settings give to a session,
	// so that a command in a terminal finds the same data folder.
	TerminalEnv() Env
	// ToolMeta is the _meta by which the host learns of a tool's needs, or nil.
	ToolMeta(ToolNeeds) map[string]any
}

// An Invoker is a Host, or its Hooks, in which retro's skills are not slash commands.
type Invoker interface {
	// Invocation is what a person types to start a skill.
	Invocation(skill string) string
}

// Invocation is what a person types to start one of retro's skills in a Host, or under its Hooks.
func Invocation(in any, skill string) string {
	if invoker, ok := in.(Invoker); ok {
		return invoker.Invocation(skill)
	}
	if skill == "retro" {
		return "/retro"
	}
	return "/retro:" + skill
}

// A Caller is a Host that starts the server outside any project, and says with
// each call which session makes it.
type Caller interface {
	// Capabilities are the experimental ones that make the host say so.
	Capabilities() map[string]any
	// ForCall returns the host as a call's _meta describes it, with its StartDir and Session.
	ForCall(meta map[string]any) (Host, error)
	// AwaitDir returns the folder of the session that started the server at about
	// that time, once that can be told, or "" when ctx ends.
	AwaitDir(ctx context.Context, started time.Time) string
}

// ToolNeeds are what one of retro's tools asks of a host.
type ToolNeeds struct {
	Approval   bool // its handler will call the Approver
	AlwaysLoad bool // the agent must see it without searching for it
}

// An Approver gets a change shown to the person.
type Approver interface {
	// Approve returns nil only if a person has been shown all of req.Text and has
	// said yes. It may wait for them. Its error tells the agent what to do next.
	Approve(ctx context.Context, req Approval) error
}

// An Approval is a change that needs a person's yes.
type Approval struct {
	Text string
	// Summary names each change in a line or two. It goes last, where a tall dialog opens.
	Summary string
	// Shown is the call's `diff` argument. A host whose dialog opens before the
	// call reaches the server has shown this, and any other can ignore it.
	Shown string
}

// Dialog is all that the person is to be shown.
func (a Approval) Dialog() string { return a.Text + "\n" + a.Summary }

// Instructions is a Host that knows which files instruct its agent.
type Instructions interface {
	// Instructions returns those that a session had. Where its transcript holds a
	// text, that is the one. The rest are what such a session would load today.
	Instructions(Visit) []friction.Instruction
	// Reread returns an instruction as its file stands today, with the file's own
	// line numbers. If the file is gone, the error wraps [io/fs.ErrNotExist].
	Reread(friction.Instruction) (friction.Instruction, error)
	// Skills lists the skills and commands that a session could use today and that
	// the person can edit: the project's, and then their own.
	Skills(Visit) []Skill
}

// A Skill is a procedure that an agent loads when it needs it.
type Skill struct {
	File        string `json:"file"`
	Description string `json:"description,omitempty"`
}

// A Visit is what decides which instructions a session loads.
type Visit struct {
	Root       string   // the project
	Checkout   string   // Root, or the linked worktree that Dir is in
	Dir        string   // where it started
	Transcript string   // its Event.Transcript; "" asks only what would load today
	Files      []string // those that it read or changed
	Skills     []string // those that it used
}

// Memory is a Host that loads a memory folder into its sessions.
type Memory interface {
	// Memory finds the folder of the project at root, for a session that started in workDir.
	Memory(root, workDir string) MemoryPlace
}

// A MemoryPlace says where a host keeps a project's memory.
type MemoryPlace struct {
	Dir      string   // the memory folder, which need not exist; "" if it cannot be known
	Off      string   // why memory is off; "" when it is on
	Problems []string // settings that have no effect, each with its file and the reason
}

// An Inspector is a Host that can check how retro is installed in it.
type Inspector interface {
	// Inspect may run programs, to ask their versions. A server's plugin is
	// loaded, whatever the host's records say.
	Inspect(ctx context.Context, root, workDir string, isServer bool) Setup
	// Outdated reports whether a version of the host is too old for retro.
	Outdated(version string) (Problem, bool)
	// SubagentModels lists the names by which a subagent's model can be chosen. With none, any name will do.
	SubagentModels() []string
}

// A Setup is the plugin as it is installed. What could not be learned is empty.
type Setup struct {
	Dir         string    // the plugin's folder
	Since       time.Time // when it was last installed or updated
	DataDirs    []string  // one for each route by which it has been loaded
	Versions    Versions
	HostUpdated time.Time // when the host's program last changed
	Problems    []Problem
	Fixes       Fixes
}

// Versions are those of an installation's parts.
type Versions struct{ Server, Hook, Plugin, Host string }

// Fixes say what to do in this host about problems that any host can have.
type Fixes struct{ HooksNotFiring, DataSplit, MemoryOff string }

// A Problem is a fault, with what to do about it.
type Problem struct {
	Kind string `json:"kind"`
	What string `json:"what"`
	Fix  string `json:"fix"`
}
