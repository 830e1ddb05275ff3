package shell

import (
	"slices"
	"strings"
)

// Commits reports whether the script makes a commit.
func (s Script) Commits() bool {
	described := false // jj commit is short for jj describe, then jj new
	for _, c := range s {
		core := c.Core()
		switch {
		case core.Commits():
			return true
		case core.Program() != "jj" || core.Has("--help", "-h"):
		case core.Subcommand() == "describe", core.Subcommand() == "desc":
			described = true
		case core.Subcommand() == "new" && described:
			return true
		}
	}
	return false
}

// Commits reports whether c makes a commit, in git or another version control tool.
func (c Command) Commits() bool {
	c = c.Core()
	var subcommands []string
	switch c.Program() {
	case "git", "yadm", "dolt", "but":
		subcommands = []string{"commit"}
	case "jj", "hg", "chg", "svn", "bzr", "brz", "fossil", "cvs":
		subcommands = []string{"commit", "ci"}
	case "sl":
		subcommands = []string{"commit", "ci", "amend"}
	case "darcs", "pijul":
		subcommands = []string{"record"}
	case "gt":
		subcommands = []string{"commit", "create", "modify"}
	case "p4":
		subcommands = []string{"submit"}
	default:
		return false
	}
	return slices.Contains(subcommands, c.Subcommand()) && !c.Has("--dry-run", "--help", "-h")
}

// RunsTests reports whether the script runs a test suite.
func (s Script) RunsTests() bool { return slices.ContainsFunc(s, Command.RunsTests) }

// RunsTests reports whether c runs a test suite.
func (c Command) RunsTests() bool {
	c = c.Core()
	if c.Has("--help", "--version", "--collect-only") {
		return false
	}
	operands := c.Operands()
	switch program := c.Program(); program {
	case "go", "cargo", "dotnet", "swift", "deno", "mix", "zig", "flutter", "dart", "bazel", "sbt", "stack", "cabal",
		"lein", "dune", "rails", "ng", "playwright", "forge", "meson", "hatch":
		return len(operands) > 0 && (operands[0] == "nextest" || isTestTask(operands[0]))
	case "make", "gmake", "just", "task", "rake", "mvn", "mvnw", "gradle", "gradlew", "xcodebuild", "turbo", "nx":
		return slices.ContainsFunc(operands, isTestTask)
	case "npm", "pnpm", "yarn", "bun", "composer", "mise":
		script := packageScript(operands)
		return script == "t" || isTestTask(script) || isTestRunner(script)
	case "node", "tsx":
		return c.Has("--test")
	case "cypress":
		return c.Has("run")
	case "python", "python3", "php":
		return len(operands) > 1 && (operands[0] == "manage.py" || operands[0] == "artisan") && operands[1] == "test"
	case "sh", "bash":
		return len(operands) > 0 && isTestScript(Command{Words: operands}.Program())
	default:
		return isTestRunner(program) || isTestScript(program)
	}
}

// packageScript returns the script or program that a package manager's operands name.
func packageScript(operands []string) string {
	if len(operands) > 2 && operands[0] == "workspace" {
		operands = operands[2:]
	}
	if len(operands) > 1 && (operands[0] == "run" || operands[0] == "run-script") {
		operands = operands[1:]
	}
	if len(operands) == 0 {
		return ""
	}
	return operands[0]
}

func isTestRunner(program string) bool {
	switch program {
	case "pytest", "py.test", "unittest", "tox", "nox", "vitest", "jest", "mocha", "ava", "jasmine", "karma", "rspec",
		"phpunit", "pest", "ctest", "gotestsum", "ginkgo", "bats", "prove", "Invoke-Pester":
		return true
	}
	return false
}

// isTestTask recognises task names such as test, test:unit, e2e-tests and :app:test.
func isTestTask(name string) bool {
	if strings.ContainsAny(name, "/.=") {
		return false
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '-' || r == '_' })
	return slices.Contains(parts, "test") || slices.Contains(parts, "tests")
}

func isTestScript(name string) bool {
	base, ok := strings.CutSuffix(name, ".sh")
	return ok && isTestTask(base)
}
