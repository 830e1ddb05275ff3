package transcript

import (
	"strings"
	"time"

	"retro/internal/failure"
	"retro/internal/rawjson"
	"retro/internal/redact"
	"retro/internal/session"
)

// skim returns the bare step of a call that went well, if that will do: no
// output, and an input that is not masked.
// Step.Describe masks what it shows, but could not withhold a secret file's
// contents, so such a call is not skimmed.
func (r *reader) skim(call session.RawCall) (step session.Step, ok bool) {
	if !r.Skim || call.Outcome != session.Succeeded {
		return step, false
	}
	step = session.Step{
		Time: call.Time.Truncate(time.Second), Kind: session.Call, Outcome: call.Outcome,
		Tool: call.Tool, ID: call.ID, Agent: call.Agent, AgentID: call.AgentID, Input: call.Input,
	}
	switch {
	case step.IsEdit() || step.IsWrite() || step.Tool == "Read":
		step.Input = new(rawjson.Object).Text("file_path", step.Path()).Value()
		return step, true
	case !step.IsShell():
		return step, len(call.Input) <= session.MaxLine/2 && !redact.SecretFile(step.Path())
	case len(call.Input) > session.MaxLine/2 || session.NamesSecretFile(step.Command()):
		return step, false
	}
	step.Out = redact.Clip(strings.TrimSpace(call.Output), max(r.MaxOutput, failure.EnoughOutput))
	_, failed := failure.Of(step)
	step.Out = ""
	return step, !failed
}
