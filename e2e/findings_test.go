package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"retro/e2e/internal/rig"
)

type finding struct {
	Signature string
	Sessions  int
	Tokens    int
	Source    struct {
		File   string
		Line   int
		Mended bool
	}
}

func TestAScanOfRealSessionsGivesCausesSourcesAndAsks(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Write(filepath.Join(shop, "CLAUDE.md"), "# Shop\n\nRun `nosuch verify` before every commit.\n")
	home.Write(filepath.Join(shop, "web", "cart.js"), "")
	for _, prompt := range []string{"Update the changelog.", "you forgot the changelog"} {
		s := home.Start(shop)
		s.Prompt(prompt, rig.Bash("nosuch verify"), rig.Bash("cd web"), rig.Bash("git add web/cart.js"))
		s.Close()
	}
	home.Write(filepath.Join(shop, "CLAUDE.md"), "# Shop\n")

	for _, from := range []string{"the live logs", "the transcripts alone"} {
		var found struct{ Recurring, Asks []finding }
		out := home.Run(shop, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "scan", "--json")
		must(t, json.Unmarshal([]byte(out), &found))
		causes := map[string]finding{}
		for _, cause := range found.Recurring {
			causes[cause.Signature] = cause
		}
		missing := causes["command not found: nosuch"]
		if s := missing.Source; s.File != "CLAUDE.md" || s.Line != 3 || !s.Mended || missing.Tokens == 0 {
			t.Errorf("from %s: want tokens, and CLAUDE.md:3 mended since; got %+v", from, missing)
		}
		wantEqual(t, "sessions left in a subfolder, from "+from, causes["the shell was left in a subfolder"].Sessions, 2)
		wantEqual(t, "asks from "+from, found.Asks, []finding{{Sessions: 2}})
		home.Env["RETRO_DATA_DIR"] = t.TempDir()
	}
}
