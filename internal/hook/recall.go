package hook

import (
	"errors"
	"slices"
	"strings"

	"retro/internal/capture"
	"retro/internal/failure"
	"retro/internal/host"
	"retro/internal/recall"
	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/store"
)

const (
	loopNotice = "[retro] This has now failed three times in a row in the same way, with no edit between. Another try is likely to fail too."
	guardNote  = " This call was stopped before it ran. That happens once a session, so if it is really meant, repeating it goes through."
	// loopReach is how many steps back a loop is looked for, which bounds what a failure costs.
	loopReach = 16
)

// react returns what to tell the agent about a call that is about to be logged,
// and notes in the step which lesson spoke.
func (h *handler) react(step *session.Step) (string, error) {
	if !h.settings.Recall || step.IsRetroCall() {
		return "", nil
	}
	cause, failed := failure.Of(*step)
	if !failed {
		return "", nil
	}
	advice, err := h.advise(step, cause)
	if h.isThirdInARow(*step, cause) {
		advice = joinContext(advice, loopNotice)
	}
	return advice, err
}

func (h *handler) advise(step *session.Step, cause failure.Cause) (string, error) {
	var rule recall.Rule
	var err error
	for _, signature := range cause.Signatures() {
		if rule.Advice == "" && err == nil {
			rule, err = recall.BySignature(h.adviceLines, signature)
		}
	}
	if rule.Advice == "" {
		return "", err
	}
	if first, err := h.store.ClaimAdvice(h.id, step.AgentID, rule.Lesson); !first {
		return "", err
	}
	step.Lesson = rule.Lesson
	return rule.Message(), nil
}

func (h *handler) adviceLines(text string) (string, error) {
	return h.store.LessonLines(h.project, store.Advice, text)
}

// isThirdInARow reports whether exactly two failures just like this one precede
// it, with nothing between them that could have changed the result.
func (h *handler) isThirdInARow(step session.Step, cause failure.Cause) bool {
	before := 0
	for earlier := range h.store.LastSteps(h.id, loopReach, longestWord(cause.Line)) {
		if earlier.ChangedFile() {
			break
		}
		if earlier.Kind != session.Call || earlier.AgentID != step.AgentID {
			continue
		}
		was, failed := cause, true
		if earlier.Input != step.Input || earlier.Out != step.Out || earlier.Outcome != step.Outcome || earlier.Cause != step.Cause {
			was, failed = failure.Of(earlier)
		}
		if failed && isSameFailure(step, cause, earlier, was) {
			if before++; before > 2 {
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

// guard stops a shell call that an approved guard names, once a session. Every
// guard that matches is spent together, so that the retry goes through.
func (h *handler) guard(action session.Action) (reply host.Reply, err error) {
	if !h.settings.Recall || action.Op != session.Shell {
		return reply, nil
	}
	guards, err := h.store.LessonText(h.project, store.Guards)
	if guards == "" {
		return reply, err
	}
	var rule recall.Rule
	for _, lesson := range recall.Guarding(guards, action.Command) {
		// A stop that cannot be remembered would come every time, so it does not come at all.
		first, claimErr := h.store.ClaimGuard(h.id, lesson)
		if err = errors.Join(err, claimErr); first && rule.Advice == "" {
			rule, _ = recall.ByLesson(h.adviceLines, lesson) // without advice the call goes through
		}
	}
	if rule.Advice == "" {
		return reply, err
	}
	return host.Reply{Decision: host.Deny, Reason: rule.Message() + guardNote}, errors.Join(err, h.logStopped(rule.Lesson))
}

// logStopped logs the call that is about to be denied.
func (h *handler) logStopped(lesson string) error {
	step := capture.Call(h.event.Call, capture.Depth{})
	step.Outcome, step.Lesson = session.Guarded, lesson
	return h.store.Append(h.id, step)
}

func joinContext(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
