package opencode

import (
	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/session"
)

const nobodyToAsk = retroLead + " Nothing was written: this change needs a person's yes, and `opencode run` cannot show them the form. " +
	"Do not try again. Tell the user to repeat this in an interactive session."

// Hooks implements [host.Hooks] for one payload. It is no [host.Asker], since the
// Input that the hook then gives is how Encode knows a call that needs approval.
type Hooks struct {
	Dialect
	host.SharedFolders
	env   Env
	setUp rule.Shell // that the reply is to carry
}

var (
	_ host.Hooks    = (*Hooks)(nil)
	_ host.Exporter = (*Hooks)(nil)
	_ host.Rewriter = (*Hooks)(nil)
)

// NewHooks returns the hooks for a process whose environment is env.
func NewHooks(env host.Env, folders host.SharedFolders) *Hooks {
	return &Hooks{SharedFolders: folders, env: Env(env)}
}

// Export implements [host.Exporter]. The plugin keeps the set-up, and applies it to each shell that a call starts.
func (h *Hooks) Export(setUp rule.Shell) (bool, error) {
	for name, value := range setUp.Env {
		h.setUp.Set(name, value)
	}
	h.setUp.Path = append(h.setUp.Path, setUp.Path...)
	h.setUp.PlainGlobs = h.setUp.PlainGlobs || setUp.PlainGlobs
	return true, nil
}

// Encode implements [host.Hooks]. The reply's format is Reply in opencode/types.d.ts.
// Allow has no form in it, since OpenCode allows MCP tools unless the person says otherwise.
func (h *Hooks) Encode(e host.Event, r host.Reply) string {
	if r == (host.Reply{}) && h.setUp.IsZero() {
		return ""
	}
	var reply rawjson.Object
	reply.Optional("context", r.Context).Optional("message", r.Message)
	switch {
	case r.Decision == host.Deny:
		reply.Text("deny", r.Reason)
	case r.Input == "":
	case e.Call.Action().Op == session.Shell:
		commands, _ := replaced(e.Call.Action().Command, r.Input.Get("command").Text()) // Rewrite has checked that it can
		reply.Raw("input", r.Input).Texts("replaced", commands)
	case r.Decision == host.Allow:
		reply.Raw("input", r.Input)
	case !e.Attended: // the call needs approval, and its form would wait out its time limit unseen
		reply.Text("deny", nobodyToAsk)
	}
	if !h.setUp.IsZero() {
		reply.Raw("shell", encodeSetUp(h.setUp))
	}
	return string(reply.Value()) + "\n"
}

func encodeSetUp(setUp rule.Shell) rawjson.Value {
	var o, env rawjson.Object
	for _, name := range setUp.Names() {
		env.Text(name, setUp.Env[name])
	}
	o.Raw("env", env.Value())
	if len(setUp.Path) > 0 {
		o.Texts("path", setUp.Path)
	}
	if setUp.PlainGlobs {
		o.Text("zsh", "setopt no_nomatch")
	}
	return o.Value()
}
