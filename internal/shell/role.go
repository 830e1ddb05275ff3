package shell

import (
	"slices"
	"strings"
)

// IsGlue reports whether c is only there for other commands: a change of
// folder, a label, a variable, or a filter at the end of a pipe. The zero
// Command stands for one that is not known, and is no glue.
func (c Command) IsGlue() bool {
	if len(c.Words)+len(c.Reads)+len(c.Env) == 0 {
		return false
	}
	core := c.Core()
	switch core.Program() {
	case "", "cd", "pushd", "popd", "echo", "printf", "true", ":", "exit", "set", "export", "unset", "source", ".", "pwd", "sleep",
		"Set-Location", "Push-Location", "Pop-Location", "Write-Host", "Write-Output", "Start-Sleep":
		return len(c.Writes) == 0
	case "tee":
		return true
	}
	return c.Piped && c.Program() != "xargs" && c.OnlyLooks()
}

// ShowsContent reports whether c prints text that it found somewhere, in which
// the words of an error prove nothing.
func (c Command) ShowsContent() bool {
	c = c.Core()
	switch c.Program() {
	case "cat", "bat", "head", "tail", "less", "more", "nl", "tac", "od", "xxd", "hexdump", "strings", "grep", "egrep", "rg", "ag",
		"awk", "jq", "yq", "cut", "sort", "uniq", "tr", "diff", "base64", "curl", "journalctl", "dmesg", "man",
		"Get-Content", "Select-String", "findstr":
		return true
	case "sed":
		return !c.EditsInPlace()
	case "git":
		return slices.Contains([]string{"diff", "log", "show", "grep", "blame", "reflog", "cat-file"}, c.Subcommand())
	case "gh", "glab":
		return c.Has("view", "list", "api", "diff", "checks", "search", "watch")
	case "docker", "kubectl", "podman":
		return c.Has("logs", "describe", "inspect", "get")
	}
	return false
}

// EditsInPlace reports whether c rewrites the files that it is given, as `sed -i` does.
func (c Command) EditsInPlace() bool {
	c = c.Core()
	return slices.Contains([]string{"sed", "gsed", "perl", "ruby"}, c.Program()) && slices.ContainsFunc(c.Args(), func(arg string) bool {
		// Flags that take no value can come before the i, as in -Ei and -pi.
		return strings.HasPrefix(arg, "--in-place") || IsFlag(arg) && strings.HasPrefix(strings.TrimLeft(arg[1:], "0Elnprz7"), "i")
	})
}

// OnlyLooks reports whether c is known to change nothing.
func (c Command) OnlyLooks() bool {
	if len(c.Writes) > 0 {
		return false
	}
	c = c.Core()
	switch c.Program() {
	case "ls", "tree", "wc", "stat", "file", "du", "df", "which", "type", "command", "test", "[", "ps", "lsof", "date", "column",
		"pgrep", "readlink", "realpath", "dirname", "basename", "uname", "printenv", "dir", "where", "Get-ChildItem", "Get-Command",
		"Test-Path", "Select-Object", "Where-Object", "Sort-Object", "Measure-Object", "Format-Table", "Format-List", "Out-String":
		return true
	case "find":
		return !c.Has("-delete", "-exec")
	case "curl":
		return !c.Has("-o", "-O", "-X", "-d")
	case "gh", "glab":
		if c.Has("-X", "--method", "-f", "-F") {
			return false
		}
	case "git":
		if c.gitLists() {
			return true
		}
	}
	return c.ShowsContent() || c.Has("--help", "--version")
}

// gitLists reports whether c is a git command that only lists or describes.
func (c Command) gitLists() bool {
	switch c.Subcommand() {
	case "status", "rev-parse", "rev-list", "ls-files", "ls-tree", "ls-remote", "merge-base", "check-ignore", "describe", "shortlog":
		return true
	case "branch", "tag", "remote":
		return len(c.Operands()) == 1 || c.Has("-l", "--list", "--contains")
	case "stash", "worktree", "config":
		return c.Has("list", "show", "--list", "--get")
	}
	return false
}

// IsCheck reports whether c is a linter, a type checker or a build, which is
// expected to fail now and then in the course of work.
func (c Command) IsCheck() bool { return c.Checks() != "" }

// Checks says what kind of check c is: "types", "lint", "format", "build", or
// "check" if its name says no more. It is "" for any other command.
func (c Command) Checks() string {
	c = c.Core()
	switch c.Program() {
	case "git", "gh", "svn", "rm", "mkdir", "rmdir", "cp", "mv", "touch", "chmod", "pip", "pip3", "brew", "apt", "apt-get":
		return "" // "build" is a folder or a package to these
	}
	if c.OnlyLooks() || c.IsGlue() || c.Has("install", "add") && c.Program() != "mvn" {
		return ""
	}
	operands := c.Operands()
	kind := checkNamed(c.Program())
	// An operand says more than the program, as in `ruff format`, unless it is just "check".
	for _, name := range operands[:min(len(operands), 2)] {
		if named := checkNamed(name); named != "" && (kind == "" || named != "check") {
			return named
		}
	}
	return kind
}

// checkNamed returns the kind of check that a program or a task of this name is, or "".
func checkNamed(name string) string {
	switch name {
	case "tsc", "vue-tsc", "mypy", "pyright", "ty":
		return "types"
	case "ruff", "flake8", "biome", "rubocop", "vet", "clippy", "analyze", "analyse", "phpstan", "phpcs", "psalm", "detekt", "pre-commit":
		return "lint"
	case "black", "isort", "prettier":
		return "format"
	case "gcc", "g++", "cc", "clang", "clang++", "javac", "rustc", "swiftc":
		return "build"
	}
	if strings.ContainsAny(name, "/ \n") {
		return ""
	}
	name = strings.ToLower(name)
	for _, rule := range [...]struct{ part, kind string }{
		{"typecheck", "types"}, {"type-check", "types"}, {"check-types", "types"}, {"lint", "lint"}, {"fmt", "format"},
		{"format", "format"}, {"build", "build"}, {"compile", "build"}, {"check", "check"},
	} {
		if strings.Contains(name, rule.part) {
			return rule.kind
		}
	}
	return ""
}

// Mends reports whether c rewrites code as a formatter or a linter wants it.
func (c Command) Mends() bool {
	c = c.Core()
	names := append([]string{c.Program()}, c.Operands()...)
	names = slices.DeleteFunc(names[:min(len(names), 3)], func(name string) bool { return strings.ContainsAny(name, "/. ") })
	named := func(parts ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(strings.ToLower(name), part) })
		})
	}
	switch {
	case c.OnlyLooks() || c.IsGlue() || c.Program() == "git" || c.Program() == "gh" || c.RunsTests() || c.Has("install", "add", "audit"):
		return false
	case c.Has("--check", "--diff", "--dry-run", "--verify-no-changes", "--test"):
		return false
	case c.Has("--write") && named("check", "lint"):
		return true
	case c.Has("--fix", "--autocorrect", "--autocorrect-all"), named(":fix", "-fix", "fix:", "spotlessapply", "spotless:apply", "phpcbf"):
		return true
	}
	switch c.Program() {
	case "prettier", "biome", "gofmt", "gofumpt", "goimports", "shfmt", "clang-format", "rubocop": // these only report unless told to write
		return c.Has("--write", "--apply", "-w", "-i", "-a", "-A")
	case "black", "isort", "pint":
		return true
	}
	return (named("fmt", "format") || slices.Contains(names, "fix")) && !named("check", "lint:", "verify")
}

// IsProbe reports whether c only asks if a program or a file is there.
func (c Command) IsProbe() bool {
	c = c.Core()
	switch c.Program() {
	case "which", "type", "command", "where", "whereis", "hash", "test", "[", "Get-Command", "Test-Path":
		return true
	}
	return c.Has("--help", "--version") || len(c.Words) == 2 && c.Has("version", "-version", "-V", "-h", "help")
}

// Work is the script without its glue, or all of it if it is nothing else.
func (s Script) Work() Script {
	if work := slices.DeleteFunc(slices.Clone(s), Command.IsGlue); len(work) > 0 {
		return work
	}
	return s
}
