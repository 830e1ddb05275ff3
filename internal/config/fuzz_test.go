package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"retro/internal/config"
	"retro/internal/host/claude"
	"retro/internal/textfile"
)

func FuzzLoad(f *testing.F) {
	f.Add(`{"enabled":"no","Max-Output":"12.0", /* why */ "dir":"a\\b","model":"haiku",}`)
	f.Add(`{"dir":"../x","prompts":"/etc","half_life":0,"$schema":1,"other":[]} x`)
	unset := func(string) string { return "" }
	root := f.TempDir()
	path := filepath.Join(root, config.FileName)
	f.Fuzz(func(t *testing.T, text string) {
		load := func(enc textfile.Encoding) config.Settings {
			if err := os.WriteFile(path, enc.Encode(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return config.Source{Env: unset, Folders: claude.Env(unset)}.Load(root)
		}
		s := load(textfile.UTF8)
		if !filepath.IsLocal(s.Dir) || !filepath.IsLocal(s.Prompts) || min(s.BatchMaxSessions, s.RetentionDays, s.HalfLife, s.ProposeLimit) < 1 || s.IntervalMS < 0 {
			t.Errorf("accepted %+v", s)
		}
		for _, problem := range s.Problems {
			if !strings.Contains(problem, path) {
				t.Errorf("%q does not name the file", problem)
			}
		}
		if utf8.ValidString(text) && !strings.HasPrefix(text, "\uFEFF") {
			if wide := load(textfile.UTF16LE); !slices.Equal(wide.All(), s.All()) {
				t.Errorf("as UTF-16 it gives %v, not %v", wide.All(), s.All())
			}
		}
	})
}
