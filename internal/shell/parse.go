// Package shell tells which programs a command line runs, so that rules look
// at commands and never at text inside an argument or a here-document.
//
// It has a small parser of its own, for two reasons. A logged line may be zsh,
// PowerShell or clipped, and a Bash parser would refuse it. And mvdan.cc/sh
// compiles regular expressions at start-up, which adds a tenth to a hook's time.
// The tests check that the two parsers agree on valid Bash.
package shell

import (
	"slices"
	"strings"
)

// maxNesting bounds how far `sh -c "sh -c …"` is followed.
const maxNesting = 3

// A Command is one simple command.
type Command struct {
	Words  []string // the program and its arguments, unquoted; expansions stay as written
	Env    []string // NAME=value assignments before it
	Reads  []string // files redirected to its input
	Writes []string // files that its output is redirected to
	Piped  bool     // it reads the output of the command before it
	Hidden bool     // the line can succeed though it fails, as before a pipe, ";" or "||"
}

// A Script is the simple commands of a command line, in the order written.
type Script []Command

// Parse never fails. It reads what is not Bash as well as it can.
func Parse(line string) Script { return parse(line, 0) }

func parse(line string, nesting int) Script {
	p := parser{rest: line}
	for _, i := range p.program() {
		p.script[i].Hidden = false
	}
	return p.script.expanded(nesting)
}

// expanded leaves out what runs nothing, and puts each inline script in the place of its shell.
func (s Script) expanded(nesting int) Script {
	s = slices.DeleteFunc(s, func(c Command) bool { return len(c.Words)+len(c.Reads)+len(c.Writes) == 0 })
	if nesting == maxNesting || !slices.ContainsFunc(s, Command.hasInlineScript) {
		return s
	}
	var all Script
	for _, c := range s {
		inner, ok := c.inlineScript()
		if !ok {
			all = append(all, c)
			continue
		}
		for _, nested := range parse(inner, nesting+1) {
			nested.Hidden = nested.Hidden || c.Hidden
			all = append(all, nested)
		}
	}
	return all
}

func (c Command) hasInlineScript() bool {
	_, ok := c.inlineScript()
	return ok
}

// inlineScript returns the script of `bash -c SCRIPT` and its like.
func (c Command) inlineScript() (string, bool) {
	c = c.Core()
	switch c.Program() {
	case "sh", "bash", "zsh", "dash":
		for i, arg := range c.Args() {
			if !IsFlag(arg) {
				break
			}
			if arg[1] != '-' && strings.HasSuffix(arg, "c") && i+2 < len(c.Words) {
				return c.Words[i+2], true
			}
		}
	}
	return "", false
}
