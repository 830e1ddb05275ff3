package tools_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

// savedForms are the ways in which editors, and people, change a file's form.
var savedForms = map[string]func(string) string{
	"BOM":                 func(s string) string { return string(textfile.UTF8BOM.Encode(s)) },
	"CRLF":                crlf,
	"UTF-16LE":            func(s string) string { return string(textfile.UTF16LE.Encode(crlf(s))) },
	"UTF-16BE":            func(s string) string { return string(textfile.UTF16BE.Encode(s)) },
	"no final newline":    strings.TrimSpace,
	"quoted numbers":      strings.NewReplacer(": 4", `: "4"`, "0.9", `"0.9"`).Replace,
	"comments and commas": strings.NewReplacer("{\n", "{ // mine\n", "\n}", ",\n}").Replace,
	"no-break spaces":     strings.NewReplacer("- 09:00 ", "-\u00a009:00\u00a0", "  It was", "\u00a0\u00a0It was").Replace,
	"another letter case": func(s string) string {
		return regexp.MustCompile(`\w+"?: |metadata|feedback|later|true|## Events|## Summary`).ReplaceAllStringFunc(s, strings.ToUpper)
	},
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func TestFilesAsPeopleSaveThemGiveTheCleanResult(t *testing.T) {
	inProject := func(name string) func(*sim.Host) string {
		return func(h *sim.Host) string { return filepath.Join(h.Project, name) }
	}
	for name, tt := range map[string]struct {
		path                     func(*sim.Host) string
		text, tool, field, proof string
	}{
		"settings": {
			inProject("retro.config.json"), "{\n\"half_life\": 4,\n\"keep_sessions\": true\n}\n",
			"get_status", "settings", `"value":"4"`,
		},
		"memory": {
			func(h *sim.Host) string {
				return filepath.Join(plugin.New(h.Env()).Memory(h.Project, h.Project).Dir, "pnpm.md")
			},
			"---\nname: pnpm\ndescription: The café uses pnpm\nmetadata:\n  type: feedback\n---\n\nNot npm.\n",
			"list_memories", "memories", `"type":"feedback"`,
		},
		"lesson": {
			inProject(".retro/lessons/check.md"), "---\nid: check\nstatement: The café has no check.\ncost: 4\nconfidence: 0.9\nstatus: later\n---\n",
			"list_lessons", "lessons", `"cost":4`,
		},
		"prompt": {inProject(".retro/prompts/propose.md"), "Be brief.\nServe café.", "list_lessons", "prompt", "café"},
		"chronicle": {
			func(h *sim.Host) string { return simtest.Info(t, h, "s").Chronicle },
			"---\nsession_id: s\n---\n\n## Events\n\n- 09:00 [PIVOT] No café\n  It was shut.\n\n## Summary\n\nDone.\n",
			"get_chronicle", "events", "It was shut.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			s := h.Start("s")
			read := func(text string) string {
				simtest.Write(t, tt.path(h), text)
				return string(simtest.Use[map[string]json.RawMessage](t, s, tt.tool, `{}`)[tt.field])
			}
			want := read(tt.text)
			simtest.Contains(t, want, tt.proof)
			for form, save := range savedForms {
				if text := save(tt.text); text != tt.text {
					if got := read(text); got != want {
						t.Errorf("%s:\n got %s\nwant %s", form, got, want)
					}
				}
			}
		})
	}
}
