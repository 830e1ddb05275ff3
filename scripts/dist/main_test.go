package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// No test runs on Windows, so this is what notices a command that nameExes misses.
func TestEveryCommandNamesAnExe(t *testing.T) {
	plugin, files := t.TempDir(), []string{"hooks/hooks.json", ".mcp.json", ".codex-plugin/mcp.json"}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join("..", "..", file))
		must(t, err)
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(plugin, file)), 0o755))
		must(t, os.WriteFile(filepath.Join(plugin, file), data, 0o644))
	}

	must(t, nameExes(plugin))

	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(plugin, file))
		must(t, err)
		commands := regexp.MustCompile(`"command":\s*"[^"]*"`).FindAllString(string(data), -1)
		if len(commands) == 0 {
			t.Errorf("%s has no command", file)
		}
		for _, command := range commands {
			if !strings.HasSuffix(command, `.exe"`) {
				t.Errorf("%s has %s", file, command)
			}
		}
	}
}

func TestAnUnknownTargetIsRefused(t *testing.T) {
	if err := run([]string{"linux"}); err == nil || !strings.Contains(err.Error(), "linux/amd64") {
		t.Errorf("error = %v, want the list of targets", err)
	}
}

func TestAModuleWithoutALicenceIsRefused(t *testing.T) {
	if err := copyLicence(t.TempDir(), t.TempDir()); err == nil {
		t.Error("no error")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
