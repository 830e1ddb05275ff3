package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSettingsThatStopTheHooksAreNamed(t *testing.T) {
	const enabled = `"enabledPlugins":{"retro@retro":true}`
	for name, tt := range map[string]struct {
		user, project, managed string
		variable               string
		kind, names            string // of the one problem; "" for none
	}{
		"managed hooks only":      {managed: `{"allowManagedHooksOnly":true}`, kind: "hooks_not_firing", names: "allowManagedHooksOnly"},
		"enabled by the person":   {user: `{` + enabled + `}`, managed: `{"allowManagedHooksOnly":true}`, kind: "hooks_not_firing", names: "managed.json"},
		"enabled by the managers": {managed: `{"allowManagedHooksOnly":true,` + enabled + `}`},
		"switched off":            {managed: `{"allowManagedHooksOnly":false}`},
		"not in managed settings": {project: `{"allowManagedHooksOnly":true}`, kind: "bad_settings", names: "allowManagedHooksOnly"},
		"all hooks off for all":   {managed: `{"disableAllHooks":true,` + enabled + `}`, kind: "hooks_not_firing", names: "disableAllHooks"},
		"on again in the project": {user: `{"disableAllHooks":true}`, project: `{"disableAllHooks":false}`},
		"bare mode in the shell":  {variable: "CLAUDE_CODE_SIMPLE", kind: "hooks_not_firing", names: "CLAUDE_CODE_SIMPLE is set in the environment"},
		"safe mode in settings":   {user: `{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}`, kind: "hooks_not_firing", names: "CLAUDE_CODE_SAFE_MODE"},
		"safe mode in a project":  {project: `{"env":{"CLAUDE_CODE_SAFE_MODE":"1"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			file := func(name, text string) string {
				path := filepath.Join(dir, name)
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
				return path
			}
			env := map[string]string{"CLAUDE_CONFIG_DIR": dir, tt.variable: "1"}
			own, managed := []string{file("settings.json", tt.user), file("project.json", tt.project)}, []string{file("managed.json", tt.managed)}
			got := New(func(key string) string { return env[key] }).hookProblems("retro@retro", own, managed)
			if tt.kind == "" && len(got) > 0 || tt.kind != "" && (len(got) != 1 || got[0].Kind != tt.kind || !strings.Contains(got[0].What, tt.names)) {
				t.Errorf("problems: %+v", got)
			}
		})
	}
}

// hostWith returns the host in an environment of NAME=value pairs.
func hostWith(pairs ...string) Host {
	return New(func(key string) string {
		for _, pair := range pairs {
			if name, value, _ := strings.Cut(pair, "="); name == key {
				return value
			}
		}
		return ""
	})
}
