package plugin

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"retro/internal/host"
)

// rewritten returns settings as Claude Code saves them, with or without retro's entries.
func rewritten(t *testing.T, text string, installed bool) string {
	t.Helper()
	settings := meaning(text)
	for _, e := range entries {
		section, _ := settings[e.section].(map[string]any)
		if section == nil {
			section = map[string]any{}
		}
		delete(section, e.key)
		if installed {
			section[e.key] = map[string]string{"path": "/a b"}
		}
		settings[e.section] = section
	}
	out, err := json.MarshalIndent(settings, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestSettingsKeepTheirBytes(t *testing.T) {
	for name, original := range map[string]string{
		"empty":         "{}\n",
		"one line":      ` {"z":1,"a":[1, 2]}`,
		"tabs and CRLF": "{\r\n\t\"z\":   1.50,\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n",
		"other plugins": "{\n  \"enabledPlugins\": {\n    \"x@y\": true\n  },\n  \"a\": {}\n}",
	} {
		t.Run(name, func(t *testing.T) {
			installed, ok := withEntriesOf(original, rewritten(t, original, true))
			if !ok || !strings.Contains(installed, `"retro@retro": {"path":"/a b"}`) {
				t.Fatalf("installing gave %q, %v", installed, ok)
			}
			if again, _ := withEntriesOf(installed, rewritten(t, installed, true)); again != installed {
				t.Errorf("installing again gave %q, want %q", again, installed)
			}
			if removed, ok := withEntriesOf(installed, rewritten(t, installed, false)); !ok || removed != original {
				t.Errorf("uninstalling gave %q, %v, want %q", removed, ok, original)
			}
		})
	}
}

func TestSettingsGetTheirTextBackAfterAKill(t *testing.T) {
	const original = `{"z":1,   "a":2}`
	h := hostWith("CLAUDE_CONFIG_DIR=" + t.TempDir())
	save := func(text string) {
		if err := os.WriteFile(h.UserSettingsFile(), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(original)
	h.keepSettings(&host.Installation{}) // and never restores
	save(rewritten(t, original, false))

	h.keepSettings(&host.Installation{})()
	got, _ := os.ReadFile(h.UserSettingsFile())
	if files, _ := os.ReadDir(h.ConfigDir()); string(got) != original || len(files) != 1 {
		t.Errorf("got %q among %v, want %q alone", got, files, original)
	}
}

func TestAnEntryThatComesFirstIsRemoved(t *testing.T) {
	const before, want = `{"enabledPlugins": {"retro@retro": true, "x@y": true}}`, `{"enabledPlugins": {"x@y": true}}`
	if got, ok := withEntriesOf(before, rewritten(t, before, false)); !ok || got != want {
		t.Errorf("got %q, %v, want %q", got, ok, want)
	}
}

func TestAnotherChangeToTheSettingsIsNotUndone(t *testing.T) {
	if got, ok := withEntriesOf(`{"model":"a"}`, rewritten(t, `{"model":"b"}`, true)); ok {
		t.Errorf("got %q, which loses the new model", got)
	}
}

// Whatever the settings are, adding and removing retro's entries works, and changes no other setting.
func FuzzSettingsEdit(f *testing.F) {
	f.Add("{\r\n\t\"z\": 1.50\r\n}\r\n")
	f.Add(` {"enabledPlugins": {"x@y": true, "retro@retro": false}, "extraKnownMarketplaces": { }}`)
	f.Fuzz(func(t *testing.T, text string) {
		if meaning(text) == nil {
			return
		}
		for _, installed := range []bool{true, false} {
			after := rewritten(t, text, installed)
			edited, ok := withEntriesOf(text, after)
			if ok && rewritten(t, edited, installed) != after {
				t.Fatalf("%q became %q", text, edited)
			}
			if !ok && !hasRepeatedKey(gjson.Parse(text)) && utf8.ValidString(text) {
				t.Fatalf("%q was given up on, as %q", text, edited)
			}
			if !ok {
				return
			}
			text = edited
		}
	})
}

func hasRepeatedKey(object gjson.Result) (has bool) {
	seen := map[string]bool{}
	object.ForEach(func(key, value gjson.Result) bool {
		has, seen[key.Str] = seen[key.Str] || value.IsObject() && hasRepeatedKey(value), true
		return !has
	})
	return has
}
