package capture

import (
	"strings"

	"retro/internal/clip"
	"retro/internal/failure"
	"retro/internal/secret"
	"retro/internal/session"
)

// skim cheaply makes a step of a call that went well, with no output and an
// input that is not redacted. ok is false if the call needs the full treatment.
// Step.Describe redacts what it shows, but only by its look, so a skimmed step
// never keeps an input that writes a secret file or hands a secret to a command.
func skim(raw session.RawCall, action session.Action, maxOutput int) (step session.Step, ok bool) {
	if raw.Outcome != session.Succeeded {
		return step, false
	}
	step = bare(raw, action)
	if action.WritesFile() || action.Op == session.Read {
		// Copying these strings lets the input be freed, and it may hold a whole file.
		step.Action = session.Action{Op: action.Op, Subject: strings.Clone(action.Subject)}
		for _, path := range action.Paths {
			step.Paths = append(step.Paths, strings.Clone(path))
		}
		return step, true
	}
	step.Input = raw.Input
	switch {
	case len(raw.Input) > session.MaxLine/2:
		return step, false
	case action.Op != session.Shell:
		return step, !touchesSecret(raw, action) && (!isUnknownTool(action) || len(typedSecrets(raw.Input, 0)) == 0)
	case secret.InCommand(action.Command):
		return step, false
	}
	step.Out = clip.Middle(strings.TrimSpace(raw.Output), max(maxOutput, enoughOutput))
	_, failed := failure.Of(step)
	step.Out = ""
	return step, !failed
}

// unwanted makes a step with no input or output of a call that a search cannot
// find. Of a call that went well it can find the command, the plan and what the agent said.
func unwanted(raw session.RawCall, action session.Action, depth Depth) (step session.Step, ok bool) {
	if !session.IsUniqueID(raw.ID) {
		return step, false // only its input tells it from other calls
	}
	mayHaveFailed := raw.Output != "" && (raw.Outcome != session.Succeeded || action.Op == session.Shell)
	switch {
	case depth.Wanted(raw.Said), depth.Wanted(action.Command, action.Detail):
		return step, false
	case mayHaveFailed && depth.Wanted(raw.Tool, action.Subject, action.Command, raw.Output):
		if _, wentWell := skim(raw, action, depth.MaxOutput); !wentWell {
			return step, false
		}
	}
	// What is kept tells a retro from work.
	step = bare(raw, session.Action{Op: action.Op, Name: strings.Clone(action.Name)})
	if action.Op == session.Skill {
		step.Detail = strings.Clone(action.Detail)
	}
	return step, true
}
