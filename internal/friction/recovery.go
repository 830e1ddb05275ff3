package friction

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

// lookAhead is how many of an agent's calls may pass between a failure and
// what put it right.
const lookAhead = 12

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
			found[i] = recoveryFrom(steps, i)
		}
	}
	return found
}

func recoveryFrom(steps []step, from int) recovery {
	failed := &steps[from]
	prepared := -1 // the last command that may have changed the surroundings
	for i, calls := from+1, 0; i < len(steps) && calls < lookAhead && steps[i].Kind != session.Prompt; i++ {
		s := &steps[i]
		if s.Kind != session.Call || s.actor() != failed.actor() {
			continue
		}
		if calls++; !s.worked() {
			continue
		}
		switch {
		case !resembles(failed, s):
			if s.IsShell() && changesFiles(s) {
				prepared = i
			}
		case evades(s):
			return recovery{i, -1}
		case !s.IsShell():
			return recovery{i, i}
		case isOrdinary(failed.cause):
			return recovery{i, -1} // the code was fixed, or fewer tests were run
		case !sameWork(failed, s):
			return recovery{i, i}
		case prepared >= 0 && !evades(&steps[prepared]):
			return recovery{i, prepared}
		default:
			return recovery{i, -1}
		}
	}
	return recovery{-1, -1}
}

// isOrdinary reports whether a shell call failed over the code and not over the command.
func isOrdinary(cause failure.Cause) bool {
	return cause.Kind == failure.Test || cause.Kind == failure.Routine && cause.Detail == ""
}

// resembles reports whether next is another try at what failed.
func resembles(failed, next *step) bool {
	switch {
	case failed.IsShell() && next.IsShell():
		return similarCommands(failed, next)
	case failed.IsEdit() || failed.IsWrite():
		return next.ChangedFile() && next.Path() == failed.Path()
	case failed.Path() != "" && strings.HasSuffix(failed.cause.Signature, "is a directory"):
		return next.IsShell() && strings.Contains(next.Command(), fileName(failed.Path())) || strings.HasPrefix(next.Path(), failed.Path())
	case failed.Tool != next.Tool:
		return false
	case failed.Tool == "Read":
		return fileName(failed.Path()) == fileName(next.Path())
	}
	return overlap(strings.FieldsFunc(string(failed.Input), isPunctuation), strings.FieldsFunc(string(next.Input), isPunctuation)) >= 0.75
}

func similarCommands(failed, next *step) bool {
	was := terms(failed.cause.Command)
	isTask := strings.Contains(failed.cause.Signature, ": unknown task ")
	return slices.ContainsFunc(next.script.Work(), func(c shell.Command) bool {
		if c.OnlyLooks() != failed.cause.Command.OnlyLooks() && failed.cause.Command.Program() != "cd" {
			return false // looking into a failure is not getting past it
		}
		now := terms(c)
		if len(was) == 0 || len(now) == 0 {
			return false
		}
		sameProgram := c.Core().Program() == failed.cause.Command.Core().Program()
		switch likeness := overlap(was, now); {
		case isTask && sameProgram:
			return true
		case sameProgram && c.Core().Program() == "git":
			return c.Core().Subcommand() == failed.cause.Command.Core().Subcommand()
		case slices.Contains(now, was[0]) && likeness >= 0.4 && failed.cause.Subject == was[0]:
			return true // the missing program, now in a wrapper
		case likeness >= 0.6:
			return true
		}
		// Another program, or other flags, on the same file.
		return failed.cause.Kind == failure.Habit && slices.ContainsFunc(was[1:], func(term string) bool {
			return len(term) > 3 && (strings.Contains(term, ".") || term == fileName(failed.cause.Subject)) && slices.Contains(now, term)
		})
	})
}

// terms are a command's words, with paths cut to their last name and messages left out.
func terms(c shell.Command) (words []string) {
	for _, word := range c.Words {
		if !strings.Contains(word, "\n") {
			words = append(words, fileName(word))
		}
	}
	return words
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

// sameWork reports whether two shell calls differ only in filters and labels.
func sameWork(a, b *step) bool {
	prepares := func(c shell.Command) bool {
		return slices.Contains([]string{"cd", "source", ".", "export"}, c.Program())
	}
	essence := func(s shell.Script) shell.Script {
		return slices.DeleteFunc(slices.Clone(s), func(c shell.Command) bool { return c.IsGlue() && !prepares(c) })
	}
	requoted := strings.HasPrefix(a.cause.Signature, "zsh:") && a.Command() != b.Command()
	return !requoted && slices.EqualFunc(essence(a.script), essence(b.script), func(x, y shell.Command) bool {
		return slices.Equal(x.Words, y.Words) && slices.Equal(x.Env, y.Env)
	})
}

func fileName(word string) string { return path.Base(strings.ReplaceAll(word, `\`, "/")) }

func isPunctuation(r rune) bool { return strings.ContainsRune(`{}[]":,/ `, r) }

func workarounds(steps []step, fixes map[int]recovery) (signals []Signal) {
	reported := map[int]bool{}
	for i := range steps {
		fix, failed := fixes[i]
		if !failed || fix.remedy < 0 || reported[fix.end] {
			continue
		}
		reported[fix.end] = true // one signal for a run of tries
		s, remedy := &steps[i], &steps[fix.remedy]
		summary := fmt.Sprintf("%s failed (%s), then %s worked", s.quoted(), s.errorText(), remedy.quoted())
		if remedy.quoted() == s.quoted() {
			summary = fmt.Sprintf("%s failed (%s), then another try worked", s.quoted(), s.errorText())
		}
		signals = append(signals, Signal{Workaround, s.N, steps[fix.end].N, summary, s.cause.Signature})
	}
	return signals
}
