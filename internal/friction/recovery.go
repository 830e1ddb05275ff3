package friction

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	// lookAhead is how many of an agent's calls may pass between its last try
	// and what put the failure right.
	lookAhead = 12
	// lookAgain is the same for a call that only looks, since an agent
	// tries such a call again at once or not at all.
	lookAgain = 4
	// maxRecovery bounds the calls of a whole recovery, and maxSpan its steps,
	// which include other agents'.
	maxRecovery = 30
	maxSpan     = 300
)

// A recovery is how the agent got past a failure. Its fields are indexes of steps.
type recovery struct {
	end    int // the similar call that worked, or -1
	remedy int // the call that made the difference, or -1 if there is none to pass on
}

// recoveries returns the recovery for each failed step, by its index.
func recoveries(steps []step) map[int]recovery {
	found := map[int]recovery{}
	for i := range steps {
		if steps[i].failed {
			found[i] = recoveryFrom(steps[:min(len(steps), i+maxSpan)], i)
		}
	}
	return found
}

// recoveryFrom follows the agent from the failure at steps[from] until a similar
// call works, the person types a prompt, or too many calls have passed.
func recoveryFrom(steps []step, from int) recovery {
	failed := steps[from].parse()
	reach := lookAhead
	if failed.OnlyReads() || failed.cause.Command.OnlyLooks() {
		reach = lookAgain
	}
	prepared, edited := -1, false // prepared is the last command that may have changed the surroundings
	calls, limit := 0, reach
	for i := from + 1; i < len(steps) && calls < limit && steps[i].Kind != session.Prompt; i++ {
		s := &steps[i]
		if !isEffort(failed, s) {
			continue
		}
		s.parse()
		calls++
		switch {
		case s.failed && s.cause.Signature == failed.cause.Signature:
			prepared, limit = -1, min(calls+reach, maxRecovery)
		case mendsStyle(failed, s, edited):
			return recovery{end: i, remedy: i}
		case getsPast(failed, s):
			return recovery{end: i, remedy: remedyOf(steps, from, prepared, i, edited)}
		case s.failed && prepared >= 0 && resembles(failed, s):
			prepared = -1
		case !s.worked():
		case s.ChangedFile() || slices.ContainsFunc(s.script, shell.Command.EditsInPlace):
			prepared, edited = -1, true
		case prepares(failed, s) && (prepared < 0 || preparation(s) != "" || preparation(&steps[prepared]) == ""):
			prepared = i
		}
	}
	return recovery{end: -1, remedy: -1}
}

// getsPast reports whether a call is another try at what failed, and one that went through.
func getsPast(failed, s *step) bool {
	return (s.worked() || reachesTheCode(failed, s)) && resembles(failed, s) && (!isProbe(s) || isProbe(failed))
}

// isEffort reports whether a step is a call of the agent that failed, and one that could help.
// A call in the background is logged at its end, and may have begun before the failure.
func isEffort(failed, s *step) bool {
	return s.Kind == session.Call && s.Outcome != session.Unknown && s.actor() == failed.actor() && s.Op != session.Track &&
		!s.Time.Before(failed.Time)
}

// reachesTheCode reports whether a call got past a wrong command, only to find
// a red test or a lint error. It is still the right command.
func reachesTheCode(failed, s *step) bool {
	unexplained := failure.IsVague(s.cause.Signature)
	failedOverCode := s.Op == session.Shell && s.failed && isOrdinary(*s.cause)
	return failed.cause.Kind == failure.Habit && failedOverCode && !unexplained && purposeOf(s.cause.Command) != ""
}

// mendsStyle reports whether a call ran the formatter that a failed check wanted.
// If the check did not say what it wanted, the call must be the same check in its mending form.
func mendsStyle(failed, s *step, edited bool) bool {
	at := slices.IndexFunc(s.work, shell.Command.Mends)
	switch {
	case at < 0 || !s.worked():
		return false
	case failed.cause.Signature == failure.Unformatted:
		return true
	}
	purpose := purposeOf(failed.cause.Command)
	return !edited && isOrdinary(*failed.cause) && (purpose == "lint" || purpose == "format") && purpose == purposeOf(s.work[at])
}

// isProbe reports whether a shell call does no more than ask what is there.
func isProbe(s *step) bool {
	return slices.ContainsFunc(s.work, shell.Command.IsProbe) &&
		!slices.ContainsFunc(s.work, func(c shell.Command) bool { return !c.IsProbe() && !c.OnlyLooks() })
}

// remedyOf returns the step that deserves the credit for a recovery, or -1.
func remedyOf(steps []step, from, prepared, end int, edited bool) int {
	failed, worked := &steps[from], &steps[end]
	wasPrepared := prepared >= 0 && !evades(&steps[prepared])
	switch {
	case evades(worked) || getsRoundBlock(failed, worked) || !provesItself(failed, worked):
		return -1
	case failed.Op != session.Shell || worked.Op != session.Shell:
		return end
	case isOrdinary(*failed.cause):
		switch {
		case edited:
		case prepared < 0 && (onlySetsVariables(failed, worked) || onlyAddsFlag(failed, worked) || preparesFirst(failed, worked)):
			return end
		case wasPrepared && preparation(&steps[prepared]) != "" && includes(worked.script, failed.cause.Command):
			return prepared
		}
		return -1 // the code was fixed, or fewer tests were run
	case edited && failed.cause.Kind == failure.Other:
		return -1
	case !isRetry(failed, worked):
		return end
	case wasPrepared && (preparation(&steps[prepared]) != "" || !edited):
		return prepared
	}
	return -1
}

// provesItself reports whether a call that passed is a fix of what failed. Looking
// round is none, and nor is a call that would have passed whatever happened.
func provesItself(failed, worked *step) bool {
	cause := failed.cause
	switch {
	case strings.Contains(cause.Signature, " a directory"), isProbe(failed):
		return false
	case len(worked.work) > 0 && !slices.ContainsFunc(worked.work, func(c shell.Command) bool { return !c.Detached }):
		return false
	case strings.HasPrefix(cause.Signature, failure.NoSuchPath):
		return movedPath(failed, worked) != "" || !worked.OnlyReads() && !cause.Command.OnlyLooks()
	case cause.Signature == failure.InSubfolder:
		name := fileName(cause.Subject)
		return strings.Contains(worked.Command, " "+name) || strings.Contains(worked.Command, "/"+name) || cause.Command.Program() == "cd"
	case inlineCode(cause.Command) != "":
		return strings.Contains(worked.Command, inlineCode(cause.Command)) // other code may only do something else
	case cause.Signature == "zsh: no matches found": // the fix is the same pattern, quoted
		pattern := fileName(cause.Subject[strings.IndexByte(cause.Subject, '=')+1:])
		return !strings.Contains(failed.Command, pattern+`"`) && strings.Contains(worked.Command, pattern+`"`) ||
			!strings.Contains(failed.Command, pattern+"'") && strings.Contains(worked.Command, pattern+"'")
	case strings.Contains(worked.Command, "2>/dev/null") && !strings.Contains(failed.Command, "2>/dev/null"):
		return !slices.ContainsFunc(worked.work, func(c shell.Command) bool { return c.Hidden })
	}
	return true
}

// inlineCode returns the start of the program that an interpreter was given on its command line, or "".
func inlineCode(c shell.Command) string {
	c = c.Core()
	at := slices.IndexFunc(c.Words, func(word string) bool { return word == "-c" || word == "-e" })
	if at < 0 || at+1 == len(c.Words) || !startsWith(c.Program(), "python", "node", "bun", "ruby") {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimSpace(c.Words[at+1]), "\n")
	return first
}

// isOrdinary reports whether a shell call failed over the code and not over the command.
func isOrdinary(cause failure.Cause) bool {
	return cause.Kind == failure.Test || cause.Kind == failure.Routine && cause.Detail == ""
}

// prepares reports whether a call may have cleared the way for the one that
// failed. Running a part of that one again does not.
func prepares(failed, s *step) bool {
	// The tests of a compiled language make their own build.
	builds := func(c shell.Command) bool {
		return c.Checks() == "build" && slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "turbo", "nx"}, c.Core().Program())
	}
	return s.Op == session.Shell && (changesFiles(s) || slices.ContainsFunc(s.work, builds)) && slices.ContainsFunc(s.work, func(c shell.Command) bool {
		savesWork := c.Program() == "git" && (c.Subcommand() == "add" || c.Subcommand() == "commit")
		return !savesWork && !c.OnlyLooks() && !includes(failed.script, c)
	})
}

// isRetry reports whether next runs the failed command as it was, with nothing
// new around it but commands such as tail, echo and ls.
func isRetry(failed, next *step) bool {
	if strings.HasPrefix(failed.cause.Signature, "zsh:") || strings.HasPrefix(failed.cause.Signature, "shell:") {
		// Such errors are fixed by quoting, and parsed words have lost their quotes.
		return failed.Command == next.Command
	}
	wasDropped := func(c shell.Command) bool { return changesEnvironment(c) && !includes(next.script, c) }
	wasAdded := func(c shell.Command) bool {
		matters := changesEnvironment(c) || !c.IsGlue() && !c.OnlyLooks()
		return matters && !includes(failed.script, c)
	}
	tried := shell.Script{failed.cause.Command}
	if len(failed.cause.Command.Words) == 0 {
		tried = failed.work
	}
	return !slices.ContainsFunc(tried, func(c shell.Command) bool { return !includes(next.script, c) }) &&
		!slices.ContainsFunc(failed.script, wasDropped) &&
		!slices.ContainsFunc(next.script, wasAdded)
}

// onlySetsVariables reports whether next is the failed command with other variables before it.
func onlySetsVariables(failed, next *step) bool {
	was := failed.cause.Command.Core()
	exports := slices.ContainsFunc(next.script, func(c shell.Command) bool { return c.Core().Program() == "export" && !includes(failed.script, c) })
	return slices.ContainsFunc(next.work, func(c shell.Command) bool {
		c = c.Core()
		return slices.Equal(c.Words, was.Words) && (exports || len(c.Env) > len(was.Env))
	})
}

// preparesFirst reports whether next is the failed command after a new one that prepares something, as `nvm use` does.
func preparesFirst(failed, next *step) bool {
	return len(next.work) > 1 && preparing(next.work[0]) != "" && !includes(failed.script, next.work[0]) && includes(next.work[1:], failed.cause.Command)
}

// onlyAddsFlag reports whether next is the failed command with one more flag.
func onlyAddsFlag(failed, next *step) bool {
	return slices.ContainsFunc(next.work, func(c shell.Command) bool { return addedFlag(failed.cause.Command, c) != "" })
}

// changesEnvironment reports whether c changes the folder or the variables of later commands.
func changesEnvironment(c shell.Command) bool {
	return slices.Contains([]string{"cd", "source", ".", "export", "unset", "Set-Location"}, c.Core().Program())
}

// includes reports whether the script has the command, perhaps with another commit message.
func includes(script shell.Script, c shell.Command) bool {
	commits := shell.Script{c}.Commits()
	return slices.ContainsFunc(script, func(other shell.Command) bool {
		return other.Piped == c.Piped && slices.Equal(other.Env, c.Env) && slices.EqualFunc(other.Words, c.Words, func(a, b string) bool {
			return a == b || commits && strings.Contains(a, "\n") && strings.Contains(b, "\n")
		})
	})
}
