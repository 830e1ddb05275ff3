package rule

import (
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// A Call is what rules look at in one call, as it is made or when it is replayed.
type Call struct {
	command    string
	powerShell bool
	line       string // command, in Bash's terms
	script     shell.Script
	asked      shell.Script // script as the agent wrote it, if it was rewritten
	families   []string     // of the programs of both, wrappers too
	edits      []Edit
	locate     Locator // nil in a replay
}

// An Edit is a file that a call changes.
type Edit struct {
	File    string // one of its names; see [Locator]
	Command int    // which of the line's commands changes it; -1 for a tool
}

// A Locator gives the names by which globs know a file: its path from the top of
// the project, if it is inside, and else from "/"; and any from "~/". For a
// shell's glob it adds the names of the files that it takes in.
type Locator func(path string) []string

// NewCall reads an action. A relative path that it gives to locate starts from the shell's folder.
func NewCall(action session.Action, locate Locator) Call {
	call := readCommand(action.Command, action.PowerShell)
	call.locate = locate
	add := func(files []string, command int) {
		for _, file := range files {
			for _, name := range locate(file) {
				call.edits = append(call.edits, Edit{name, command})
			}
		}
	}
	if action.WritesFile() || action.Mutates {
		add(action.Paths, -1)
	}
	for i := range call.script {
		add(call.script.Written(i), i)
	}
	return call
}

// RewrittenFrom returns the call with the command that the agent wrote, which a
// Require may name as well as the one that runs.
func (c Call) RewrittenFrom(command string) Call {
	if asked := readCommand(command, c.powerShell); len(asked.script) == len(c.script) {
		c.asked, c.families = asked.script, slices.Concat(c.families, asked.families)
	}
	return c
}

// runs reports whether the call's command i is such a one, as it runs or as it was written.
func (c Call) runs(i int, is func(shell.Command) bool) bool {
	return (is(c.script[i]) || c.asked != nil && is(c.asked[i])) && !c.script[i].IsProbe()
}

// isElsewhere reports whether the call's command i is known to work outside the project.
func (c Call) isElsewhere(i int) bool {
	folder := c.script.Folder(i)
	if c.locate == nil || folder == "" {
		return false
	}
	return !slices.ContainsFunc(c.locate(folder+"/file"), func(name string) bool { return !isOutside(name) })
}

// Matters reports whether any rule could have to do with an action.
func Matters(action session.Action) bool {
	return action.Command != "" || action.WritesFile() || action.Mutates
}

// readCommand returns a Call without its edits.
func readCommand(command string, powerShell bool) Call {
	call := Call{command: command, powerShell: powerShell, line: command}
	if powerShell {
		call.line = shell.FromPowerShell(command)
	}
	call.script = shell.Parse(call.line)
	for i := range len(call.script) {
		call.script = append(call.script, insidePowerShell(call.script[i])...)
	}
	for _, c := range call.script {
		for wrapped := true; wrapped; c, wrapped = c.Unwrap() {
			call.families = append(call.families, c.Family())
		}
		if launched, ok := c.Launched(); ok {
			call.families = append(call.families, launched.Family())
		}
	}
	return call
}

// insidePowerShell returns the commands of `pwsh -Command SCRIPT`.
func insidePowerShell(c shell.Command) shell.Script {
	if family := c.Family(); family != "pwsh" && family != "powershell" {
		return nil
	}
	i := slices.IndexFunc(c.Words, isAmong("-command", "-c"))
	if i < 0 {
		return nil
	}
	return shell.Parse(shell.FromPowerShell(strings.Join(c.Words[i+1:], " ")))
}

// Concerns is a quick test that is true of every rule that could act on the
// call. Nearly all rules are about other programs, and are not worth parsing.
func (c *Call) Concerns(r *Rule) bool {
	spec := &r.Spec
	for _, e := range c.edits {
		if spec.Protect.covers(e) || spec.Require.counts(e.File) {
			return true
		}
	}
	return c.mayRun(r.Guard) || spec.Rewrite.mayApply(c.command) || c.mayRun(spec.Require.Run) || c.mayRun(spec.Require.Before)
}

// HasEdits reports whether the call changes any file.
func (c *Call) HasEdits() bool { return len(c.edits) > 0 }

func (c *Call) mayRun(pattern string) bool {
	if pattern == "" || len(c.families) == 0 {
		return false
	}
	program, _, _ := strings.Cut(pattern, " ")
	return slices.Contains(c.families, shell.Command{Words: []string{program}}.Family())
}

// Protected returns the first file that the call changes and the rule protects, or "".
// For a call that changes a whole folder or glob, it is the rule's own glob.
func (r Rule) Protected(call Call) string {
	for _, e := range call.edits {
		switch protect := r.Spec.Protect; {
		case !protect.covers(e):
		case matchesFile(protect.Files, e.File):
			return strings.TrimSuffix(e.File, "**")
		default:
			return protect.Files
		}
	}
	return ""
}
