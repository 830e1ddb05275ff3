package failure

import (
	"slices"
	"strings"
)

// known recognises a line as one of the errors that any program can give. own
// reports whether the line names something in the command, so that it cannot
// be text that the command merely printed.
func (c shellCall) known(l line) (cause Cause, own bool) {
	if isHarmlessRemark(l.text) {
		return Cause{}, false
	}
	for _, rule := range [...]func(line) (Cause, bool){
		c.missingProgram, c.shellMistake, c.unknownOption, c.misuse, c.unknownCommand, c.missingModule, c.setup, c.badPath,
	} {
		cause, own = rule(l)
		if cause.Signature != "" {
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
	case l.has("' could not be found") && l.starts("the command "):
		name = l.wordAfter("the command")
	case l.has("spawn ") && l.has(" enoent"):
		name = l.wordBefore(" enoent")
	case l.has("executable file not found"):
		name = l.wordBefore("executable file not found")
	case l.has("failed to run command"):
		name = l.wordAfter("failed to run command")
	case l.has("failed to spawn"):
		name = l.wordAfter("failed to spawn")
	case l.has("no such file or directory"):
		name = c.missingExecutable(l)
	case l.fromShell():
		name = missingInOtherLanguage(l)
	}
	if name == "" {
		return Cause{}, false
	}
	cause := Cause{Signature: "command not found: " + base(name), Kind: Habit, Subject: base(name), Command: c.with(name)}
	if strings.ContainsAny(name, `/\`) && l.has("no such file") {
		cause.Signature = "program is not at that path: " + base(name)
	}
	return cause, c.runs(name)
}

// missingExecutable returns the file that a line says is missing, if it is a program.
func (c shellCall) missingExecutable(l line) string {
	path, speaker := pathIn(l, "no such file or directory"), l.speaker()
	startsPrograms := speaker == "make" || speaker == "env"
	if c.runs(path) && path != speaker || startsPrograms && !isPath(path) {
		return path
	}
	return ""
}

// missingInOtherLanguage returns the program that a shell in another language says it cannot find.
func missingInOtherLanguage(l line) string {
	for _, phrase := range [...]string{
		"commande introuvable", "kommando nicht gefunden", "befehl nicht gefunden", "orden no encontrada",
		"команда не найдена", "未找到命令", "コマンドが見つかりません",
	} {
		if l.has(phrase) {
			return l.wordBefore(phrase)
		}
	}
	return ""
}

func (c shellCall) shellMistake(l line) (Cause, bool) {
	if !l.fromShell() {
		return Cause{}, false
	}
	if glob := l.after("no matches found"); glob != "" {
		own := strings.Contains(c.text, glob) || strings.Contains(c.text, "$") || c.hasWord(glob)
		return Cause{Signature: UnmatchedGlob, Kind: Habit, Subject: glob, Command: c.with(glob)}, own
	}
	if l.speaker() == "(eval)" && l.has("= not found") { // `echo ===`
		return Cause{Signature: "zsh: a word starts with =", Kind: Habit}, true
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
		"unknown command-line option", "unknown predicate", "unknown primary or operator", "matches parameter name",
	} {
		if !l.has(phrase) {
			continue
		}
		flag := l.wordAfter(phrase)
		switch flag {
		case "--": // getopt's "illegal option -- A"
			flag = l.wordAfter(phrase + " --")
		case "": // BSD find's "-printf: unknown primary or operator"
			flag = l.wordBefore(phrase)
			if !strings.HasPrefix(flag, "-") {
				continue
			}
		}
		flag, _, _ = strings.Cut(flag, "=")
		name := strings.TrimLeft(flag, "-")
		if name == "" || isPath(name) {
			continue
		}
		command, own := c.withOption(name, l.speaker())
		if !own && !strings.HasPrefix(flag, "-") && len(name) > 1 {
			continue // a stray operand, or prose
		}
		option := "--" + name
		if len(name) == 1 || command.Has("-"+name) {
			option = "-" + name
		}
		signature := c.programOf(command) + ": unknown option " + option
		return Cause{Signature: signature, Kind: Habit, Subject: name, Command: command}, own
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
	case name != "" && name == l.speaker(): // "docker: unknown command: docker compose"
		name = l.wordAfter("command: " + lower(name))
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
	program := c.programOf(command)
	if i := slices.Index(command.Words, name); i > 0 {
		// The program that rejected the word is among the words before it.
		command.Words = command.Words[:i]
		program, command = command.Core().Program(), c.with(name)
	}
	signature := program + ": unknown " + noun + " " + name
	return Cause{Signature: signature, Kind: Habit, Subject: name, Command: command}, c.hasWord(name)
}

// missingTask returns the make target or package script that a line says does not exist.
func missingTask(l line) string {
	for _, phrase := range [...]string{
		"no rule to make target", "missing script", "script not found", "does not contain recipe", "couldn't find a script named",
		"don't know how to build task", "no task named", "error no task", "unknown lifecycle phase", "selected packages has a",
	} {
		if l.has(phrase) {
			return l.wordAfter(phrase)
		}
	}
	if l.has("command \"", "task '", "task \"") && l.has(" not found", " does not exist") {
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

// UnmatchedGlob is the signature of zsh's refusal to run a command whose glob matches no file.
const UnmatchedGlob = "zsh: no matches found"
