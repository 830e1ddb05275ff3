package failure

import (
	"slices"
	"strings"
)

// known recognises a line as one of the errors that any program can give. own
// reports whether the line names something in the command, so that it cannot
// be text that the command merely printed.
func (c shellCall) known(l line) (cause Cause, own bool) {
	for _, rule := range [...]func(line) (Cause, bool){
		c.missingProgram, c.shellMistake, c.unknownOption, c.unknownCommand, c.missingModule, c.badPath, c.setup,
	} {
		if cause, own = rule(l); cause.Signature != "" {
			cause.Line = l.text
			return cause, own
		}
	}
	return Cause{}, false
}

func (c shellCall) missingProgram(l line) (Cause, bool) {
	var name string
	switch {
	case l.has("command not found: "):
		name = l.wordAfter("command not found")
	case l.has(": command not found"):
		name = l.wordBefore(": command not found")
	case strings.HasSuffix(l.low, ": not found") && (l.fromShell() || strings.HasSuffix(l.speaker(), ".sh")):
		name = l.wordBefore(": not found")
	case l.has(" is not recognized as "):
		name = l.wordBefore(" is not recognized as ")
	case l.has("executable file not found"):
		name = l.wordBefore("executable file not found")
	case l.has("failed to run command"):
		name = l.wordAfter("failed to run command")
	case l.has("failed to spawn"):
		name = l.wordAfter("failed to spawn")
	case l.has("no such file or directory"):
		if path := pathIn(l, "no such file or directory"); c.runs(path) || l.speaker() == "make" && !isPath(path) {
			name = path
		}
	}
	if name == "" {
		return Cause{}, false
	}
	cause := Cause{Signature: "command not found: " + base(name), Kind: Habit, Subject: base(name), Command: c.with(name)}
	return cause, c.runs(name)
}

func (c shellCall) shellMistake(l line) (Cause, bool) {
	if !l.fromShell() {
		return Cause{}, false
	}
	if glob := l.after("no matches found"); glob != "" {
		return Cause{Signature: "zsh: no matches found", Kind: Habit, Subject: glob, Command: c.with(glob)},
			strings.Contains(c.text, glob) || strings.Contains(c.text, "$") || c.says(glob)
	}
	for _, mistake := range [...]string{
		"bad substitution", "unexpected eof", "syntax error", "parse error", "unmatched", "event not found", "bad pattern",
		"read-only variable", "bad math expression", "unbound variable", "argument list too long", "ambiguous redirect",
	} {
		if l.has(mistake) {
			return Cause{Signature: "shell: " + mistake, Kind: Habit}, !c.showsContent
		}
	}
	return Cause{}, false
}

func (c shellCall) unknownOption(l line) (Cause, bool) {
	for _, phrase := range [...]string{
		"illegal option", "invalid option", "unrecognized option", "unrecognised option", "unknown option", "bad option",
		"no such option", "unknown flag", "unknown shorthand flag", "unknown switch", "flag provided but not defined",
		"unexpected argument", "unrecognized arguments", "unrecognized argument", "unknown argument", "unrecognized flag", "found argument",
	} {
		if !l.has(phrase) {
			continue
		}
		flag := l.wordAfter(phrase)
		if flag == "--" { // getopt's "illegal option -- A"
			flag = l.wordAfter(phrase + " --")
		}
		flag, _, _ = strings.Cut(flag, "=")
		name := strings.TrimLeft(flag, "-")
		if name == "" || isPath(name) {
			continue
		}
		if flag = "--" + name; len(name) == 1 {
			flag = flag[1:]
		}
		command, own := c.withOption(name, l.speaker())
		return Cause{Signature: command.Core().Program() + ": unknown option " + flag, Kind: Habit, Subject: name, Command: command}, own
	}
	return Cause{}, false
}

func (c shellCall) unknownCommand(l line) (Cause, bool) {
	var name, noun = "", "command"
	for _, phrase := range [...]string{
		"unrecognized subcommand", "unknown subcommand", "no such subcommand", "unknown command", "unrecognized command",
		"no such command", "invalid choice", "invalid command",
	} {
		if name == "" {
			name = l.wordAfter(phrase)
		}
	}
	switch {
	case name != "":
	case l.has(": unknown command"): // "go nosuch: unknown command"
		name = l.wordBefore(": unknown command")
	case l.has(" is not a ") && l.has(" command"):
		name = l.wordBefore(" is not a ")
	default:
		name, noun = missingTask(l), "task"
	}
	if name == "" || isPath(name) {
		return Cause{}, false
	}
	command := c.with(name)
	program := command.Program()
	if i := slices.Index(command.Words, name); i > 0 {
		command.Words = command.Words[:i] // what came before the word is what did not know it
		program, command = command.Core().Program(), c.with(name)
	}
	return Cause{Signature: program + ": unknown " + noun + " " + name, Kind: Habit, Subject: name, Command: command}, c.says(name)
}

// missingTask returns the make target or package script that a line says does not exist.
func missingTask(l line) string {
	for _, phrase := range [...]string{
		"no rule to make target", "missing script", "script not found", "does not contain recipe", "couldn't find a script named",
		"don't know how to build task", "no task named",
	} {
		if l.has(phrase) {
			return l.wordAfter(phrase)
		}
	}
	if l.has("command \"", "task '", "task \"") {
		return l.wordBefore(" not found") + l.wordBefore(" does not exist")
	}
	return ""
}

func (c shellCall) missingModule(l line) (Cause, bool) {
	for _, phrase := range [...]string{
		"no module named", "cannot find module", "cannot find package", "cannot load such file --", "no required module provides package",
	} {
		name := l.wordAfter(phrase)
		switch {
		case name == "":
		case strings.ContainsAny(name[:1], `./\~`) || strings.HasPrefix(name, "@/") || strings.Contains(name, `:\`):
			return Cause{Signature: "module not found: " + varies, Kind: Routine, Detail: missing(name)}, false
		case c.runs(name): // python -m pytest
			return Cause{Signature: "module not found: " + name, Kind: Habit, Subject: name, Command: c.with(name)}, true
		default:
			return Cause{Signature: "module not found: " + name, Kind: Setup}, false
		}
	}
	return Cause{}, false
}

func (c shellCall) badPath(l line) (Cause, bool) {
	for _, rule := range [...]struct {
		phrase, as string
		kind       Kind
	}{
		{"is a directory", "is a directory", Habit},
		{"not a directory", "not a directory", Habit},
		{"no such file or directory", "no such file or directory", Routine},
		{"file or directory not found", "no such file or directory", Routine},
		{"can't cd to", "no such file or directory", Routine},
		{"did not match any file", "no such file or directory", Routine},
		{"unknown revision or path", "no such file or directory", Routine},
		{"permission denied", "permission denied", Setup},
	} {
		if !l.has(rule.phrase) || l.has("(publickey", "daemon") {
			continue
		}
		path := pathIn(l, rule.phrase)
		command := c.with(path)
		if named, ok := c.program(l.speaker()); ok {
			command = named
		} else if cd, ok := c.program("cd"); ok && l.fromShell() && l.has("cd:") {
			command = cd
		}
		cause := Cause{Signature: command.Core().Program() + ": " + rule.as, Kind: rule.kind, Subject: path, Command: command}
		switch {
		case rule.kind == Setup && c.runs(path):
			cause.Signature, cause.Kind = "not executable: "+base(path), Habit
		case command.Program() == "cd":
			cause.Kind, cause.Detail = Habit, missing(path) // it has lost track of where it is
		case rule.kind == Routine:
			cause.Detail = missing(path)
		}
		spoke := l.fromShell() || l.speaker() == command.Core().Program() || l.starts("fatal: ", "error: ")
		return cause, spoke && path != "" && (strings.Contains(c.text, base(path)) || strings.ContainsAny(c.text, "$*"))
	}
	return Cause{}, false
}

// pathIn returns the path that a line complains of, wherever its program puts it.
func pathIn(l line, phrase string) string {
	for _, quote := range [...]string{"'", "‘", `"`} {
		if _, quoted, found := strings.Cut(strings.ReplaceAll(l.text, "n't", ""), quote); found {
			return quoted[:max(strings.IndexAny(quoted, `'’"`), 0)]
		}
	}
	if l.has(phrase+": ") || phrase == "can't cd to" {
		return l.wordAfter(phrase)
	}
	return l.wordBefore(phrase)
}

// setup recognises errors that say the surroundings are not as assumed.
func (c shellCall) setup(l line) (Cause, bool) {
	for _, rule := range [...]struct {
		as      string
		kind    Kind
		phrases []string
	}{
		{"git: no upstream branch", Habit, []string{"has no upstream branch", "no upstream configured"}},
		{"git: not a repository", Habit, []string{"not a git repository"}},
		{"git: path is ignored", Habit, []string{"ignored by one of your .gitignore"}},
		{"pip: externally managed environment", Habit, []string{"externally-managed-environment"}},
		{"not a terminal", Habit, []string{"not a tty", "a terminal is required", "not a terminal"}},
		{"sed: -i needs a suffix on this system", Habit, []string{"invalid command code", "extra characters at the end of", "command a expects"}},
		{"docker: cannot reach the daemon", Setup, []string{"connect to the docker daemon"}},
		{"port already in use", Setup, []string{"address already in use", "eaddrinuse", "port is already allocated"}},
		{"no space left on device", Setup, []string{"no space left on device"}},
	} {
		if l.has(rule.phrases...) {
			return Cause{Signature: rule.as, Kind: rule.kind}, false
		}
	}
	switch {
	case l.starts("command timed out"):
		return Cause{Signature: c.task() + ": timed out", Kind: Setup}, false
	case l.has("could not find a package.json", "no such file") && l.has("package.json"), l.has("go.mod file not found",
		"does not contain main module", "could not find `cargo.toml`", "no makefile found", "no configuration file provided"):
		return Cause{Signature: c.culprit().Core().Program() + ": run in the wrong folder", Kind: Habit}, false
	case l.has("connection refused", "econnrefused", "could not resolve host", "couldn't connect to", "failed to connect to", "(publickey",
		"authentication failed", "not logged in", "unauthorized", " is not set", "environment variable", "not trusted", "couldn't sign", "failed to sign"):
		return Cause{Signature: normalise(l.text), Kind: Setup}, false
	}
	return Cause{}, false
}
