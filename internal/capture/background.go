package capture

import (
	"slices"

	"retro/internal/secret"
	"retro/internal/session"
	"retro/internal/shell"
)

// Detached makes the step that stands for a call while it is in the background.
// Its secrets are gone by the time that its output comes, and could not be found
// in that. So its Out is [session.Withheld] if the output may hold one, and else empty.
func Detached(raw session.RawCall) session.Step {
	raw.Output = ""
	step := Call(raw, Depth{})
	action := raw.Action()
	command := action.Command
	verdict := judge(raw, action, shell.Parse(command))
	losesLoader := verdict.Exposure == secret.Quoted && step.Command != command
	if verdict.Exposure == secret.Printed || losesLoader || verdict.Command != command || secret.MayRepeat(command) {
		step.Out = session.Withheld
	}
	return step
}

// LateOutput returns what may be kept of the output of a call, given the step that [Detached] made of it.
func LateOutput(start session.Step, output string) string {
	if start.Out == "" {
		return output
	}
	return secret.Withhold(output, start.Command)
}

// A look at a call in the background does not say which command gave the output,
// so it is withheld. The call's own step has what may be kept.

// looksAtTask reports whether a call of any tool but a shell shows a call in the background.
func looksAtTask(dialect session.Dialect, action session.Action) bool {
	tasks, ok := dialect.(session.TaskSaver)
	return ok && (action.Op == session.Background || slices.ContainsFunc(action.Paths, tasks.IsTaskOutput))
}
