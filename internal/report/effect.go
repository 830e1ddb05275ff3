package report

import (
	"fmt"
	"strings"

	"retro/internal/lesson"
	"retro/internal/rule"
)

// effect says what a lesson in force has done on this machine, and no more than
// its outcome counts. It is "" for a lesson that has no way to act.
func effect(l *lesson.Lesson, o lesson.Outcome) string {
	var sentences []string
	say := func(when bool, opening string, results ...string) {
		if when {
			sentences = append(sentences, strings.Join(append([]string{opening}, results...), "")+".")
		}
	}
	// An outcome sums what came of a guard and of a rule, so that can be told only if just one has acted.
	byRule := o.Fired - o.Guarded
	result := func(n int, format string, figure func(int) string) string {
		if n == 0 || byRule > 0 && o.Guarded > 0 {
			return ""
		}
		return fmt.Sprintf(format, figure(n))
	}
	times := func(n int) string { return count(n, "time") }

	switch q := l.Rule.Require; {
	case l.Rule.Rewrite.From != "":
		say(byRule > 0, "Corrected "+count(byRule, "call"), result(o.Worked, "; %s then passed", number), result(o.Failed, "; %s failed all the same", number))
	case q.Run != "":
		held := "Held back " + count(byRule, "call")
		if q.Before == rule.Finish {
			held = "Held back the end of " + count(byRule, "turn")
		}
		say(byRule > 0, held, result(o.Worked, "; the agent then ran the check %s", times), result(o.Overridden, "; it went ahead without the check %s", times))
	case !l.Rule.Shell.IsZero():
		say(byRule > 0, "Was in place for "+count(byRule, "shell call"), result(o.Worked, ", of which %s passed", number))
		say(byRule > 0, "How many would have failed without it is not known")
	default:
		say(byRule > 0, "Acted on "+count(byRule, "call")) // by a rule that the lesson no longer has
	}
	say(o.Guarded > 0, "Stopped "+count(o.Guarded, "call"), result(o.Overridden, "; the agent insisted and went ahead %s", times))
	say(o.Recalled > 0, "Gave its advice after "+count(o.Recalled, "failure"))
	say(len(sentences) == 0 && l.Summary().Rule().Acts(), "It has not acted on this machine yet")
	return strings.Join(sentences, " ")
}

// interventions counts the calls that a lesson corrected, stopped or held back.
// A shell rule is in place for every call, needed or not, so those do not count.
func interventions(l *lesson.Lesson, o lesson.Outcome) int {
	if !l.Rule.Shell.IsZero() {
		return o.Guarded
	}
	return o.Fired
}

// meaning explains a verdict.
func meaning(o lesson.Outcome) string {
	switch {
	case o.Verdict == lesson.Held && o.CleanNeeded == 0:
		return "Nothing has gone wrong with it in place, though there was no earlier failure to compare with."
	case o.Verdict == lesson.Held:
		return "Yes: " + count(o.Clean, "clean session") + " in a row would be unlikely at the earlier rate."
	case o.Verdict == lesson.Caught:
		return "The agent still tries it, and is then corrected, stopped or advised."
	case o.Verdict == lesson.Recurred:
		return "No: it has gone wrong again in spite of the lesson, which needs a better fix."
	case o.Verdict == lesson.TooEarly && o.CleanNeeded > 0:
		return "Too early to tell: that takes " + count(o.CleanNeeded, "clean session") + " in a row."
	case o.Verdict == lesson.TooEarly:
		return "Too early to tell."
	}
	return "It is tied to no failure, so retro cannot tell."
}
