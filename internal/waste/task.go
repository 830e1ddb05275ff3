package waste

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// A task is what a command does, apart from how it was started and what it was given.
type task struct {
	name string   // as it was written: "bun run test:unit"
	id   string   // the same however it is started: "test:unit"
	args []string // the arguments that the name leaves out
	// scripted is set for a task that the project defines, as in a Makefile.
	scripted bool
}

func taskOf(c shell.Command) task {
	program, operands := c.Program(), c.Operands()
	t := task{name: program, id: program}
	var naming []string // the operands that belong to the name
	switch {
	case len(operands) == 0:
	case isPackageManager(program):
		naming = operands[:1]
		if len(operands) > 2 && operands[0] == "workspace" {
			naming = operands[2:3]
		} else if len(operands) > 1 && oneOf(operands[0], "run", "run-script") {
			naming, t.scripted = operands[:2], true
		}
		t.id = naming[len(naming)-1]
		t.scripted = t.scripted || strings.Contains(t.id, ":")
	case isInterpreter(program):
		naming = operands[:1]
		t.id = shell.Command{Words: naming}.Program()
	case isTaskRunner(program), hasSubcommands(program):
		if t.scripted = isTaskRunner(program); t.scripted {
			operands = goals(c, operands)
		}
		naming = operands[:1]
		if len(operands) > 1 && oneOf(operands[0], "run", "run-many", "affected", "compose", "mod", "pip") {
			naming = operands[:2]
		}
		t.id += " " + naming[len(naming)-1]
	}
	if len(naming) > 0 {
		t.name += " " + strings.Join(naming, " ")
	}
	t.args = slices.DeleteFunc(slices.Clone(c.Args()), func(arg string) bool { return arg == "--" || slices.Contains(naming, arg) })
	return t
}

// goals returns the operands that say what a task runner is run for, which in
// `mvn -pl core clean verify` is "verify". If none does, it returns them all.
func goals(c shell.Command, operands []string) []string {
	var takeValue []string
	switch c.Program() {
	case "mvn", "mvnw":
		takeValue = []string{"-pl", "-P", "-f", "-s", "-T"}
	case "gradle", "gradlew", "turbo", "nx":
		takeValue = []string{"-p", "-x", "--filter"}
	}
	var found []string
	for _, operand := range operands {
		isValue := slices.Contains(takeValue, c.Words[slices.Index(c.Args(), operand)]) || strings.Contains(operand, "=")
		if !isValue && operand != "clean" && !strings.HasSuffix(operand, ":clean") {
			found = append(found, operand)
		}
	}
	if len(found) == 0 {
		return operands
	}
	return found
}

// family is the id that the variants of a task share, as test:unit and test:e2e do.
func (t task) family() string {
	if oneOf(t.id, "t", "jest", "vitest", "mocha") {
		return "test" // what a package's test script runs
	}
	if family, _, _ := strings.Cut(t.id, ":"); t.scripted && !strings.HasSuffix(family, " ") {
		return family
	}
	return t.id
}

// verifies reports whether c is run to learn if the code is sound: a suite, a check or a build.
func verifies(c shell.Command) bool {
	if c.RunsTests() || c.IsCheck() {
		return true
	}
	if !isPackageManager(c.Program()) && !isTaskRunner(c.Program()) {
		return false
	}
	t := taskOf(c)
	// IsCheck reads only the first operands, and the goal may come later.
	goal := t.name[strings.LastIndexByte(t.name, ' ')+1:]
	if t.scripted && (shell.Command{Words: []string{"make", goal}}).IsCheck() {
		return true
	}
	return t.id == "make" || t.scripted && strings.HasSuffix(t.name, " ci") ||
		containsAny(t.id, "validate", "verify", "quality", "coverage", "e2e", "precommit", "preflight")
}

// mayChangeFiles reports whether c could give a later check another result.
func mayChangeFiles(c shell.Command) bool {
	switch {
	case c.IsGlue(), c.OnlyLooks(), c.RunsTests(), selectsToolchain(c), c.Program() == "git" && c.Subcommand() == "add":
		return false
	case c.Piped && (isInterpreter(c.Program()) || c.Program() == "xargs"):
		return false // it filters another command's output
	}
	fixes := func(word string) bool {
		return oneOf(word, "-w", "--write") || containsAny(word, "fix", "fmt", "format")
	}
	return !verifies(c) || slices.ContainsFunc(c.Words, fixes) && !c.Has("--check", "-l")
}

// selectsToolchain reports whether c only picks the versions or the environment that later commands run in.
func selectsToolchain(c shell.Command) bool {
	switch c.Program() {
	case "nvm", "fnm", "rvm", "sdk", "pyenv", "rbenv", "nodenv", "jenv", "asdf", "mise", "conda", "mamba", "micromamba", "direnv":
		return oneOf(c.Subcommand(), "use", "activate", "shell", "env", "init", "export")
	case "eval": // what it evaluates is a command of the script too
		return strings.HasPrefix(c.Subcommand(), "$(")
	}
	return oneOf(c.Program(), "chruby", "workon", "activate", "Activate.ps1")
}

// filtersOf returns the commands that the output of script[i] is piped through.
func filtersOf(script shell.Script, i int) shell.Script {
	end := i + 1
	for end < len(script) && script[end].Piped {
		end++
	}
	return script[i+1 : end]
}

func isPackageManager(program string) bool {
	return oneOf(program, "npm", "pnpm", "yarn", "bun", "composer")
}

func isTaskRunner(program string) bool {
	return oneOf(program, "make", "gmake", "just", "task", "mise", "rake", "turbo", "nx", "lerna", "gradle", "gradlew", "mvn", "mvnw", "sbt", "poe")
}

func isInterpreter(program string) bool {
	return oneOf(program, "node", "tsx", "ruby", "php", "perl", "sh", "bash", "zsh") || strings.HasPrefix(program, "python")
}

func hasSubcommands(program string) bool {
	return oneOf(program, "git", "go", "cargo", "dotnet", "swift", "deno", "mix", "zig", "flutter", "dart", "bazel", "stack", "cabal",
		"docker", "podman", "docker-compose", "pip", "pip3", "uv", "poetry", "bundle", "brew", "apt", "apt-get", "pod", "rails",
		"playwright", "ruff", "next", "vite", "ng", "forge")
}

func oneOf(word string, words ...string) bool { return slices.Contains(words, word) }

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
