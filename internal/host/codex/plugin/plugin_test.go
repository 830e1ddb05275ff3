package plugin_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/host/codex/plugin"
	"retro/internal/host/hosts"
	"retro/internal/sim/simtest"
)

func newHost(home string) plugin.Host {
	env := func(key string) string { return map[string]string{"HOME": home}[key] }
	return plugin.New(env, hosts.NewFolders(env))
}

func TestACallSaysWhereItComesFrom(t *testing.T) {
	h := newHost(t.TempDir())
	called, err := h.ForCall(map[string]any{"sessionId": "s", "codex/sandbox-state-meta": map[string]any{"sandboxCwd": "file:///J%C3%BCrgen%20T/shop"}})
	simtest.Must(t, err)
	simtest.Equal(t, called.StartDir(), "/Jürgen T/shop")
	simtest.Equal(t, called.Session(), "s")
	simtest.Equal(t, h.AwaitDir(t.Context(), time.Now()), "/Jürgen T/shop")
	if _, err := h.ForCall(nil); err == nil {
		t.Error("a call that names no folder would act on the plugin's own")
	}
}

func TestAFaultInTheSettingsIsNamedWithItsLine(t *testing.T) {
	home := t.TempDir()
	simtest.Write(t, filepath.Join(home, ".codex", "config.toml"), "model = 'a'\nproject_doc_max_bytes = '32768'\n")
	if _, err := newHost(home).Uninstall(t.Context()); err == nil || !strings.Contains(err.Error(), "config.toml: line 2") {
		t.Errorf("error: %v", err)
	}
}

// Codex gives a server only the variables that its manifest names, and a hook all.
func TestTheServerGetsEveryVariableThatTheHookGoesBy(t *testing.T) {
	manifest, err := os.ReadFile(filepath.Join(simtest.Checkout(), ".codex-plugin", "mcp.json"))
	simtest.Must(t, err)
	passed := []string{"HOME", "USERPROFILE"}
	for _, name := range gjson.GetBytes(manifest, "mcpServers.retro.env_vars").Array() {
		passed = append(passed, name.Str)
	}
	home := t.TempDir()
	simtest.Write(t, filepath.Join(home, ".claude", "settings.json"), "{}")
	var missing []string
	env := func(key string) string {
		if !slices.Contains(passed, key) && !slices.Contains(missing, key) {
			missing = append(missing, key)
		}
		return map[string]string{"HOME": home}[key]
	}
	h := plugin.New(env, hosts.NewFolders(env))
	source := config.Source{Env: env, Folders: h}
	_, err = source.DataDir()
	simtest.Must(t, err)
	source.Load(home)
	h.ChronicleDir(home)
	h.Memory(home, home)
	simtest.Equal(t, missing, nil)
}

func TestInstructionsAreOneFileForEachFolder(t *testing.T) {
	home := t.TempDir()
	root := filepath.Join(home, "shop")
	for name, text := range map[string]string{
		".codex/AGENTS.md":                  "own",
		".codex/config.toml":                "project_doc_fallback_filenames = ['TEAM.md']\nproject_doc_max_bytes = 10\n",
		"AGENTS.md":                         "above the project",
		"shop/AGENTS.md":                    "overridden",
		"shop/AGENTS.override.md":           "top",
		"shop/CLAUDE.md":                    "another host's",
		"shop/api/AGENTS.md":                "\n",
		"shop/api/TEAM.md":                  "team rules",
		"shop/web/AGENTS.md":                "beside it",
		"shop/.agents/skills/ship/SKILL.md": "---\ndescription: Ship it.\n---\n",
	} {
		simtest.Write(t, filepath.Join(home, name), text)
	}
	h, visit := newHost(home), host.Visit{Root: root, Checkout: root, Dir: filepath.Join(root, "api")}
	var got []string
	for _, in := range h.Instructions(visit) {
		got = append(got, in.Name+": "+in.Text)
	}
	simtest.Equal(t, got, []string{"~/.codex/AGENTS.md: own", "AGENTS.override.md: top", "api/TEAM.md: team ru"})
	simtest.Equal(t, h.Skills(visit), []host.Skill{{File: ".agents/skills/ship/SKILL.md", Description: "Ship it."}})
}

func TestInspectingWithoutCodexGoesByItsSettings(t *testing.T) {
	const (
		installed = "[plugins.\"retro@retro\"]\nenabled = true\n"
		trusted   = "[hooks.state.\"retro@retro:.codex-plugin/hooks.json:pre_tool_use:0:0\"]\ntrusted_hash = 'a'\n"
	)
	for settings, want := range map[string]string{
		"":                  "not installed",
		"[plugins":          "config.toml",
		installed + trusted: "not trusted: Stop.",
		installed:           "not trusted: PreToolUse, Stop.",
		installed + "[features]\nhooks = false\n":      "All hooks are off",
		strings.Replace(installed, "true", "false", 1): "disabled",
	} {
		h := newHost(t.TempDir())
		simtest.Write(t, filepath.Join(h.ConfigDir, "config.toml"), settings)
		simtest.Write(t, filepath.Join(h.ConfigDir, "plugins/cache/retro/retro/local/.codex-plugin/hooks.json"), `{"hooks":{"PreToolUse":[],"Stop":[]}}`)
		simtest.Contains(t, h.Inspect(t.Context(), "", "", false).Problems[0].What, want)
	}
}

func TestInspectingNamesAMarketplaceThatIsGone(t *testing.T) {
	h, gone := newHost(t.TempDir()), filepath.Join(t.TempDir(), "gone")
	simtest.Write(t, filepath.Join(h.ConfigDir, "config.toml"), "[plugins.'retro@retro']\n[marketplaces.retro]\nsource = '"+gone+"'\n")
	simtest.Write(t, filepath.Join(h.ConfigDir, "plugins/cache/retro/retro/local/.codex-plugin/hooks.json"), `{"hooks":{"Stop":[]}}`)
	simtest.Contains(t, h.Inspect(t.Context(), "", "", false).Problems[1].What, gone+" is missing")
}

func TestUnreadableSettingsDoNotHideAnInstallation(t *testing.T) {
	h := newHost(t.TempDir())
	simtest.Write(t, filepath.Join(h.ConfigDir, "config.toml"), "[plugins")
	simtest.Equal(t, h.IsInstalled(), false)
	simtest.Write(t, filepath.Join(h.ConfigDir, "plugins/cache/retro/retro/local/README.md"), "")
	simtest.Equal(t, h.IsInstalled(), true)
}
