package claude

import "retro/internal/rawjson"

// A Decision is a PreToolUse hook's verdict on a call.
type Decision string

// The verdicts. With neither, the host's own rules decide.
const (
	Allow Decision = "allow"
	Deny  Decision = "deny"
)

// A Reply is what a hook says back. The zero Reply says nothing.
type Reply struct {
	Message  string        // for the person
	Context  string        // for the agent
	Decision Decision      // of PreToolUse
	Reason   string        // for the agent, with Deny
	Input    rawjson.Value // replaces the call's arguments
}

// Encode returns the reply to an event of the given name, or "".
func (r Reply) Encode(event string) string {
	if r == (Reply{}) {
		return ""
	}
	var reply, o rawjson.Object
	if reply.Optional("systemMessage", r.Message); r == (Reply{Message: r.Message}) {
		return string(reply.Value()) + "\n"
	}
	o.Text("hookEventName", event).Optional("additionalContext", r.Context)
	o.Optional("permissionDecision", string(r.Decision)).Optional("permissionDecisionReason", r.Reason)
	if r.Input != "" {
		o.Raw("updatedInput", r.Input)
	}
	return string(reply.Raw("hookSpecificOutput", o.Value()).Value()) + "\n"
}
