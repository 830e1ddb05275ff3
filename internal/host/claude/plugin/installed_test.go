package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTrueInTheStrongestFileEnablesThePlugin(t *testing.T) {
	entry := func(value string) string { return `{"enabledPlugins":{"retro@retro":` + value + `}}` }
	for name, tt := range map[string]struct{ user, project, managed, want string }{
		"by the person":             {user: entry("true")},
		"only by the project":       {project: entry("true")},
		"only by the managers":      {managed: entry("true")},
		"against the person":        {user: entry("false"), managed: entry("true")},
		"by nobody":                 {user: "{}", want: "no settings file"},
		"off in the project":        {user: entry("true"), project: entry("false"), want: "project.json"},
		"a list of versions":        {user: entry(`["1"]`), want: "user.json"},
		"perhaps in a broken file":  {user: "// mine\n" + entry("true")},
		"off, beside a broken file": {user: entry("false"), project: "{", want: "user.json"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			files := []string{filepath.Join(dir, "user.json"), filepath.Join(dir, "project.json"), filepath.Join(dir, "managed.json")}
			for i, text := range []string{tt.user, tt.project, tt.managed} {
				if err := os.WriteFile(files[i], []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got := whyDisabled(pluginID, files); (got == "") != (tt.want == "") || !strings.Contains(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}
