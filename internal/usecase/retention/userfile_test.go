package retention_test

import (
	"os"
	"path/filepath"
	"testing"

	"retro/internal/sim/simtest"
)

func TestThePersonsOwnFile(t *testing.T) {
	const inClaude, inConfig, inDotfiles = ".claude/retro/retro.config.json", ".config/retro/retro.config.json", "dotfiles/retro.config.json"
	type files map[string]string // by their paths from the home folder
	for name, tt := range map[string]struct {
		linked  bool // ~/.config/retro is a link to the folder that has the file
		removed string
		written files
		kept    bool
	}{
		"emptied":                         {written: files{inClaude: ""}, kept: true},
		"removed":                         {removed: inClaude, kept: true},
		"hidden by a new folder":          {written: files{".config/retro/prompts/propose.md": "Be brief."}, kept: true},
		"hidden by a file about others":   {written: files{inConfig: `{"model":"haiku"}`}, kept: true},
		"behind a link that dangles":      {linked: true, removed: "dotfiles", kept: true},
		"dangles, and an older one shows": {linked: true, removed: "dotfiles", written: files{inClaude: `{}`}, kept: true},
		"withdrawn":                       {written: files{inClaude: `{}`}},
		"withdrawn in another folder":     {written: files{inConfig: `{"keep_sessions":false,"retention_days":30}`}},
		"removed, and the project decides": {
			removed: inClaude, written: files{"shop/retro.config.json": `{"keep_sessions":false,"retention_days":30}`},
		},
	} {
		for _, text := range []string{`{"keep_sessions":true}`, `{"retention_days":900}`} {
			t.Run(name+"/"+text, func(t *testing.T) {
				t.Parallel()
				h := simtest.Host(t)
				if tt.linked {
					simtest.Write(t, filepath.Join(h.Home, inDotfiles), text)
					simtest.Must(t, os.Mkdir(filepath.Join(h.Home, ".config"), 0o700))
					simtest.Must(t, os.Symlink(filepath.Join(h.Home, "dotfiles"), filepath.Join(h.Home, ".config", "retro")))
				} else {
					simtest.Write(t, filepath.Join(h.Home, inClaude), text)
				}
				sweepAfter(t, h, 0) // as a server starts, before there is a log
				simtest.Stumble(h, "old")
				if tt.removed != "" {
					simtest.Must(t, os.RemoveAll(filepath.Join(h.Home, tt.removed)))
				}
				for path, text := range tt.written {
					simtest.Write(t, filepath.Join(h.Home, path), text)
				}
				sweepAfter(t, h, 1)
				sweepAfter(t, h, 400)
				simtest.Equal(t, h.Store().Session("old").HasLog(), tt.kept)
			})
		}
	}
}
