package shell

import (
	"slices"
	"strings"
)

// IsGlue reports whether c is only there for other commands: a change of
// folder, a label, a variable, or a filter at the end of a pipe.
func (c Command) IsGlue() bool {
	core := c.Core()
	switch core.Program() {
	case "", "cd", "pushd", "popd", "echo", "printf", "true", ":", "exit", "set", "export", "unset", "source", ".", "pwd", "sleep":
		return len(c.Writes) == 0
	case "tee":
		return true
	}
	return c.Piped && c.Program() != "xargs" && c.OnlyLooks()
}

// ShowsContent reports whether c prints text that it found somewhere, in which
// the words of an error prove nothing.
func (c Command) ShowsContent() bool {
	switch c = c.Core(); c.Program() {
	case "cat", "bat", "head", "tail", "less", "more", "nl", "tac", "od", "xxd", "hexdump", "strings", "grep", "egrep", "rg", "ag",
		"awk", "jq", "yq", "cut", "sort", "uniq", "tr", "diff", "base64", "curl", "journalctl", "dmesg", "man", "Get-Content":
		return true
	case "sed":
		return !slices.ContainsFunc(c.Args(), func(arg string) bool { return strings.HasPrefix(arg, "-i") || arg == "--in-place" })
	case "git":
		return slices.Contains([]string{"diff", "log", "show", "grep", "blame", "reflog", "cat-file"}, c.Subcommand())
	case "gh", "glab":
		return c.Has("view", "list", "api", "diff", "checks", "search", "watch")
	case "docker", "kubectl", "podman":
		return c.Has("logs", "describe", "inspect", "get")
	}
	return false
}

// OnlyLooks reports whether c is known to change nothing.
func (c Command) OnlyLooks() bool {
	if len(c.Writes) > 0 {
		return false
	}
	switch c = c.Core(); c.Program() {
	case "ls", "tree", "wc", "stat", "file", "du", "df", "which", "type", "command", "test", "[", "ps", "lsof", "date", "column":
		return true
	case "find":
		return !c.Has("-delete", "-exec")
	case "curl":
		return !c.Has("-o", "-O", "-X", "-d")
	case "git":
		if slices.Contains([]string{"status", "rev-parse", "ls-files"}, c.Subcommand()) {
			return true
		}
	}
	return c.ShowsContent() || c.Has("--help", "--version")
}

// IsCheck reports whether c is a linter, a type checker or a build, which is
// expected to fail now and then in the course of work.
func (c Command) IsCheck() bool {
	c = c.Core()
	names := c.Operands()
	names = append(names[:min(len(names), 2):min(len(names), 2)], c.Program())
	return !c.OnlyLooks() && c.Program() != "git" && slices.ContainsFunc(names, func(name string) bool {
		switch name {
		case "tsc", "mypy", "pyright", "ruff", "flake8", "black", "biome", "prettier", "rubocop", "vet", "clippy", "gcc", "clang", "javac", "rustc":
			return true
		}
		return !strings.Contains(name, "/") && slices.ContainsFunc([]string{"lint", "check", "fmt", "format", "build", "compile"},
			func(part string) bool { return strings.Contains(name, part) })
	})
}

// Work is the script without its glue, or all of it if it is nothing else.
func (s Script) Work() Script {
	if work := slices.DeleteFunc(slices.Clone(s), Command.IsGlue); len(work) > 0 {
		return work
	}
	return s
}
