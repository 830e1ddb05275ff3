package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

func TestTheMemoryFolderIsTheOneThatClaudeCodeNames(t *testing.T) {
	t.Parallel()
	folder := func(h *rig.Home, path ...string) string {
		dir := filepath.Join(path...)
		h.Write(filepath.Join(dir, "file"), "")
		return dir
	}
	// Each set-up returns the folder in which the session starts.
	for name, setUp := range map[string]func(*testing.T, *rig.Home) string{
		"subfolder": func(_ *testing.T, h *rig.Home) string { return folder(h, h.NewRepo("shop"), "src", "api") },
		"worktree": func(_ *testing.T, h *rig.Home) string {
			h.Run(h.NewRepo("shop"), "git", "worktree", "add", "../tree")
			return filepath.Join(h.Dir, "tree")
		},
		"submodule": func(_ *testing.T, h *rig.Home) string {
			shop := h.NewRepo("shop")
			h.Run(shop, "git", "-c", "protocol.file.allow=always", "submodule", "add", h.NewRepo("lib"), "lib")
			return filepath.Join(shop, "lib")
		},
		"symlink": func(t *testing.T, h *rig.Home) string {
			t.Helper()
			must(t, os.Symlink(h.NewRepo("shop"), filepath.Join(h.Dir, "link")))
			return filepath.Join(h.Dir, "link")
		},
		"no git":    func(_ *testing.T, h *rig.Home) string { return folder(h, h.Dir, "notes", "drafts") },
		"non-ASCII": func(_ *testing.T, h *rig.Home) string { return h.NewRepo("商店 é 🛒") },
		"250 characters": func(_ *testing.T, h *rig.Home) string {
			return h.NewRepo(strings.Repeat("x", 250-len([]rune(h.Dir))-1))
		},
		"CLAUDE_CONFIG_DIR": func(_ *testing.T, h *rig.Home) string {
			h.Env["CLAUDE_CONFIG_DIR"] = filepath.Join(h.Dir, "other config")
			return h.NewRepo("shop")
		},
		"autoMemoryDirectory": func(_ *testing.T, h *rig.Home) string {
			h.Write(filepath.Join(h.Dir, ".claude", "settings.json"), `{"autoMemoryDirectory": "~/brain/memory"}`)
			return h.NewRepo("shop")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := rig.NewHome(t).WithClaude()
			s := home.StartUnattended(setUp(t, home), "--plugin-dir", rig.Plugin(t))
			rig.Eventually(t, "retro's tools", s.HasTools)
			got := s.Prompt("What do you remember?", rig.Retro("list_memories", nil), rig.Say("Nothing yet."))
			s.Close()
			listing := rig.Decode[struct{ Dir string }](t, got.Requests[1].Last())
			wantEqual(t, "memory folder", listing.Dir, memoryDir(t, got.Requests[0]))
			wantEqual(t, "dialogs", len(got.Dialogs), 0)
		})
	}
}
