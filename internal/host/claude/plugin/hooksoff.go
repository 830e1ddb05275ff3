package plugin

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/host"
	"retro/internal/host/claude"
)

// modesWithoutHooks are the variables behind --bare and --safe-mode.
var modesWithoutHooks = [...]string{"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"}

// hookProblems names the settings that stop the hooks of the plugin with this
// id, of which Claude Code says nothing. Both lists of files are weakest first.
func (h Host) hookProblems(id string, own, managed []string) (problems []host.Problem) {
	var allOff, managedOnly string // the file that sets each
	modes := map[string]string{}   // where each variable is set
	for _, name := range modesWithoutHooks {
		modes[name] = fileIf(isOn(h.Env(name)), "the environment")
	}
	exempt := false // the organization has enabled the plugin, so its hooks count as managed
	for _, file := range slices.Concat(own, managed) {
		s, _ := claude.ReadSettings(file) // Claude Code drops such a file too, and Memory names it
		isManaged := slices.Contains(managed, file)
		if s.HooksOff != nil {
			allOff = fileIf(*s.HooksOff, file)
		}
		if enabled, set := s.Plugins[id].(bool); set && isManaged {
			exempt = enabled
		}
		switch {
		case s.ManagedHooksOnly == nil:
		case isManaged:
			managedOnly = fileIf(*s.ManagedHooksOnly, file)
		case *s.ManagedHooksOnly:
			problems = append(problems, host.Problem{
				Kind: "bad_settings",
				What: "allowManagedHooksOnly is set in " + file + ", where it has no effect. In managed settings it would stop retro's hooks.",
				Fix:  "Remove that setting.",
			})
		}
		for _, name := range modesWithoutHooks { // a project's settings cannot switch these on
			if value, set := s.Env[name]; set && (isManaged || file == filepath.Join(h.ConfigDir(), "settings.json")) {
				modes[name] = fileIf(isOn(fmt.Sprint(value)), file)
			}
		}
	}

	stop := func(setting, where, fix string) {
		if where != "" {
			what := "Hooks are not firing: " + setting + " is set in " + where + "."
			problems = append(problems, host.Problem{Kind: "hooks_not_firing", What: what, Fix: fix})
		}
	}
	const remove = "Remove that setting, and start a new session."
	if !exempt || slices.Contains(managed, allOff) {
		stop("disableAllHooks", allOff, remove)
	}
	if !exempt {
		stop("allowManagedHooksOnly", managedOnly, "Ask your administrator to add retro to enabledPlugins in the managed settings, which lets its hooks run.")
		for _, name := range modesWithoutHooks {
			stop(name, modes[name], remove)
		}
	}
	return problems
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
