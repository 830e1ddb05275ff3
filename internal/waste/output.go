package waste

import (
	"slices"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	longOutput = 2000 // bytes
	// clippedOutput is the least that is left of a long output in a log that has no sizes.
	clippedOutput = 1900
)

// longOutputs finds the calls that passed, and took thousands of characters to say so.
func longOutputs(calls []call) (found []finding) {
	for i := range calls {
		c := &calls[i]
		isLong := c.Size >= longOutput || c.Size == 0 && len(c.Out) >= clippedOutput
		if !isLong || c.Outcome != session.Succeeded {
			continue
		}
		source, ok := noisiest(c.script)
		if !ok {
			continue
		}
		if _, failed := failure.Of(*c.Step); failed {
			continue
		}
		t := taskOf(source)
		// The call had to be written and to run. Only reading its output was lost.
		lost := session.Cost{Tokens: c.Tokens * c.Size / (c.Size + len(c.line))}
		h := habit{LongOutput, session.Brief(t.family(), maxName)}
		found = append(found, finding{habit: h, call: c, shown: c.from(source), name: t.name, lost: lost, size: c.Size})
	}
	return found
}

// noisiest returns the command that most likely printed the script's output.
// There is none if that may be text which the agent asked to see.
func noisiest(script shell.Script) (source shell.Command, ok bool) {
	const unfiltered = 10 // outweighs any difference in noise
	most, prepared := 0, false
	for i, c := range script {
		if c.Piped || c.IsGlue() || selectsToolchain(c) || len(c.Writes) > 0 {
			continue
		}
		score := noise(c)
		switch {
		case score == 0 && prepares(c):
			prepared = true
		case score == 0 && !printsLittle(c):
			return source, false
		case score > 0 && len(filtersOf(script, i)) == 0:
			score += unfiltered
		}
		if score > most {
			source, most = c, score
		}
	}
	// Beside a filtered command, the output is more likely that of the preparation.
	return source, most > unfiltered || most > 0 && !prepared
}

// prepares reports whether c gets the files ready for a check, which then prints the most as a rule.
func prepares(c shell.Command) bool {
	if c.Program() == "git" {
		return oneOf(c.Subcommand(), "pull", "fetch", "merge", "rebase", "submodule")
	}
	return c.Mends() || !c.OnlyLooks() && oneOf(c.Subcommand(), "generate", "clean")
}

// noise is how apt c is to print much that nobody needs. It is 0 unless c is
// run for its effect or its verdict.
func noise(c shell.Command) int {
	switch {
	case c.OnlyLooks(), c.Has("--list", "--dry-run", "-h", "help"):
		return 0
	case c.RunsTests():
		return 3
	case c.Program() == "git":
		if oneOf(c.Subcommand(), "commit", "push") { // these run hooks
			return 2
		}
	case verifies(c), installs(c):
		return 1
	case taskOf(c).scripted && containsAny(taskOf(c).id, "gen", "setup", "deploy", "migrate", "bundle", "package", "assemble", "install"):
		return 1
	}
	return 0
}

func installs(c shell.Command) bool {
	if !isPackageManager(c.Program()) && !isTaskRunner(c.Program()) && !hasSubcommands(c.Program()) {
		return false
	}
	operands := c.Operands()
	return slices.ContainsFunc(operands[:min(len(operands), 2)], func(word string) bool {
		return oneOf(word, "install", "i", "ci", "add", "sync", "restore", "update", "upgrade", "download", "tidy", "pull", "up")
	})
}

// printsLittle reports whether c is one of the quiet commands that go with a commit or a check.
func printsLittle(c shell.Command) bool {
	switch c.Program() {
	case "cat":
		return len(c.Args())+len(c.Reads) == 0 // a here-document
	case "git":
		if oneOf(c.Subcommand(), "log", "diff", "show") {
			return c.Has("--oneline", "-1", "--stat", "--shortstat", "--name-only")
		}
		return oneOf(c.Subcommand(), "add", "status", "rm", "mv", "checkout", "switch", "branch", "restore", "reset", "stash", "rev-parse")
	}
	return oneOf(c.Program(), "rm", "mkdir", "cp", "mv", "touch", "chmod", "date", "wc", "kill", "pkill", "test", "[")
}
