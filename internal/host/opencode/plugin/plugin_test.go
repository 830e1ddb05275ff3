package plugin_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"retro/internal/host"
	"retro/internal/host/hosts"
	"retro/internal/host/opencode/plugin"
)

const loader = ".config/opencode/plugins/retro/index.js"

// newHome returns a home folder with the files, and its host.
func newHome(t *testing.T, files map[string]string) (string, plugin.Host) {
	t.Helper()
	home := t.TempDir()
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	env := func(key string) string {
		return map[string]string{"HOME": home, "PATH": filepath.Join(home, "bin")}[key]
	}
	return home, plugin.New(env, hosts.NewFolders(env))
}

func TestInstallRepeatsAndIsUndone(t *testing.T) {
	home, h := newHome(t, map[string]string{`my "100%" #1/opencode/index.js`: ""})
	dir := filepath.Join(home, `my "100%" #1`)
	if h.IsPresent() || h.IsInstalled() {
		t.Error("an empty home has OpenCode")
	}
	if _, err := h.Install(t.Context(), home); err == nil || !strings.Contains(err.Error(), "not a complete plugin") {
		t.Errorf("installing another folder: %v", err)
	}
	for _, want := range []string{"Wrote ", "Kept "} {
		if done, err := h.Install(t.Context(), dir); err != nil || !strings.HasPrefix(done.Did[0], want) {
			t.Fatalf("want %q, got %v, %v", want, done, err)
		}
	}
	if s := h.Inspect(t.Context(), home, home, false); s.Dir != dir || len(s.Problems) != 1 || s.Problems[0].Kind != "binary_missing" {
		t.Errorf("the setup is %+v", s)
	}
	for range 2 {
		if _, err := h.Uninstall(t.Context()); err != nil || h.IsInstalled() {
			t.Fatalf("uninstalling: %v", err)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(home, ".config/opencode/plugins")); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestSomeoneElsesPluginStays(t *testing.T) {
	home, h := newHome(t, map[string]string{loader: "mine", "retro/opencode/index.js": ""})
	_, installErr := h.Install(t.Context(), filepath.Join(home, "retro"))
	_, uninstallErr := h.Uninstall(t.Context())
	if text, _ := os.ReadFile(filepath.Join(home, loader)); installErr == nil || uninstallErr == nil || string(text) != "mine" {
		t.Errorf("the file holds %q after %v and %v", text, installErr, uninstallErr)
	}
}

func TestAVersion1ClientIsNamed(t *testing.T) {
	for printed, want := range map[string]bool{"1.19.5": true, "opencode v2.2.5": false} {
		home, h := newHome(t, map[string]string{"bin/opencode": "#!/bin/sh\necho " + printed})
		version := h.Inspect(t.Context(), home, home, false).Versions.Host
		if _, old := h.Outdated(version); old != want || !strings.HasSuffix(printed, version) || version == "" {
			t.Errorf("%s is taken for version %q, and outdated is %v", printed, version, old)
		}
	}
}

func TestInstructionsAreThoseThatOpenCodeReads(t *testing.T) {
	home, h := newHome(t, map[string]string{
		".config/opencode/AGENTS.md": "", "AGENTS.md": "", "shop/AGENTS.md": "", "shop/api/AGENTS.md": "", "shop/web/AGENTS.md": "",
		"shop/CLAUDE.md": "", "shop/docs/style.md": "", "shop/.env": "KEY=1",
		"shop/opencode.jsonc":                   "\uFEFF" + `{"instructions": ["docs/*.md", ".env"] /* both */}`,
		"shop/.opencode/skills/deploy/SKILL.md": "---\ndescription: Ships it.\n---\n",
		".claude/skills/deploy/SKILL.md":        "hidden by the project's", ".config/opencode/commands/tidy.md": "",
	})
	shop := filepath.Join(home, "shop")
	visit := host.Visit{Root: shop, Checkout: shop, Dir: shop, Files: []string{"api/main.go"}, Skills: []string{"deploy"}}
	var got []string
	for _, in := range h.Instructions(visit) {
		got = append(got, in.Name)
	}
	want := []string{"AGENTS.md", "~/AGENTS.md", "~/.config/opencode/AGENTS.md", "api/AGENTS.md", "docs/style.md", ".opencode/skills/deploy/SKILL.md"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("instructions (-want +got):\n%s", diff)
	}
	skills := []host.Skill{{File: ".opencode/skills/deploy/SKILL.md", Description: "Ships it."}, {File: "~/.config/opencode/commands/tidy.md"}}
	if diff := cmp.Diff(skills, h.Skills(visit)); diff != "" {
		t.Errorf("skills (-want +got):\n%s", diff)
	}
}
