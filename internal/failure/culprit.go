package failure

import (
	"slices"
	"strings"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/shell"
)

// likeliest is the command that earlier releases named in a signature when no
// error said which one failed. It is a guess, so it only serves [Cause.Former].
func (c shellCall) likeliest() shell.Command {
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

// task names the culprit in a signature, or all the suspects if there is none.
func (c shellCall) task() string {
	if len(c.culprit.Words) > 0 || len(c.suspects) == 0 {
		return taskOf(c.culprit)
	}
	var tasks []string
	for _, cmd := range c.suspects {
		if task := taskOf(cmd); !slices.Contains(tasks, task) {
			tasks = append(tasks, task)
		}
	}
	if len(tasks) == 1 {
		return tasks[0]
	}
	const maxNames = 80 // leaves room for the error
	return "one of " + clip.Start(redact.Text(strings.Join(tasks, ", ")), maxNames)
}

// programOf names a command's program in a signature. For the zero Command it
// is the program that all suspects run, or else their tasks.
func (c shellCall) programOf(cmd shell.Command) string {
	if len(cmd.Words) > 0 || len(c.suspects) == 0 {
		return cmd.Core().Program()
	}
	program := c.suspects[0].Core().Program()
	if slices.ContainsFunc(c.suspects, func(other shell.Command) bool { return other.Core().Program() != program }) {
		return c.task()
	}
	return program
}

// taskOf names a command by its program and subcommands, such as "npm run lint".
func taskOf(cmd shell.Command) string {
	cmd = cmd.Core()
	words := []string{cmd.Program()}
	if (cmd.OnlyLooks() || cmd.ShowsContent()) && cmd.Program() != "git" && cmd.Program() != "gh" {
		return words[0] // the operands of such a program are patterns and files, not subcommands
	}
	for _, operand := range cmd.Operands() {
		if strings.ContainsAny(operand, " \n./=$") || isVariable(operand, "") {
			break
		}
		words = append(words, operand)
		if operand != "run" {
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
	return c.culprit
}

// hasWord reports whether some command has the word.
func (c shellCall) hasWord(word string) bool {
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

// program returns the first command that runs the program, directly or in a wrapper.
func (c shellCall) program(name string) (shell.Command, bool) {
	return c.first(func(cmd shell.Command) bool {
		for more := name != ""; more; {
			if cmd.Program() == name {
				return true
			}
			cmd, more = cmd.Unwrap()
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
			// A one-letter option may be one of several, as -A is in -nA.
			return shell.IsFlag(arg) && (given == name || len(name) == 1 && arg[1] != '-' && strings.Contains(given, name))
		})
	}
	if cmd, ok := c.first(func(cmd shell.Command) bool { return cmd.Core().Program() == speaker && takes(cmd) }); ok {
		return cmd, true
	}
	if cmd, ok := c.first(takes); ok {
		return cmd, true
	}
	return c.culprit, false
}

func (c shellCall) first(matches func(shell.Command) bool) (shell.Command, bool) {
	if i := slices.IndexFunc(c.script, matches); i >= 0 {
		return c.script[i], true
	}
	return shell.Command{}, false
}
