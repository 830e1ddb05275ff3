package claude

import (
	"runtime"
	"slices"

	"retro/internal/host"
	"retro/internal/rawjson"
)

var _ host.Rewriter = Hooks{}

// Rewrite implements [host.Rewriter]. Claude Code checks only the rewritten
// command against its rules, so the original is checked here. The check is
// wider than Claude Code's own: a rewrite that is missed costs one failed call,
// and one that is wrongly made undoes a person's rule.
func (h Hooks) Rewrite(e host.Event, command string) (rawjson.Value, bool) {
	m := machine{managedDir: ManagedDir()}
	switch runtime.GOOS {
	case "linux":
		m.procDir = "/proc"
	case "darwin":
		m.profilesDir = "/Library/Managed Preferences"
	}
	return h.rewrite(m, e, command)
}

func (h Hooks) rewrite(m machine, e host.Event, command string) (rawjson.Value, bool) {
	if !IsShell(e.Call.Tool) || !e.Call.Input.Get("command").IsString() {
		return "", false
	}
	rules, ok := h.restrictions(m, e)
	if !ok || len(rules) > 0 && slices.ContainsFunc(rules, newShellCall(e, h.Home()).mayFallUnder) {
		return "", false
	}
	var input rawjson.Object
	_, err := rawjson.Fields(string(e.Call.Input), func(key string, v rawjson.Value) {
		if key == "command" {
			input.Text(key, command)
		} else {
			input.Raw(key, v)
		}
	})
	if err != nil {
		return "", false
	}
	return input.Value(), true
}
