package failure

import (
	"slices"
	"strings"

	"retro/internal/session"
	"retro/internal/shell"
)

// wrapperRejects recognises a usage message in which another program speaks for
// the one that was called. A hook or an alias can put it there unseen.
func (c shellCall) wrapperRejects(cause *Cause) {
	if !strings.Contains(cause.Signature, ": unknown option ") {
		return
	}
	for _, l := range c.everyLine() {
		words := strings.Fields(l.after("usage:"))
		if len(words) > 1 && words[1] == cause.Command.Core().Program() && !isLauncher(base(words[0])) {
			cause.revise(base(words[0]) + ": rejects the options of the program that it wraps")
			return
		}
	}
}

// isLauncher recognises what a program names before itself in its own usage message.
func isLauncher(name string) bool {
	return slices.Contains([]string{
		"npx", "npm", "pnpm", "yarn", "bun", "bunx", "node", "deno", "python", "python3", "uv", "php", "ruby", "java", "dotnet", "cargo", "git",
	}, name)
}

// outsideEnvironment recognises an interpreter that was started without the
// project's packages. It misses whichever of them is imported first.
func (c shellCall) outsideEnvironment(cause *Cause) {
	module, ok := strings.CutPrefix(cause.Signature, "module not found: ")
	if !ok || module == varies {
		return
	}
	suspects := c.script.Work()
	if len(cause.Command.Words) > 0 {
		suspects = shell.Script{cause.Command}
	}
	said := lower(cause.Line)
	var language string
	switch {
	case c.entersEnvironment():
		return
	case strings.Contains(said, "no module named") && !strings.Contains(module, ".") && slices.ContainsFunc(suspects, runsPython):
		language = "python"
	case strings.Contains(said, "cannot load such file") && slices.ContainsFunc(suspects, runsRuby):
		language = "ruby"
	case slices.ContainsFunc(suspects, runsLooseScript):
		language = "node"
	default:
		return
	}
	cause.become(cause.Kind, language+notInEnvironment)
	cause.Subject = module
}

// entersEnvironment reports whether the line activates an environment, or runs a program in one.
func (c shellCall) entersEnvironment() bool {
	return slices.ContainsFunc([]string{"uv", "uvx", "poetry", "pipenv", "pdm", "hatch", "rye", "conda", "micromamba", "bundle"}, c.runs) ||
		strings.Contains(c.text, "venv/") || strings.Contains(c.text, `venv\`) || strings.Contains(c.text, "/activate")
}

func runsPython(cmd shell.Command) bool {
	for more := true; more; cmd, more = cmd.Unwrap() {
		program := cmd.Program()
		if hasAnyPrefix(program, "python", "pytest") || program == "py" || strings.HasSuffix(program, ".py") {
			return true
		}
	}
	return false
}

func runsRuby(cmd shell.Command) bool {
	return slices.Contains([]string{"ruby", "rspec", "rake", "rails"}, cmd.Core().Program())
}

// runsLooseScript recognises JavaScript that is inline or in the temporary folder, away from any node_modules.
func runsLooseScript(cmd shell.Command) bool {
	cmd = cmd.Core()
	return slices.Contains([]string{"node", "tsx", "ts-node"}, cmd.Program()) &&
		(cmd.Has("-e", "--eval", "-p") || strings.HasPrefix(cmd.Subcommand(), "/tmp/"))
}

// ignoredConfig recognises the errors that tsc gives for sound code when it is
// given files, since it then reads no tsconfig.json.
func (c shellCall) ignoredConfig(cause *Cause) {
	cmd := cause.Command.Core()
	isSource := func(word string) bool { return strings.HasSuffix(word, ".ts") || strings.HasSuffix(word, ".tsx") }
	if cmd.Program() != "tsc" || !slices.ContainsFunc(cmd.Args(), isSource) {
		return
	}
	if cause.shown().has("node_modules/", "--target", "--jsx", "--module", "'lib'", "esmoduleinterop", "when targeting", "tsconfig.json") {
		cause.become(Habit, "tsc: ignores tsconfig.json when it is given files")
	}
}

// strandedIn reports whether a call failed because an earlier one left the shell in a subfolder.
func strandedIn(step session.Step, cause Cause) bool {
	if step.Dir == "" {
		return false
	}
	for _, cmd := range shell.Parse(step.Command) {
		moves := slices.Contains([]string{"cd", "pushd", "Set-Location"}, cmd.Program())
		if moves && !slices.Equal(cmd.Words, cause.Command.Words) {
			return false // the call chose its own folder
		}
	}
	isMissing := strings.HasSuffix(cause.Signature, ": no such file or directory")
	switch path := strings.TrimPrefix(strings.ReplaceAll(cause.Subject, `\`, "/"), "./"); {
	case strings.HasSuffix(cause.Signature, ": run in the wrong folder"), strings.Contains(cause.Signature, ": unknown task "):
		return true
	case path == "" || strings.ContainsAny(path[:1], "/~$-") || strings.Contains(path, ":") || strings.HasPrefix(path, "../"):
		return false
	case cause.Signature == "zsh: no matches found":
		top, _, _ := strings.Cut(step.Dir, "/")
		return strings.HasPrefix(path, top+"/")
	default:
		// A bare name may be a guess at a file of the subfolder.
		return isMissing && (strings.Contains(path, "/") || cause.Kind == Habit)
	}
}

// missingVariable recognises a program that stops for want of an environment
// variable. A test that fails under its own name may only have provoked such a message.
func (c shellCall) missingVariable(cause *Cause) {
	isKnown := cause.Kind == Habit || cause.Kind == Setup && cause.Signature != normalise(cause.Line)
	if isKnown || strings.HasPrefix(cause.Signature, "test failed") {
		return
	}
	for _, l := range c.lines {
		isCause := l.text == cause.Line || IsVague(cause.Signature) && l.weight == anchored
		if !isCause || isDiagnostic(l) || !l.has("missing", "not set", "is required", "must be set", "keyerror") {
			continue
		}
		words := strings.Fields(l.text)
		if at := slices.IndexFunc(words, isVariableName); at >= 0 {
			cause.become(Setup, "environment variable is not set: "+bare(words[at]))
			cause.Line = l.text
			return
		}
	}
}

// isVariableName recognises a word such as DATABASE_URL. One before a colon is an error's code.
func isVariableName(word string) bool {
	name := bare(word)
	return strings.Contains(name, "_") && isCapital(name[0]) && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == "" &&
		!strings.HasPrefix(name, "ERR_") && !strings.HasSuffix(word, ":")
}

// branchInUse recognises git's refusal, which gh passes on, to check a branch out twice.
func (c shellCall) branchInUse(cause *Cause) {
	if cause.shown().has("is already checked out at", "is already used by worktree") {
		cause.become(Habit, "git: the branch is checked out in another worktree")
	}
}

// notAProgram recognises a tool that was handed a program's name as a file to read.
func (c shellCall) notAProgram(cause *Cause) {
	if reader, ok := c.program(cause.shown().speaker()); ok && reader.ShowsContent() && reader.Program() != "xargs" && reader.Program() != "find" &&
		strings.HasPrefix(cause.Signature, "command not found") && cause.shown().has("no such file") {
		cause.become(Routine, reader.Program()+": no such file or directory")
	}
}
