package hook

import (
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	loopNotice = "[retro] This has now failed three times in a row in the same way, with no edit between. Another try is likely to fail too."
	// loopReach is how many steps back a loop is looked for, which bounds what a failure costs.
	loopReach = 16
)

// isThirdInARow reports whether exactly two failures just like this one precede
// it, with nothing between them that could have changed the result.
func (h *handler) isThirdInARow(step session.Step, cause failure.Cause) bool {
	before := 0
	for earlier := range h.session.LastSteps(loopReach, longestWord(cause.Line)) {
		if earlier.ChangedFile() {
			break
		}
		if earlier.Kind != session.Call || earlier.AgentID != step.AgentID {
			continue
		}
		was, failed := cause, true // the rules need not run again on the very same call
		if earlier.Input != step.Input || earlier.Out != step.Out || earlier.Outcome != step.Outcome || earlier.Cause != step.Cause {
			was, failed = failure.Of(earlier)
		}
		if failed && isSameFailure(step, cause, earlier, was) {
			before++
			if before > 2 {
				break
			}
		} else if failed || earlier.Op == session.Shell && earlier.Outcome.Ran() && (earlier.Command == step.Command || mayChangeFiles(earlier)) {
			break
		}
	}
	return before == 2
}

// longestWord is a part of an error that the same error would have too, and that JSON leaves as it is.
func longestWord(line string) (longest string) {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// isSameFailure asks more than one signature, which three different missing files share.
func isSameFailure(a session.Step, causeA failure.Cause, b session.Step, causeB failure.Cause) bool {
	if causeA.Signature != causeB.Signature {
		return false
	}
	if a.Op == session.Shell {
		return slices.Equal(causeA.Command.Words, causeB.Command.Words)
	}
	return a.Input == b.Input
}

func mayChangeFiles(step session.Step) bool {
	return slices.ContainsFunc(shell.Parse(step.Command), func(c shell.Command) bool { return !c.IsGlue() && !c.OnlyLooks() })
}
