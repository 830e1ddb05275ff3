package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"retro/e2e/internal/rig"
	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
)

func hostOf(home *rig.Home) plugin.Host {
	return plugin.New(func(key string) string { return home.Env[key] })
}

func TestInstructionsAreTheFilesThatTheClientLoaded(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("up/shop")
	for name, text := range map[string]string{
		".claude/CLAUDE.md":                    "Mine. @~/x.md",
		"x.md":                                 "Imported from home.",
		"up/CLAUDE.md":                         "Above.",
		"up/shop/CLAUDE.md":                    "See @x.txt and @.env and @y.md, not @z.txt.\n\n`a @code.md` (@code.md)",
		"up/shop/x.txt":                        "Run `make check`.",
		"up/shop/code.md":                      "Named in code.",
		"up/shop/y.md":                         "Before a comma.",
		"up/shop/z.txt":                        "Before a full stop.",
		"up/shop/.env":                         "A=b",
		"up/shop/AGENTS.md":                    "Beside a CLAUDE.md.",
		"up/shop/api/CLAUDE.md":                "Nested.",
		"up/shop/api/cart.go":                  "package api",
		"up/shop/web/CLAUDE.md":                "Never visited.",
		"up/shop/.claude/rules/go.md":          "---\npaths:\n  - \"**/*.go\"\n---\nFor Go.",
		"up/shop/.claude/rules/py.md":          "---\npaths:\n  - \"**/*.py\"\n---\nFor Python.",
		"up/shop/.claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nRun `make ship`.",
		"up/shop/.claude/commands/tidy.md":     "Run `make tidy`.",
	} {
		home.Write(filepath.Join(home.Dir, name), text)
	}
	cart := filepath.Join(shop, "api", "cart.go")
	s := home.Start(shop)
	s.Prompt("Look around.", rig.Read(cart), rig.Call("Skill", rig.Args{"skill": "ship"}), rig.Bash("make check"))
	s.Prompt("/tidy")
	s.Close()

	h := hostOf(home)
	visit := host.Visit{Root: shop, Checkout: shop, Dir: shop, Files: []string{cart}, Skills: []string{"ship", "tidy"}}
	names := func(loaded bool) (names []string) {
		for _, in := range slices.DeleteFunc(h.Instructions(visit), func(in friction.Instruction) bool { return in.Loaded != loaded }) {
			names = append(names, in.Name)
		}
		slices.Sort(names)
		return names
	}
	want := []string{
		".claude/commands/tidy.md", ".claude/rules/go.md", ".claude/skills/ship/SKILL.md", "CLAUDE.md", "api/CLAUDE.md", "x.txt", "y.md",
		"~/.claude/CLAUDE.md", "~/up/CLAUDE.md", "~/x.md",
	}
	wantEqual(t, "the files that are worked out", names(false), want)
	visit.Transcript = h.Latest(shop)[0].Files[0]
	wantEqual(t, "the files in the transcript", names(true), want)
	wantEqual(t, "files beside those in the transcript", names(false), nil)

	// The dead end is in the text as it was, whatever has become of the file.
	must(t, os.Remove(filepath.Join(shop, "x.txt")))
	next := home.Start(shop)
	defer next.Close()
	got := next.Prompt("/retro", rig.Retro("get_session_steps", rig.Args{"session": s.ID}))
	wantContains(t, "the session's signals", got.Requests[1].Last().Text, "x.txt says to run `make check`")
}
