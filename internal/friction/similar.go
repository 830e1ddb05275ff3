package friction

import (
	"path"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// maxTerms bounds the words that are compared of two calls.
const maxTerms = 40

// resembles reports whether next is another try at what failed.
func resembles(failed, next *step) bool {
	switch {
	case failed.WritesFile():
		return next.ChangedFile() && next.Path() == failed.Path() || next.Op == session.Shell && writesTo(next, fileName(failed.Path()))
	case strings.Contains(failed.cause.Signature, "is a directory") && looksInto(next, failed.cause.Subject):
		return true
	case failed.Op == session.Shell && next.Op == session.Shell:
		return similarScripts(failed, next)
	case failed.Tool != next.Tool:
		return false
	case failed.Op == session.Read:
		return fileName(failed.Path()) == fileName(next.Path())
	}
	return overlap(inputTerms(failed), inputTerms(next)) >= 0.75
}

// writesTo reports whether a shell call rewrites the file of that name.
func writesTo(s *step, name string) bool {
	if !strings.Contains(s.Command, name) {
		return false
	}
	isIt := func(word string) bool { return fileName(word) == name }
	return slices.ContainsFunc(s.script, func(c shell.Command) bool {
		c = c.Core()
		switch strings.TrimRight(c.Program(), "0123456789.") {
		case "tee", "patch", "Set-Content", "Out-File":
			return slices.ContainsFunc(c.Args(), isIt)
		case "mv", "cp":
			return isIt(c.Words[len(c.Words)-1])
		case "python", "py", "node", "bun", "deno", "ruby", "php":
			if hasWriteCall(s.Command) {
				return true
			}
		}
		return slices.ContainsFunc(c.Writes, isIt) || c.EditsInPlace() && slices.ContainsFunc(c.Args(), isIt)
	})
}

// hasWriteCall reports whether an inline script seems to write a file.
func hasWriteCall(code string) bool {
	code = strings.ToLower(code)
	return strings.Contains(strings.ReplaceAll(code, "stdout.write", ""), ".write") ||
		strings.Contains(code, "writefile") || strings.Contains(code, "file_put_contents")
}

// looksInto reports whether a call lists the folder, or reads a file in it.
func looksInto(s *step, dir string) bool {
	name := fileName(dir)
	holds := func(file string) bool { return fileName(path.Dir(strings.ReplaceAll(file, `\`, "/"))) == name }
	switch s.Op {
	case session.Read:
		return holds(s.Path()) || strings.HasPrefix(s.Path(), dir+"/")
	case session.List:
		return fileName(s.Path()) == name || strings.Contains(s.Glob, name+"/")
	}
	return slices.ContainsFunc(s.work, func(c shell.Command) bool {
		lists := slices.Contains([]string{"ls", "find", "tree", "dir", "Get-ChildItem"}, c.Core().Program())
		return slices.ContainsFunc(c.Operands(), func(word string) bool {
			return lists && fileName(word) == name || c.OnlyLooks() && holds(word)
		})
	})
}

func similarScripts(failed, next *step) bool {
	if len(failed.cause.Command.Words) == 0 { // any part may have failed, so each must have been tried again
		return len(failed.work) > 0 && !slices.ContainsFunc(failed.work, func(was shell.Command) bool {
			return !includes(next.script, was) &&
				!slices.ContainsFunc(next.work, func(now shell.Command) bool { return similarCommands(was, now, *failed.cause) })
		})
	}
	tried := shell.Script{failed.cause.Command}
	if failed.cause.Command.IsGlue() {
		tried = failed.work // a cd or a filter failed: what matters is what it was for
	}
	for _, was := range tried[:min(len(tried), 3)] {
		if slices.ContainsFunc(next.work, func(now shell.Command) bool { return similarCommands(was, now, *failed.cause) }) {
			return true
		}
	}
	return false
}

func similarCommands(was, now shell.Command, cause failure.Cause) bool {
	if len(was.Words) == 0 || len(now.Words) == 0 {
		return false
	}
	// Looking into a failure, or backing out of it, is not getting past it.
	if now.OnlyLooks() != was.OnlyLooks() || now.Has("--help", "--abort") && !was.Has("--help") {
		return false
	}
	isWrongName := cause.Kind == failure.Habit && cause.Subject != "" &&
		(taskOf(was) == cause.Subject || was.Core().Program() == cause.Subject)
	switch {
	case was.OnlyLooks():
		return sameTarget(was, now)
	case strings.HasPrefix(cause.Signature, failure.Blocked) && was.Program() != now.Program() && slices.Equal(was.Args(), now.Args()):
		return true
	case isWrongName && standsIn(was, now, cause.Subject):
		return true
	case taskOf(was) != "" && taskOf(now) != "" && taskOf(was) != taskOf(now):
		return false
	}
	return sameAim(was.Core(), now.Core(), cause)
}

// standsIn reports whether now does the job of a command whose program or task has the wrong name.
func standsIn(was, now shell.Command, name string) bool {
	if purpose := purposeOf(was); purpose != "" && purpose == purposeOf(now) {
		return true // npm run typecheck, then npx tsc
	}
	sameProgram := was.Core().Program() == now.Core().Program()
	if task := taskOf(now); taskOf(was) == name {
		// A task with a general name can be replaced by any check: make check, then make test.
		anyCheck := slices.Contains([]string{"check", "verify", "validate", "ci"}, name) && purposeOf(now) != ""
		return sameProgram && task != "" && (anyCheck || strings.Contains(task, name) || strings.Contains(name, task))
	}
	before, after := terms(was.Core().Words), terms(now.Core().Words)
	if sameProgram && taskOf(was) == taskOf(now) && overlap(before, after) >= 0.4 {
		return true
	}
	// Another program was given the same arguments: python a.py, then python3 a.py.
	return len(before) > 1 && slices.Equal(before[1:], after[1:])
}

// sameAim reports whether two commands try to do the same thing. The caller has
// ruled out that they name different tasks.
func sameAim(was, now shell.Command, cause failure.Cause) bool {
	if was.Program() == now.Program() {
		rerunsTests := was.RunsTests() && now.RunsTests() && !isOrdinary(cause)
		if was.Program() == "git" || rerunsTests {
			return true
		}
	}
	before, after := terms(was.Words), terms(now.Words)
	isSameFile := func(term string) bool {
		return len(term) > 3 && !shell.IsFlag(term) && strings.Contains(term, ".") && slices.Contains(after, term)
	}
	return overlap(before, after) >= 0.6 || cause.Kind == failure.Habit && slices.ContainsFunc(before[1:], isSameFile)
}

// sameTarget reports whether two commands that only look are after the same
// file or pattern. Their program and flags say nothing: ls -la suits any folder.
func sameTarget(was, now shell.Command) bool {
	if taskOf(was) != taskOf(now) && taskOf(was) != "" {
		return false
	}
	targets := func(c shell.Command) []string {
		operands := c.Core().Operands()
		if task := taskOf(c); task != "" {
			operands = operands[min(len(operands), strings.Count(task, " ")+1):]
		}
		return slices.DeleteFunc(terms(operands), func(term string) bool { return term == "." || term == "*" })
	}
	before, after := targets(was), targets(now)
	if len(before) == 0 {
		return was.Core().Program() == now.Core().Program() && len(after) == 0
	}
	return overlap(before, after) > 0
}

// taskOf returns the subcommand or script that a program with many is asked
// for: "lint" in `npm run lint`, "pr diff" in `gh pr diff 7`.
func taskOf(c shell.Command) string {
	c = c.Core()
	operands := c.Operands()
	switch c.Program() {
	case "gh", "glab":
		if len(operands) > 1 && operands[0] != "api" {
			return operands[0] + " " + operands[1]
		}
	case "docker", "podman":
		if len(operands) > 1 && operands[0] == "compose" {
			operands = operands[1:]
		}
	case "npm", "pnpm", "yarn", "bun", "deno", "mise", "composer":
		if len(operands) > 1 && (operands[0] == "run" || operands[0] == "task") {
			operands = operands[1:]
		}
	case "git", "go", "cargo", "dotnet", "make", "just", "task", "rake", "gradle", "gradlew", "mvn", "mvnw", "mix", "kubectl",
		"uv", "poetry", "pip", "pip3", "brew", "flutter", "dart", "terraform", "docker-compose":
	default:
		return ""
	}
	if len(operands) == 0 {
		return ""
	}
	return operands[0]
}

// purposeOf returns "test", the kind of check that c runs, or "" if it is neither.
func purposeOf(c shell.Command) string {
	if c.RunsTests() {
		return "test"
	}
	return c.Checks()
}

// terms are a command's words, with paths cut to their last name and messages left out.
func terms(words []string) (kept []string) {
	for i, word := range words[:min(len(words), maxTerms)] {
		if i == 0 || !strings.Contains(word, "\n") {
			kept = append(kept, fileName(word))
		}
	}
	return kept
}

func inputTerms(s *step) []string {
	const enough = 1000
	start := string(s.Input[:min(len(s.Input), enough)])
	words := strings.FieldsFunc(start, func(r rune) bool { return strings.ContainsRune(`{}[]":,/ `, r) })
	return words[:min(len(words), maxTerms)]
}

// overlap is the Dice coefficient of two lists of words: 1 for the same words, 0 for none.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return 2 * float64(min(shared, len(b))) / float64(max(len(a)+len(b), 1))
}

func fileName(word string) string { return path.Base(strings.ReplaceAll(word, `\`, "/")) }
