package claude

import (
	"retro/internal/host"
	"retro/internal/rawjson"
)

// Encode implements [host.Hooks].
func (Hooks) Encode(e host.Event, r host.Reply) string {
	if r == (host.Reply{}) {
		return ""
	}
	var reply, specific rawjson.Object
	reply.Optional("systemMessage", r.Message)
	if r == (host.Reply{Message: r.Message}) {
		return string(reply.Value()) + "\n"
	}
	specific.Text("hookEventName", e.Name).Optional("additionalContext", r.Context)
	switch r.Decision {
	case host.Allow:
		specific.Text("permissionDecision", "allow")
	case host.Deny:
		specific.Text("permissionDecision", "deny").Text("permissionDecisionReason", r.Reason)
	}
	if r.Input != "" {
		specific.Raw("updatedInput", r.Input)
	}
	return string(reply.Raw("hookSpecificOutput", specific.Value()).Value()) + "\n"
}
