package friction

import (
	"cmp"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// Cures that are the same whatever command brings them about.
const (
	byFormatter = "running the formatter"
	byInstall   = "installing the dependencies"
	byFolder    = "going back to the project's folder"
	byRemoving  = "removing "
	byRoot      = "the same path from the right root"
	byPath      = "paths " // and how they are wrong
)

// cureOf says what a remedy did about a failure, or "" if it is only a corrected call.
func cureOf(failed, remedy *step) string {
	if moved := movedPath(failed, remedy); moved != "" && failed.cause.Signature != failure.InSubfolder {
		if !isAbsolute(failed.cause.Subject) || sharedEnd(failed.cause.Subject, moved) < 3 {
			return folderCure(failed.cause.Subject, moved)
		}
		return byRoot
	}
	if failed.Op != session.Shell || remedy.Op != session.Shell {
		return ""
	}
	if fault := failed.cause.Subject; slices.Contains(failed.cause.Command.Words, fault) && !strings.Contains(remedy.Command, fault) &&
		slices.ContainsFunc(remedy.work, func(c shell.Command) bool { return sameTask(failed.cause.Command, c) }) {
		return "" // the word at fault was dropped, whatever else was added
	}
	return cureAmong(remedy.script, failed)
}

// cureAmong returns the first cure among the commands that the failed call did not have.
func cureAmong(script shell.Script, failed *step) string {
	was := failed.cause.Command
	for _, c := range script {
		switch {
		case len(c.Words) == 0 || includes(failed.script, c):
		case c.Mends() && isOrdinary(*failed.cause):
			return byFormatter
		case c.Program() == "cd" && failed.Dir != "" && includes(script, was):
			return byFolder
		case (c.Program() == "source" || c.Program() == ".") && len(c.Args()) > 0:
			return "sourcing " + fileName(c.Args()[0])
		case c.Core().Program() == "export" && len(c.Core().Args()) > 0:
			return "setting " + variableName(c.Core().Args()[0])
		case len(was.Words) > 0 && (sameTask(was, c) || sameInterpreter(was, c)):
			if cure := addedTo(was, c); cure != "" {
				return cure
			}
		case preparing(c) != "" && !standsIn(was, c, failed.cause.Subject):
			return preparing(c)
		}
	}
	return ""
}

func sameInterpreter(a, b shell.Command) bool {
	return strings.HasPrefix(a.Core().Program(), "python") && strings.HasPrefix(b.Core().Program(), "python")
}

// addedTo names the environment or the variable that now adds to the same command.
func addedTo(was, now shell.Command) string {
	switch program := now.Program(); {
	case strings.Contains(now.Core().Words[0], "venv") && !strings.Contains(was.Core().Words[0], "venv"):
		return "using the virtual environment"
	case slices.Contains([]string{"uv", "poetry", "pipenv", "pdm", "hatch", "conda", "bundle", "mise", "asdf", "dotenv"}, program):
		if wrapper := len(now.Words) - len(now.Core().Words); wrapper > 0 && (program != was.Program() || wrapper > len(was.Words)-len(was.Core().Words)) {
			return "running it through " + program
		}
	}
	for _, assignment := range now.Core().Env {
		if !slices.Contains(was.Core().Env, assignment) {
			return "setting " + variableName(assignment)
		}
	}
	if flag := addedFlag(was, now); flag != "" {
		return "adding " + flag
	}
	return ""
}

func variableName(assignment string) string {
	name, _, _ := strings.Cut(assignment, "=")
	return name
}

// preparation says how a call readied the surroundings for another, or "" if in no known way.
func preparation(s *step) string {
	for _, c := range s.work {
		if cure := preparing(c); cure != "" {
			return cure
		}
	}
	return ""
}

func preparing(c shell.Command) string {
	c = c.Core()
	operands, task := c.Operands(), taskOf(c)
	switch {
	case c.OnlyLooks() || c.Program() == "git" || c.Program() == "gh":
	case c.Mends():
		return byFormatter
	case c.Program() == "rm" && len(operands) > 0:
		return byRemoving + fileName(operands[0])
	case c.Program() == "yarn" && len(operands) == 0, c.Has("-r", "-e") && c.Has("install"), c.Has("tidy", "download") && task == "mod",
		len(operands) == 1 && slices.Contains([]string{"install", "i", "ci", "sync", "restore", "deps.get"}, operands[0]):
		return byInstall
	case c.Has("install", "add"): // one package cures only the failure that names it
		return "installing " + fileName(operands[len(operands)-1])
	case slices.ContainsFunc([]string{"build", "generate", "codegen", "migrate", "clean"}, func(verb string) bool {
		return strings.Contains(task, verb) || task == "" && slices.ContainsFunc(operands, func(word string) bool { return word == verb || strings.HasSuffix(word, ":"+verb) })
	}), task == "up", task == "init", task == "start", len(operands) > 1 && slices.Contains(operands[:2], "start"):
		return strings.TrimSpace("running " + c.Program() + " " + task)
	case purposeOf(c) == "" && maySetUp(c):
		return strings.TrimSpace("running " + c.Program() + " " + cmp.Or(task, c.Subcommand()))
	}
	return ""
}

// maySetUp reports whether c is one of the project's tasks, or a tool whose name says that it
// prepares something. Any other command may only stand between two runs of a flaky test.
func maySetUp(c shell.Command) bool {
	if len(c.Words) == 0 || c.IsGlue() || c.IsProbe() {
		return false
	}
	switch c.Program() {
	case "make", "just", "task", "rake", "mix":
		return taskOf(c) != ""
	case "npm", "pnpm", "yarn", "bun", "mise", "composer":
		if c.Subcommand() == "run" || strings.Contains(c.Subcommand(), ":") {
			return true
		}
	}
	name := c.Program() + " " + c.Subcommand()
	return startsWith(strings.TrimPrefix(c.Words[0], "./"), "scripts/", "script/", "bin/", "tools/") || strings.HasSuffix(name, " use") ||
		slices.ContainsFunc([]string{"gen", "mock", "develop", "setup", "prepare", "bootstrap", "seed", "rebuild"}, func(part string) bool {
			return strings.Contains(name, part) && !strings.ContainsAny(name, "/.")
		})
}

// addedFlag returns the one flag by which a call differs from the one that failed, or "".
func addedFlag(was, now shell.Command) string {
	was, now = was.Core(), now.Core()
	if len(now.Words) != len(was.Words)+1 {
		return ""
	}
	for i, word := range now.Words {
		isFlag := strings.HasPrefix(word, "--") && len(word) > 2 && !strings.Contains(word, "=")
		if isFlag && slices.Equal(was.Words, slices.Concat(now.Words[:i], now.Words[i+1:])) && doesMore(word) {
			return word
		}
	}
	return ""
}

// doesMore recognises a flag that has a command build or include more. Others may make it pass by doing less, or by luck.
func doesMore(flag string) bool {
	return !strings.HasPrefix(flag, "--no-") && slices.ContainsFunc(strings.Split(flag, "-"), func(part string) bool {
		return slices.Contains([]string{"all", "workspace", "build", "rebuild", "create", "recreate", "migrations"}, part)
	})
}

// folderCure says how the folder in which a file was looked for differs from the one that has it, or is "".
func folderCure(missing, found string) string {
	if isAbsolute(missing) != isAbsolute(found) {
		return ""
	}
	wrong, right := namesIn(missing), namesIn(found)
	for len(wrong) > 0 && len(right) > 0 && wrong[len(wrong)-1] == right[len(right)-1] {
		wrong, right = wrong[:len(wrong)-1], right[:len(right)-1]
	}
	for len(wrong) > 0 && len(right) > 0 && wrong[0] == right[0] {
		wrong, right = wrong[1:], right[1:]
	}
	from, to := strings.Join(wrong, "/"), strings.Join(right, "/")
	switch {
	case from == to || strings.Contains(from+to, ".."):
		return ""
	case from == "":
		return byPath + "leave out " + to + "/"
	case to == "":
		return byPath + "wrongly have " + from + "/"
	}
	return byPath + "have " + from + "/ in place of " + to + "/"
}

// movedPath returns the path at which a call found a file that was missing, or "".
func movedPath(failed, next *step) string {
	missing := failed.cause.Subject
	if !strings.HasPrefix(failed.cause.Signature, failure.NoSuchPath) && failed.cause.Signature != failure.InSubfolder || missing == "" {
		return ""
	}
	paths := slices.Clone(next.Paths)
	for _, c := range next.script {
		paths = append(paths, c.Operands()...)
	}
	at := slices.IndexFunc(paths, func(path string) bool { return path != missing && fileName(path) == fileName(missing) })
	if at < 0 {
		return ""
	}
	return paths[at]
}

// sharedEnd counts the last names that two paths have in common. It is 0 if one is only the end of the other.
func sharedEnd(a, b string) (shared int) {
	x, y := namesIn(a), namesIn(b)
	for shared < min(len(x), len(y)) {
		if x[len(x)-1-shared] != y[len(y)-1-shared] {
			return shared
		}
		shared++
	}
	return 0
}
