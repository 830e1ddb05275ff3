package waste

import (
	"path"
	"slices"
	"strings"

	"retro/internal/shell"
)

// launched returns the command that does c's work: c without its wrappers, the
// tool that a package manager starts, or the check that a container runs.
func launched(c shell.Command) shell.Command {
	c = withoutShim(withoutShim(c).Core())
	switch c.Program() {
	case "pnpm", "yarn", "bun":
		if tool, ok := c.Launched(); ok && oneOf(tool.Program(), "turbo", "nx", "lerna", "playwright", "next", "vite", "ng") {
			return tool
		}
	case "docker", "docker-compose", "podman", "podman-compose", "kubectl":
		return containedCheck(c)
	}
	return c
}

// withoutShim takes a Windows batch file, such as npm.cmd, for the program that it starts.
func withoutShim(c shell.Command) shell.Command {
	if program := c.Program(); strings.HasSuffix(program, ".cmd") || strings.HasSuffix(program, ".bat") {
		c.Words = append([]string{strings.TrimSuffix(program, path.Ext(program))}, c.Args()...)
	}
	return c
}

// containedCheck returns the suite, check or install that c runs in a container.
// If it runs anything else, that is work on the container, and the result is c.
func containedCheck(c shell.Command) shell.Command {
	words := containedWords(c)
	script := shell.Script{{Words: words}}
	if len(words) > 2 && oneOf(script[0].Program(), "sh", "bash") && oneOf(words[1], "-c", "-lc") {
		script = shell.Parse(words[2]).Work()
	}
	for _, inner := range script {
		if inner = launched(inner); !isDatabaseClient(inner.Program()) && (verifies(inner) || installs(inner)) {
			// The same suite in another container is another run.
			c.Env = slices.Concat(c.Env, c.Words[:len(c.Words)-len(words)], inner.Env)
			// A copy has no place in the line, so an example shows the container too.
			c.Words = slices.Clone(inner.Words)
			break
		}
	}
	return c
}

// containedWords returns what follows the container or the image in an exec or a run.
func containedWords(c shell.Command) []string {
	at := slices.IndexFunc(c.Words, func(word string) bool { return word == "exec" || word == "run" })
	if at < 0 {
		return nil
	}
	const takeValue = " -c -e -n -p -u -v -w --entrypoint --env --env-file --mount --name --namespace --network --platform --publish --user --volume --workdir "
	named := false
	for i := at + 1; i < len(c.Words); i++ {
		switch word := c.Words[i]; {
		case strings.Contains(takeValue, " "+word+" "):
			i++
		case shell.IsFlag(word):
		case named:
			return c.Words[i:]
		default:
			named = true
		}
	}
	return nil
}
