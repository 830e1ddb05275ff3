package program

import "testing"

func TestVersionIn(t *testing.T) {
	for out, want := range map[string]string{
		"2.1.358 (Claude Code)":        "2.1.358",
		"codex-cli 0.177.3":            "0.177.3",
		"opencode v2.2.5\r\nUpdate: 3": "2.2.5",
		"retro-hook dev":               "dev",
		"":                             "",
	} {
		if got := versionIn(out); got != want {
			t.Errorf("versionIn(%q) = %q, want %q", out, got, want)
		}
	}
}
