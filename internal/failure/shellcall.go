package failure

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// A shellCall is a command line with its output.
type shellCall struct {
	text         string
	script       shell.Script
	lines        []line
	succeeded    bool
	showsContent bool // some of the output is text that was found, not said
}

func newShellCall(command, output string, succeeded bool) shellCall {
	c := shellCall{text: command, script: shell.Parse(command), lines: readLines(output), succeeded: succeeded}
	c.showsContent = slices.ContainsFunc(c.script, func(cmd shell.Command) bool {
		return cmd.ShowsContent() && len(cmd.Writes) == 0 && (!cmd.Piped || cmd.Program() == "xargs")
	})
	return c
}

// diagnose goes from the surest evidence to the weakest. The signature is empty
// if the call succeeded and nothing shows that a part of it failed.
func (c shellCall) diagnose() Cause {
	cause := c.find()
	if c.succeeded && !c.shows(cause) {
		return Cause{}
	}
	if len(cause.Command.Words) == 0 {
		cause.Command = c.culprit()
	}
	return cause.Cause
}

// A finding is a cause, with how sure its line is to be this call's own error.
type finding struct {
	Cause
	evidence evidence
}

type evidence int

const (
	none     evidence = iota
	wording           // it reads like an error
	anchored          // it has the very form that a failing tool prints
	verdict           // a test runner or task runner says that it failed
	named             // it names a part of the command
)

func (c shellCall) find() finding {
	var known Cause
	for _, l := range c.lines {
		if l.starts("warn", "npm warn") {
			continue
		}
		cause, own := c.known(l)
		if own {
			return finding{cause, named}
		}
		if known.Signature == "" {
			known = cause
		}
	}
	if cause := failedTest(c.lines); cause.Signature != "" {
		return finding{cause, verdict}
	}
	strongest := none
	for _, l := range c.lines {
		strongest = max(strongest, weigh(l))
	}
	if known.Signature != "" {
		return finding{known, max(strongest, wording)}
	}
	return finding{c.unknown(), strongest}
}

// shows reports whether a finding proves that a part of a successful call failed.
func (c shellCall) shows(f finding) bool {
	hidden := slices.DeleteFunc(slices.Clone(c.script), func(cmd shell.Command) bool { return !cmd.Hidden })
	runs := slices.ContainsFunc(hidden, func(cmd shell.Command) bool { return !cmd.IsGlue() && !cmd.OnlyLooks() })
	switch {
	case f.evidence == named:
		return len(hidden) > 0 || !c.showsContent
	case f.evidence == none:
		return false
	case !c.showsContent && !c.script.RunsTests() && strings.HasPrefix(f.Signature, "command not found"):
		return true // inside a script that carried on
	case hidden.RunsTests():
		return f.evidence == verdict // tests that pass print errors too
	case f.evidence == wording:
		return runs && !c.showsContent && (f.Kind == Habit || f.Kind == Setup)
	}
	isGit := func(cmd shell.Command) bool { return cmd.Core().Program() == "git" }
	return runs || strings.HasPrefix(f.Line, "fatal: ") && slices.ContainsFunc(hidden, isGit)
}

// culprit is the best guess at which command failed, when no error says.
func (c shellCall) culprit() shell.Command {
	work := c.script.Work()
	if len(work) == 0 {
		return shell.Command{}
	}
	for _, suspect := range [...]func(shell.Command) bool{
		shell.Command.RunsTests, shell.Command.IsCheck, func(cmd shell.Command) bool { return !cmd.OnlyLooks() },
	} {
		for _, cmd := range slices.Backward(work) {
			if suspect(cmd) {
				return cmd
			}
		}
	}
	return work[len(work)-1]
}

// task names the culprit by its program and subcommands, such as "npm run lint".
func (c shellCall) task() string {
	cmd := c.culprit().Core()
	words := []string{cmd.Program()}
	if cmd.OnlyLooks() && cmd.Program() != "git" && cmd.Program() != "gh" {
		return words[0] // its operands are patterns and files
	}
	for _, operand := range cmd.Operands() {
		if strings.ContainsAny(operand, " \n./=$") || isVariable(operand, "") {
			break
		}
		if words = append(words, operand); operand != "run" {
			break
		}
	}
	return strings.Join(words, " ")
}

// with returns the command that has the word, or else the culprit.
func (c shellCall) with(word string) shell.Command {
	if cmd, ok := c.having(word); ok {
		return cmd
	}
	return c.culprit()
}

func (c shellCall) says(word string) bool {
	_, ok := c.having(word)
	return ok
}

func (c shellCall) having(word string) (shell.Command, bool) {
	return c.first(func(cmd shell.Command) bool { return slices.Contains(cmd.Words, word) })
}

// runs reports whether the line runs the program, directly or in a wrapper.
func (c shellCall) runs(program string) bool {
	_, ok := c.program(base(program))
	return ok
}

func (c shellCall) program(name string) (shell.Command, bool) {
	return c.first(func(cmd shell.Command) bool {
		for wrapped := name != ""; wrapped; cmd, wrapped = cmd.Unwrap() {
			if cmd.Program() == name {
				return true
			}
		}
		return false
	})
}

// withOption returns the command that was given the option, preferring the
// program that complained of it.
func (c shellCall) withOption(name, speaker string) (shell.Command, bool) {
	takes := func(cmd shell.Command) bool {
		return slices.ContainsFunc(cmd.Args(), func(arg string) bool {
			given, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
			return shell.IsFlag(arg) && (given == name || len(name) == 1 && arg[1] != '-' && strings.Contains(given, name))
		})
	}
	if cmd, ok := c.first(func(cmd shell.Command) bool { return cmd.Core().Program() == speaker && takes(cmd) }); ok {
		return cmd, true
	}
	if cmd, ok := c.first(takes); ok {
		return cmd, true
	}
	return c.culprit(), false
}

func (c shellCall) first(matches func(shell.Command) bool) (shell.Command, bool) {
	if i := slices.IndexFunc(c.script, matches); i >= 0 {
		return c.script[i], true
	}
	return shell.Command{}, false
}
