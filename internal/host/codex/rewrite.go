package codex

import (
	"runtime"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/rule"
	"retro/internal/shell"
)

// A set-up stands between these, on the command's first line.
const (
	setUpStart = "{ "
	setUpEnd   = "; : retro; "
)

var (
	_ host.Corrector = Hooks{}
	_ host.Preparer  = Hooks{}
)

// Rewrite implements [host.Rewriter]. Codex still asks about the new command and
// sandboxes it, but applies its rules to that one alone, so the original is checked here.
func (h Hooks) Rewrite(e host.Event, command string) (rawjson.Value, bool) {
	if e.Call.Tool != ShellTool || h.policy(e).restricts(e.Call.Action().Command) {
		return "", false
	}
	return commandInput(command), true
}

// CorrectsByDenial implements [host.Corrector].
func (Hooks) CorrectsByDenial() {}

// Prepare implements [host.Preparer]. Codex's rules match only plain commands,
// so a set-up would take a command away from a rule that names it, even one that allows it.
func (h Hooks) Prepare(e host.Event, command string, setUp rule.Shell) (rawjson.Value, bool) {
	script := strings.TrimSpace(setUp.Script())
	if e.Call.Tool != ShellTool || runtime.GOOS == "windows" || script == "" || !needsSetUp(command, setUp) {
		return "", false
	}
	if p := h.policy(e); p.restricts(command) || p.allows(command) {
		return "", false
	}
	oneLine := strings.ReplaceAll(strings.TrimPrefix(script, "{\n"), "\n", "; ")
	return commandInput(setUpStart + oneLine + setUpEnd + command), true
}

// needsSetUp spares the commands that only look, which Codex runs unasked while they are plain.
func needsSetUp(command string, setUp rule.Shell) bool {
	if setUp.PlainGlobs && strings.ContainsAny(command, "*?[") || strings.Contains(command, "$") {
		return true
	}
	return slices.ContainsFunc(shell.Parse(command), func(c shell.Command) bool { return c.IsProbe() || !c.IsGlue() && !c.OnlyLooks() })
}
