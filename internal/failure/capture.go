package failure

import (
	"strings"

	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// EnoughOutput is how much of a call's output the rules are given.
const EnoughOutput = 2000

// NewCall is session.NewCall for a log that may keep too little output to show
// the cause. It then notes the cause in the step, so that max_output changes no
// signature, and hides no failure from a lesson.
func NewCall(raw session.RawCall, maxOutput int) session.Step {
	step := session.NewCall(raw, max(maxOutput, EnoughOutput))
	if len(step.Out) <= maxOutput {
		return step
	}
	cause, failed := Of(step)
	step.Out = redact.Clip(step.Out, maxOutput)
	if failed {
		step = step.WithCause(string(cause.Kind) + " " + cause.Signature)
	}
	return step
}

// noted returns the cause that NewCall left in a step.
func noted(step session.Step) Cause {
	kind, signature, _ := strings.Cut(step.Cause, " ")
	cause := Cause{Signature: signature, Kind: Kind(kind), Line: signature, Masked: step.Outcome == session.Succeeded}
	if step.IsShell() {
		cause.Command = shellCall{script: shell.Parse(step.Command())}.culprit()
	}
	return cause
}
