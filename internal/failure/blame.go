package failure

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// blame settles which command of the line failed. released is the cause as it
// is with the likeliest command for a culprit. If the output points at another
// command or at none, the cause is found again, and revises that one.
func (c shellCall) blame(released Cause) Cause {
	cause := released
	if len(c.script.Work()) > 1 {
		c.culprit, c.suspects = shell.Command{}, c.mayHaveFailed()
		if unblamed := c.find().Cause; len(unblamed.Command.Words) == 0 {
			c.suspects = c.narrow(c.suspects, unblamed)
			c.culprit = only(c.suspects)
		}
		cause = c.find().Cause
		cause = released.replacedBy(cause)
	}
	if len(cause.Command.Words) == 0 {
		cause.Command = c.culprit
	}
	return cause
}

// rejectedPart returns the command that the host named when it would not run a line, or the line's only one.
func rejectedPart(script shell.Script, cause Cause) shell.Command {
	if i := slices.IndexFunc(script, func(cmd shell.Command) bool { return strings.HasSuffix(cause.Signature, ": "+cmd.Program()) }); i >= 0 {
		return script[i]
	}
	return only(script.Work())
}

// only returns the one suspect, or the zero Command if there are more.
func only(suspects shell.Script) shell.Command {
	if len(suspects) == 0 || slices.ContainsFunc(suspects, func(cmd shell.Command) bool { return !slices.Equal(cmd.Words, suspects[0].Words) }) {
		return shell.Command{}
	}
	return suspects[0]
}

// mayHaveFailed returns the commands that the line's exit status leaves under suspicion.
func (c shellCall) mayHaveFailed() shell.Script {
	work := c.script.Work()
	switch {
	case c.succeeded:
		return prefer(work, func(cmd shell.Command) bool { return cmd.Hidden })
	case len(c.lines) == 0: // the exit status is all that there is
		return prefer(work, func(cmd shell.Command) bool { return !cmd.Hidden })
	}
	return work
}

// narrow keeps the suspects that the output points at, trying the surest sign first.
func (c shellCall) narrow(suspects shell.Script, cause Cause) shell.Script {
	if refusal, refused := hookRefusal(c.output); refused && refusal.has("pre-push") {
		suspects = prefer(suspects, pushes)
	} else if refused {
		suspects = prefer(suspects, shell.Command.Commits)
	}
	shown := line{text: cause.Line, low: lower(cause.Line)}
	if cmd, ok := c.first(func(cmd shell.Command) bool { return hasRejectedWord(cmd, cause) }); ok {
		return shell.Script{cmd}
	}
	suspects = prefer(suspects, func(cmd shell.Command) bool { return isGitsErrorFor(cmd, shown) })
	suspects = prefer(suspects, func(cmd shell.Command) bool {
		return speaks(cmd, shown) || strings.HasPrefix(cause.Signature, cmd.Core().Program()+": ") ||
			isWrongFolder(shown) && shown.has(cmd.Core().Program())
	})
	suspects = prefer(suspects, func(cmd shell.Command) bool {
		return slices.ContainsFunc(c.lines, func(l line) bool { return l.weight > none && speaks(cmd, l) || tracesTo(cmd, l) })
	})
	if len(c.lines) > 0 {
		suspects = prefer(suspects, func(cmd shell.Command) bool { return !signsItsErrors(cmd, shown) })
	}
	suspects = c.announced(suspects, shown)
	switch {
	case cause.Kind == Test || slices.ContainsFunc(c.lines, countsFailedTests):
		return prefer(suspects, shell.Command.RunsTests)
	case isDiagnostic(shown) || slices.ContainsFunc(c.lines, pointsAtCode):
		return prefer(suspects, func(cmd shell.Command) bool { return cmd.IsCheck() || cmd.RunsTests() })
	}
	return suspects
}

// prefer returns the suspects that match, or all of them if none does.
func prefer(suspects shell.Script, matches func(shell.Command) bool) shell.Script {
	if kept := slices.DeleteFunc(slices.Clone(suspects), func(cmd shell.Command) bool { return !matches(cmd) }); len(kept) > 0 {
		return kept
	}
	return suspects
}

// speaks reports whether a line is in the command's own voice: "make: …", "npm error …", or git's "fatal: …".
func speaks(cmd shell.Command, l line) bool {
	program := cmd.Core().Program()
	return program != "" && (l.speaker() == program || l.starts(program+"[", program+" err")) ||
		program == "git" && l.starts("fatal: ", "error: failed to push", "error: pathspec", "! [rejected]")
}

// tracesTo reports whether a line of a stack trace is in the script that the command runs.
func tracesTo(cmd shell.Command, l line) bool {
	if !l.starts(`file "`, "at ") {
		return false
	}
	if l.starts(`file "<string>"`, `file "<stdin>"`) {
		return strings.HasPrefix(cmd.Core().Program(), "python") && cmd.Has("-c", "-")
	}
	script := base(cmd.Core().Subcommand())
	return strings.Contains(script, ".") && len(script) > len("..") && strings.Contains(l.text, script)
}

// hasRejectedWord reports whether the command has the word that zsh could not expand.
func hasRejectedWord(cmd shell.Command, cause Cause) bool {
	return strings.HasPrefix(cause.Signature, "zsh: ") && slices.ContainsFunc(cmd.Args(), func(arg string) bool {
		if cause.Subject == "" {
			return len(arg) > 1 && arg[0] == '='
		}
		return strings.ContainsAny(arg, "*?[") && base(arg) == base(cause.Subject)
	})
}

// isGitsErrorFor reports whether git says such a line only for the command's subcommand.
func isGitsErrorFor(cmd shell.Command, l line) bool {
	cmd = cmd.Core()
	if cmd.Program() != "git" {
		return false
	}
	switch cmd.Subcommand() {
	case "add":
		return l.has("paths are ignored", "fatal: pathspec")
	case "commit":
		return l.has("to commit", "commit object", "failed to sign", "identity unknown")
	case "push":
		return l.has("has no upstream branch", "failed to push", "[rejected]", "[remote rejected]")
	case "checkout", "switch", "branch":
		return l.has("a branch named") && !cmd.Has("-d", "-D") && (cmd.Subcommand() == "branch" || cmd.Has("-b", "-c"))
	case "rebase", "merge", "cherry-pick", "pull":
		return l.has("could not apply", "automatic merge failed")
	}
	return false
}

// signsItsErrors reports whether a command's errors have a form that the line lacks, such as its own name first.
func signsItsErrors(cmd shell.Command, l line) bool {
	switch cmd.Core().Program() {
	case "mkdir", "rm", "rmdir", "cp", "mv", "ln", "touch", "chmod", "cat", "sed", "echo", "printf", "kill", "pkill":
		return true
	case "git": // these run no hook, and fail only over a path or the repository
		return (cmd.OnlyLooks() || cmd.Core().Subcommand() == "add") && !l.starts("fatal: ") && !l.has("path", "index", "permission")
	case "gh", "glab", "docker", "kubectl", "podman":
		return false
	}
	return cmd.OnlyLooks() && !cmd.Has("--help", "--version")
}

// announced keeps the suspects whose task a runner names: after the error, as
// in `script "lint" exited`, or else in the last banner, as in "> app@1.0.0 lint".
func (c shellCall) announced(suspects shell.Script, shown line) shell.Script {
	at := slices.IndexFunc(c.lines, func(l line) bool { return l.text == shown.text })
	for _, l := range c.lines[max(at, 0):] {
		if l.weight != verdict || !l.has("script", "task", "recipe", "***") {
			continue
		}
		if named := tasksIn(l.text, suspects); len(named) > 0 {
			return named
		}
	}
	for _, text := range slices.Backward(strings.Split(withoutColours(c.output), "\n")) {
		if !strings.HasPrefix(text, "> ") || !strings.Contains(text, "@") {
			continue
		}
		if named := tasksIn(text, suspects); len(named) > 0 {
			// The task started, so those before it passed. A later one of the same runner would have had a banner.
			return withSilentSuccessors(suspects, named[0])
		}
	}
	return suspects
}

// tasksIn returns the suspects whose task is a word of the text.
func tasksIn(text string, suspects shell.Script) shell.Script {
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \r\"'`[]", r) })
	return slices.DeleteFunc(slices.Clone(suspects), func(cmd shell.Command) bool {
		task := strings.Fields(taskOf(cmd))
		return len(task) < 2 || !slices.Contains(words, task[len(task)-1])
	})
}

// withSilentSuccessors returns a command and the later suspects that other programs run.
func withSilentSuccessors(suspects shell.Script, started shell.Command) shell.Script {
	at := slices.IndexFunc(suspects, func(cmd shell.Command) bool { return slices.Equal(cmd.Words, started.Words) })
	later := slices.DeleteFunc(slices.Clone(suspects[at+1:]), func(cmd shell.Command) bool { return cmd.Program() == started.Program() })
	return append(shell.Script{started}, later...)
}

// countsFailedTests recognises a test runner's summary, such as "2 failed".
func countsFailedTests(l line) bool {
	return l.weight == verdict && (l.starts("fail\t", "test") || isDigit(l.text[0]) && l.has(" fail") || l.has(" passed"))
}
