package shell

import (
	"slices"
	"strings"
)

// Program is the name of what c runs, without its folder or ".exe".
func (c Command) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	name := c.Words[0]
	start := len(name)
	for start > 0 && name[start-1] != '/' && name[start-1] != '\\' { // several times faster than strings.LastIndexAny
		start--
	}
	return strings.TrimSuffix(name[start:], ".exe")
}

// Args is the words after the program.
func (c Command) Args() []string { return c.Words[min(1, len(c.Words)):] }

// Has reports whether any of the words is among c's arguments.
func (c Command) Has(words ...string) bool {
	return slices.ContainsFunc(c.Args(), func(arg string) bool { return slices.Contains(words, arg) })
}

// Operands is the arguments that are neither flags nor the values of those
// flags that are known to come before a subcommand, such as git's -C.
func (c Command) Operands() []string {
	var operands []string
	program, args := c.Program(), c.Args()
	for i := 0; i < len(args); i++ {
		switch {
		case !IsFlag(args[i]):
			operands = append(operands, args[i])
		case takesValue(program, args[i]):
			i++
		}
	}
	return operands
}

// Subcommand is the first operand: "commit" in `git -C x commit`.
func (c Command) Subcommand() string {
	if operands := c.Operands(); len(operands) > 0 {
		return operands[0]
	}
	return ""
}

// Core is c without the wrappers that only run another command:
// `timeout 60 uv run pytest -x` gives `pytest -x`.
func (c Command) Core() Command {
	for {
		inner, ok := c.Unwrap()
		if !ok {
			return c
		}
		c = inner
	}
}

// Unwrap takes off one wrapper, and reports whether there was one.
func (c Command) Unwrap() (Command, bool) {
	program := c.Program()
	rest := skipFlags(program, c.Args())
	switch program {
	case "sudo", "doas", "env", "time", "nice", "nohup", "exec", "xargs", "stdbuf", "caffeinate", "xvfb-run",
		"npx", "pnpx", "bunx", "uvx", "cross-env", "dotenv":
		// The command comes right after the wrapper's flags.
	case "rtk": // an output filter that agents are told to put before commands
		if len(rest) > 1 && rest[0] == "proxy" {
			rest = rest[1:]
		}
	case "command":
		if c.Has("-v", "-V") { // these look a program up without running it
			return c, false
		}
	case "timeout", "gtimeout":
		rest = rest[min(1, len(rest)):] // skip the duration
	case "python", "python3", "py":
		if len(c.Words) < 3 || c.Words[1] != "-m" {
			return c, false
		}
	default:
		if len(rest) == 0 || !runsProgram(program, rest[0]) {
			return c, false
		}
		rest = skipFlags(program, rest[1:])
	}
	for len(rest) > 0 && isAssignment(rest[0]) {
		c.Env = append(slices.Clip(c.Env), rest[0]) // clipped, so that the caller's Env is not written to
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return c, false
	}
	c.Words = rest
	return c, true
}

// Launched returns what c may run by name, though it is no wrapper: the script of
// `bash check.sh`, or the program of `pnpm tsc`, which could also be a command of pnpm's own.
func (c Command) Launched() (Command, bool) {
	c = c.Core()
	switch program := c.Program(); program {
	case "sh", "bash", "zsh", "pnpm", "yarn", "bun":
		c.Words = skipFlags(program, c.Args())
		return c, len(c.Words) > 0
	}
	return c, false
}

// IsBareShell reports whether c starts a shell with nothing to run, so that commands can be typed into it.
func (c Command) IsBareShell() bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "fish"}, c.Program()) && len(c.Operands())+len(c.Reads) == 0 && !c.Piped && !c.IsProbe()
}

// IsDryRun reports whether c only says what it would do.
func (c Command) IsDryRun() bool {
	c = c.Core()
	return c.Has("--dry-run") || c.Family() == "make" && c.Has("-n", "--just-print")
}

// OnlyPassesOn reports whether c is a wrapper that finds its program just as the shell would.
func (c Command) OnlyPassesOn() bool {
	switch c.Program() {
	case "env", "time", "nice", "nohup", "exec", "xargs", "stdbuf", "caffeinate", "timeout", "gtimeout":
		return true
	}
	return false
}

// runsProgram reports whether the program's subcommand runs the words after it.
func runsProgram(program, subcommand string) bool {
	switch program {
	case "uv", "poetry", "pipenv", "pdm", "hatch", "rye", "pipx", "conda", "micromamba", "coverage":
		return subcommand == "run"
	case "npm", "pnpm", "yarn", "bun", "bundle", "mise", "asdf", "composer":
		return subcommand == "exec" || subcommand == "dlx" || subcommand == "x"
	}
	return false
}

// skipFlags returns args without the flags at their start, and those flags' values.
func skipFlags(program string, args []string) []string {
	for len(args) > 0 && IsFlag(args[0]) {
		if takesValue(program, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

// takesValue reports whether the word after the program's flag is that flag's value.
func takesValue(program, flag string) bool {
	var flags string
	switch program {
	case "git":
		flags = " -C -c --git-dir --work-tree -m --message "
	case "jj", "hg", "chg", "sl":
		flags = " -R --repository --cwd --config --config-file --color --at-op --at-operation -m --message "
	case "svn":
		flags = " --username --password --config-dir -m --message "
	case "make", "gmake", "go":
		flags = " -C -f --directory --file "
	case "npm", "pnpm", "yarn", "bun", "npx", "bunx":
		flags = " -C -F -p --prefix --dir --cwd --filter --workspace --package "
	case "uv", "uvx", "poetry", "conda", "micromamba":
		flags = " -n -p -C --with --from --python --project --directory --package --group --extra --env-file "
	case "sudo", "doas", "env":
		flags = " -u -g -C "
	case "timeout", "gtimeout":
		flags = " -s -k "
	case "nice", "xargs":
		flags = " -n -I -P -L -d "
	case "dotenv":
		flags = " -e "
	case "docker", "kubectl":
		flags = " -f -n -p --context --namespace "
	}
	return flags != "" && strings.Contains(flags, " "+flag+" ")
}

// IsFlag reports whether word looks like an option.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// IsVariableName reports whether a shell takes name for a variable's.
func IsVariableName(name string) bool {
	isOther := func(r rune) bool { return r != '_' && !isLetter(r) && (r < '0' || r > '9') }
	return name != "" && name[0] > '9' && !strings.ContainsFunc(name, isOther)
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && name != "" && !strings.ContainsAny(name, "-/. ")
}
