package secret

import (
	"slices"
	"strings"

	"retro/internal/redact"
	"retro/internal/shell"
)

// maxDepth bounds how far scripts inside arguments are followed.
const maxDepth = 3

// A judge follows secrets through the commands of one line, in order.
type judge struct {
	line     string
	script   shell.Script
	file     string // the first secret file that the line names
	depth    int
	hasInput bool // the line has a here-string or a here-document

	loaded   bool            // secrets of unknown names were put into variables
	holders  map[string]bool // the variables and files that a secret was put into
	followed map[int]bool    // the commands whose output is known to hold a secret

	exposure Exposure
	headings bool // a search prints each file's name above its lines
	handed   []string
	writer   string // the program that writes a secret file, and a space
}

// A command is a shell.Command whose program is looked up once, since every rule asks for it.
type command struct {
	shell.Command
	program string
}

func named(c shell.Command) command { return command{c, c.Program()} }

func (c command) Program() string { return c.program }

// core returns command i without its wrappers.
func (j *judge) core(i int) command { return unwrapped(j.script[i]) }

func unwrapped(written shell.Command) command {
	for {
		c := named(written)
		inner, ok := c.Unwrap()
		if !ok || c.Program() == "dotenv" && dotenvActsItself(c) {
			return c
		}
		written = inner
	}
}

// dotenvActsItself reports whether a dotenv prints or sets a variable, and so is no wrapper.
func dotenvActsItself(c command) bool {
	own := shell.Command{Words: c.Words[:min(c.OwnWords()+1, len(c.Words))]} // with the word that may be its subcommand
	return own.Has("get", "list", "set", "-p") && !c.Has("--", "run")
}

func (j *judge) run() {
	j.hasInput = strings.Contains(j.line, "<<")
	if j.file != "" && (strings.Contains(j.line, "export ") || strings.Contains(j.line, "eval ")) {
		j.loaded = true
	}
	traces := false
	for i := range j.script {
		written, c := named(j.script[i]), j.core(i)
		j.loaded = j.loaded || injectsSecrets(written)
		j.headings = j.headings || printsHeadings(c)
		j.noteHanded(i, written, c)
		prints := j.prints(i, c)
		if j.file != "" {
			j.noteFiles(written, c, prints)
		}
		if prints || j.runsPrinter(i, c) {
			j.follow(i)
		}
		traces = traces || c.Program() == "set" && slices.ContainsFunc(c.Args(), isTraceFlag)
	}
	if j.exposure == Quoted && (traces || containsAny(j.line, "sh -x", "sh -ex")) || j.dumpsVariables() {
		j.exposure = Printed
	}
}

func isTraceFlag(arg string) bool {
	return arg == "xtrace" || shell.IsFlag(arg) && strings.ContainsAny(arg, "xv")
}

func (j *judge) expose(e Exposure) { j.exposure = max(j.exposure, e) }

func (j *judge) hold(name string) {
	if j.holders == nil {
		j.holders = map[string]bool{}
	}
	j.holders[name] = true
}

// follow finds where the output of command i ends up, given that it holds a secret.
func (j *judge) follow(i int) {
	if j.followed == nil {
		j.followed = map[int]bool{}
	}
	j.expose(Quoted)
	for !j.followed[i] {
		j.followed[i] = true
		for _, file := range j.script[i].Writes {
			j.hold(file)
		}
		if j.isRedirected(i) {
			return
		}
		if next := j.nextInPipe(i); next >= 0 {
			if consumes(named(j.script[next])) {
				j.loaded = j.loaded || j.script[next].Program() == "read"
				return
			}
			i = next
			continue
		}
		variable, captured := j.substitution(i)
		outer := j.enclosing(i)
		switch {
		case outer >= 0 && passesOn(j.core(outer)):
			i = outer
			continue
		case variable != "":
			j.hold(variable)
		case outer >= 0 || captured:
			j.loaded = j.loaded || outer < 0 || isLoader(named(j.script[outer]))
		default:
			j.expose(Printed)
		}
		return
	}
}

// prints reports whether the output of c, which is command i, may hold a secret.
func (j *judge) prints(i int, c command) bool {
	switch program := c.Program(); {
	case isEcho(program):
		return slices.ContainsFunc(c.Args(), j.expandsSecret)
	case isReader(program):
		return !hidesText(c) && (j.readsSecretFile(i, c) || selectsSecret(c) || j.expandsSecret(j.input(i)))
	case isInterpreter(program) && j.codePrints(i, c):
		return true
	case program == "printenv":
		names := c.Operands()
		return len(names) == 0 || j.loaded || slices.ContainsFunc(names, j.holdsSecret) || strings.HasPrefix(names[0], "$")
	case strings.HasPrefix(program, "$") && len(c.Words) > 2 && c.Words[1] == "=": // PowerShell assigns a command's output
		if j.prints(i, named(shell.Command{Words: c.Words[2:min(len(c.Words), maxNeighbours)]})) {
			j.hold(program[1:])
			j.expose(Quoted)
		}
		return false
	case strings.HasPrefix(program, "$") && len(c.Words) == 1: // in PowerShell, a variable alone is printed
		return j.expandsSecret(program)
	}
	return isPrinter(c) || slices.ContainsFunc(c.Reads, isSecretMount) && !consumes(c) || j.file != "" && mayPrintFile(c)
}

func (j *judge) holdsSecret(variable string) bool {
	return j.holders[variable] || redact.SecretVariable(variable)
}

// expandsSecret reports whether text expands a variable that may hold a secret.
func (j *judge) expandsSecret(text string) bool {
	for {
		_, after, found := strings.Cut(text, "$")
		if !found {
			return false
		}
		text = strings.TrimPrefix(after, "{")
		if len(text) > len("env:") && strings.EqualFold(text[:len("env:")], "env:") {
			text = text[len("env:"):]
		}
		name := identifier(text)
		switch {
		case strings.HasPrefix(text, "!") && j.loaded: // ${!name}
			return true
		case name == "", hasAnyPrefix(text[len(name):], ":+", "+"): // ${name:+set} shows only that it is set
		case j.holdsSecret(name), j.loaded && !listed(" HOME PWD PATH USER SHELL PIPESTATUS ", name):
			return true
		}
	}
}

// runsPrinter reports whether c has another shell, machine or container print a secret.
func (j *judge) runsPrinter(i int, c command) bool {
	if j.depth == maxDepth || !runsCommands(c) {
		return false
	}
	prints := false
	judgeInner := func(line string, script shell.Script) {
		inner := judge{line: line, script: script, file: fileIn(line), depth: j.depth + 1, loaded: j.loaded}
		inner.run()
		j.handed, j.headings = append(j.handed, inner.handed...), j.headings || inner.headings
		if inner.writer != "" && j.file != "" {
			j.writer = c.Program() + " "
		}
		j.expose(min(inner.exposure, Quoted))
		prints = prints || inner.exposure == Printed
	}
	if document := j.input(i); document != "" {
		judgeInner(document, shell.Parse(document))
	}
	// Which argument starts the command depends on the program's flags, so each is tried.
	args := c.Args()
	for n, arg := range args[:min(len(args), 2*maxNeighbours)] {
		switch rest := named(shell.Command{Words: args[n:]}); {
		case strings.Contains(arg, " ") && !strings.HasPrefix(arg, "$(") && !strings.Contains(arg[:strings.IndexByte(arg, ' ')], "="):
			judgeInner(arg, shell.Parse(arg))
		case isKnown(rest.Program()) && !runsCommands(rest):
			judgeInner(strings.Join(rest.Words, " "), shell.Script{rest.Command})
			return prints
		}
	}
	return prints
}

// dumpsVariables finds `export -p` and its like, which package shell leaves out of a script.
func (j *judge) dumpsVariables() bool {
	if !containsAny(j.line, "export", "declare", "typeset") {
		return false
	}
	for statement := range strings.FieldsFuncSeq(j.line, func(r rune) bool { return r == ';' || r == '&' || r == '\n' }) {
		statement, _, _ = strings.Cut(statement, "|")
		statement = strings.TrimSpace(statement)
		builtin := identifier(statement)
		if !listed(" export declare typeset ", builtin) {
			continue
		}
		args := strings.Fields(statement[len(builtin):])
		if len(args) == 0 || listed(" -p -x -px -xp ", args[0]) && (len(args) == 1 || args[0] == "-p" && j.holdsSecret(args[1])) {
			return true
		}
	}
	return false
}

// codePrints reports whether the code that an interpreter is given inline may print a secret.
func (j *judge) codePrints(i int, c command) bool {
	code := j.input(i)
	if flag := slices.IndexFunc(c.Args(), isCodeFlag); flag >= 0 && !c.Has("test", "run") {
		code += strings.Join(c.Args()[flag:], " ")
	}
	if code == "" {
		return false
	}
	readsVariables := containsAny(code, ".env", "getenv", "ENV")
	if j.file != "" && (fileIn(code) != "" || readsVariables) {
		return true
	}
	for line := range strings.Lines(code) {
		if readsVariables && (containsAny(line, "print", "console.", "puts", "echo") || c.Has("-p")) && j.readsSecretVariable(line) {
			return true
		}
	}
	return false
}

func isCodeFlag(arg string) bool { return listed(" -c -e -p -r --eval --print eval ", arg) }

// readsSecretVariable reports whether a line of code reads a secret variable, or all variables.
func (j *judge) readsSecretVariable(line string) bool {
	for _, accessor := range [...]string{"process.env", "Bun.env", "Deno.env", "os.environ", "getenv", "ENV[", "ENV{"} {
		_, after, found := strings.Cut(line, accessor)
		name := identifier(strings.TrimLeft(strings.TrimPrefix(after, ".get"), `.[("'\`))
		if found && (name == "" || name == "items" || j.holdsSecret(name)) {
			return true
		}
	}
	return false
}
