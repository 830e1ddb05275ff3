package failure

import (
	"slices"
	"strings"

	"retro/internal/shell"
)

// StoppedByHook reports whether a command's output shows that a hook of version
// control refused its commit or push. A wrapper or a pipe can exit 0 all the same.
func StoppedByHook(command, output string) bool {
	if !mayShowHook(output) {
		return false
	}
	script := shell.Parse(command)
	// A script or task may commit too. Its output must speak of that, and not be a file's or a test's.
	mayWrap := strings.Contains(command+output, "commit") && !script.RunsTests() && !slices.ContainsFunc(script.Work(), shell.Command.ShowsContent) &&
		slices.ContainsFunc(script.Work(), func(cmd shell.Command) bool { return !cmd.IsGlue() && !cmd.OnlyLooks() })
	if !mayWrap && !slices.ContainsFunc(script, runsHooks) {
		return false
	}
	refusal, refused := hookRefusal(output)
	return refused && !strings.Contains(command, refusal.text)
}

// mayShowHook cheaply rules out most output.
func mayShowHook(output string) bool {
	for _, sign := range [...]string{"hook", "-commit", "husky", "lint-staged", "[FAILED]", "summary: ("} {
		if strings.Contains(output, sign) {
			return true
		}
	}
	return false
}

func runsHooks(cmd shell.Command) bool { return cmd.Commits() || pushes(cmd) }

func pushes(cmd shell.Command) bool {
	return cmd.Core().Program() == "git" && cmd.Core().Subcommand() == "push"
}

// hookRefusal returns the line with which a hook refused, unless a commit went through after all.
func hookRefusal(output string) (refusal line, refused bool) {
	committed, inSummary := false, false
	for text := range strings.Lines(withoutColours(output)) {
		text = strings.TrimSpace(text)
		l := line{text: text, low: lower(text)}
		switch {
		case isNewCommit(l):
			committed, refused = true, false
		case l.starts("summary: ("):
			inSummary = true
		case committed && !l.has("pre-push"): // a post-commit hook, or a log that quotes a message
		case isHookVerdict(l), inSummary && l.starts("🥊", "✗"): // lefthook marks each job that failed
			refusal, refused = l, true
		}
	}
	return refusal, refused
}

// isNewCommit recognises git's "[main 1a2b3c4] subject".
func isNewCommit(l line) bool {
	label, _, closed := strings.Cut(l.text, "] ")
	hash := label[strings.LastIndexByte(label, ' ')+1:]
	return closed && l.starts("[") && len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == ""
}

// isHookVerdict recognises how hook managers and hand-written hooks say that they failed.
func isHookVerdict(l line) bool {
	byPreCommit := strings.HasSuffix(l.text, "...Failed")
	byLintStaged := strings.HasPrefix(l.text, "[FAILED] ") || l.starts("✖") && l.has("[failed]", "lint-staged failed")
	if byPreCommit || byLintStaged {
		return true
	}
	// After a hash or a time, the words are those of a commit's subject or a log.
	for _, hook := range [...]string{"pre-commit", "precommit", "pretxncommit", "commit-msg", "pre-push"} {
		before, after, found := strings.Cut(l.low, hook)
		if !found || strings.ContainsAny(before, "0123456789") && !l.starts("svn: ") {
			continue
		}
		if strings.HasSuffix(before, "blocked by ") {
			return true
		}
		_, verb, _ := strings.Cut(after, " ")
		for _, noun := range [...]string{"script ", "hooks ", "hook ", "checks ", "check "} {
			verb = strings.TrimPrefix(verb, noun)
		}
		if hasAnyPrefix(verb, "failed", "exited with", "rejected", "declined") && !l.has("code 0", "status 0") {
			return true
		}
	}
	return false
}

// hookRejects makes the hook the cause of a commit or push that it refused,
// unless the output shows a cause that is wrong outside the hook too.
func (c shellCall) hookRejects(cause *Cause) {
	if !slices.ContainsFunc(c.script, runsHooks) {
		return
	}
	refusal, refused := hookRefusal(c.output)
	// git says nothing when a hook fails, so words that are not git's own are a hook's.
	mayHaveSpoken := func(cmd shell.Command) bool {
		cmd = cmd.Core()
		return !cmd.OnlyLooks() && (cmd.Program() != "git" || !slices.Contains([]string{"add", "commit", "push"}, cmd.Subcommand()))
	}
	unannounced := !c.succeeded && c.script.Commits() && len(c.lines) > 0 &&
		!slices.ContainsFunc(c.lines, isGitsOwn) && !slices.ContainsFunc(c.script.Work(), mayHaveSpoken)
	if !refused && !unannounced {
		return
	}
	cause.ByHook = true
	isSpecific := cause.Kind == Habit || cause.Kind == Setup || hasAnyPrefix(cause.Signature, Unformatted, LintRule, "test failed", "tests failed")
	if isSpecific {
		return
	}
	if refused && (IsVague(cause.Signature) || cause.shown().weight < anchored) {
		cause.Line = refusal.text
	}
	cause.become(Routine, RefusedByGit)
	cause.Detail = ""
	if refusal.has("commit-msg") { // a habit of wording, which has nothing to do with the other hooks' checks
		cause.become(Habit, "a git hook rejected the commit message")
		if at := slices.IndexFunc(c.lines, func(l line) bool { return l.starts("✖") }); at >= 0 {
			cause.Line = c.lines[at].text // commitlint's first reason
		}
	}
	if refused {
		return
	}
	reason := c.lines[0].text
	if normalise(reason) != "" && !slices.ContainsFunc(c.lines, func(l line) bool { return l.text != reason }) {
		cause.become(Setup, RefusedByGit+": "+normalise(reason)) // these are the hook's only words
		cause.Line = reason
	}
}

// isGitsOwn recognises how git reports a commit, or says why it made none.
func isGitsOwn(l line) bool {
	return isNewCommit(l) || l.starts("fatal: ", "on branch ", "nothing ", "no changes added", "aborting commit", "usage: git", "error: pathspec",
		"error: unknown ", "error: committing is not", "the following paths are ignored", "author identity", "git: ", "error: failed to push",
		"remote: ") || l.fromShell()
}
