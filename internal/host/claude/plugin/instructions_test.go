package plugin_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"retro/internal/friction"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim/simtest"
)

// homeWith makes a home folder that has the files, and a visit to its project up/shop.
func homeWith(t *testing.T, files map[string]string) (plugin.Host, host.Visit) {
	t.Helper()
	home := t.TempDir()
	for name, text := range files {
		simtest.Write(t, filepath.Join(home, name), text)
	}
	env := map[string]string{"HOME": home, "USERPROFILE": home}
	shop := filepath.Join(home, "up", "shop")
	return plugin.New(func(key string) string { return env[key] }), host.Visit{Root: shop, Checkout: shop, Dir: shop}
}

func names(instructions []friction.Instruction) (names []string) {
	for _, in := range instructions {
		names = append(names, in.Name)
	}
	slices.Sort(names)
	return names
}

func TestWithoutATranscriptTheFilesAreWorkedOut(t *testing.T) {
	for name, tt := range map[string]struct {
		files   map[string]string
		touched string
		want    []string
	}{
		"imports": {
			files: map[string]string{"up/shop/CLAUDE.md": "See @x.txt and @~/x.md.", "x.md": "a", "up/shop/x.txt": "@CLAUDE.md"},
			want:  []string{"CLAUDE.md", "x.txt", "~/x.md"},
		},
		"imports in code or comments": {
			files: map[string]string{"up/shop/CLAUDE.md": "`a @x.md`\n~~~\n```\n@x.md\n~~~\n\n    @x.md\n<!--\n@x.md\n-->", "up/shop/x.md": "a"},
			want:  []string{"CLAUDE.md"},
		},
		"a secret file": {
			files: map[string]string{"up/shop/CLAUDE.md": "@.env @~/.ssh/id_rsa", "up/shop/.env": "A=b", ".ssh/id_rsa": "key"},
			want:  []string{"CLAUDE.md"},
		},
		"AGENTS.md alone": {
			files: map[string]string{"up/shop/AGENTS.md": "a", ".claude/CLAUDE.md": "a"},
			want:  []string{"AGENTS.md", "~/.claude/CLAUDE.md"},
		},
		"AGENTS.md below a CLAUDE.md": {
			files: map[string]string{"up/shop/AGENTS.md": "a", "up/CLAUDE.md": "a"},
			want:  []string{"~/up/CLAUDE.md"},
		},
		"nested": {
			files:   map[string]string{"up/shop/api/CLAUDE.md": "a", "up/shop/web/CLAUDE.md": "a"},
			touched: "api/v1/cart.go",
			want:    []string{"api/CLAUDE.md"},
		},
		"rules for some paths": {
			files: map[string]string{
				"up/shop/.claude/rules/go.md": "---\npaths: **/*.{go,mod}, docs\n---\na",
				"up/shop/.claude/rules/py.md": "---\npaths:\n  - \"*.py\"\n---\na",
			},
			touched: "api/cart.go",
			want:    []string{".claude/rules/go.md"},
		},
		"left out by a setting": {
			files: map[string]string{"up/CLAUDE.md": "a", "up/shop/CLAUDE.md": "a", ".claude/settings.json": `{"claudeMdExcludes":["**/up/CLAUDE.md"]}`},
			want:  []string{"CLAUDE.md"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h, visit := homeWith(t, tt.files)
			visit.Files = []string{filepath.Join(visit.Dir, tt.touched)}
			simtest.Equal(t, names(h.Instructions(visit)), tt.want)
		})
	}
}

func TestALinkToASecretFileIsNotRead(t *testing.T) {
	h, visit := homeWith(t, map[string]string{"up/shop/CLAUDE.md": "@notes.md", "up/shop/.env": "A=b"})
	if err := os.Symlink(".env", filepath.Join(visit.Dir, "notes.md")); err != nil {
		t.Skip(err)
	}
	simtest.Equal(t, names(h.Instructions(visit)), []string{"CLAUDE.md"})
}

func TestAnInstructionIsKnownAsLoadedAndAsItIsToday(t *testing.T) {
	h, visit := homeWith(t, map[string]string{"up/shop/CLAUDE.md": "<!-- a\nnote -->\nRun `make test`.", "up/CLAUDE.md": "Written later."})
	path := filepath.Join(visit.Dir, "CLAUDE.md")
	record := `{"type":"attachment","attachment":{"type":"instructions","files":[{"path":` + strconv.Quote(path) + `,"content":"Run make check."}]}}` + "\n"
	visit.Transcript = filepath.Join(t.TempDir(), "s.jsonl")
	simtest.Write(t, visit.Transcript, "not JSON\n"+strings.Repeat(record, 2))

	loaded := h.Instructions(visit)
	simtest.Equal(t, loaded, []friction.Instruction{{Name: "CLAUDE.md", Path: path, Text: "Run make check.", Loaded: true}})
	today, err := h.Reread(loaded[0])
	simtest.Must(t, err)
	simtest.Equal(t, today, friction.Instruction{Name: "CLAUDE.md", Path: path, Text: "\n\nRun `make test`."})

	simtest.Must(t, os.Remove(path))
	if _, err := h.Reread(loaded[0]); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is gone: %v", err)
	}
}
