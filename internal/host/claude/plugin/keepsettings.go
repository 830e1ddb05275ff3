package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"retro/internal/atomicfile"
	"retro/internal/host"
	"retro/internal/textfile"
)

// entries are what installing retro adds to the person's settings.
var entries = [...]struct{ section, key string }{{"extraKnownMarketplaces", marketplaceName}, {"enabledPlugins", pluginID}}

// keepSettings notes the text of the person's settings, which Claude Code's plugin
// commands reorder and reformat. What it returns puts that text back, with only retro's entries changed.
func (h Host) keepSettings(done *host.Installation) (restore func()) {
	file, err := filepath.EvalSymlinks(h.UserSettingsFile())
	if err != nil {
		return func() {} // there is no text to keep
	}
	// The text waits in a file, so that the run after a kill can still put it back.
	spare := h.UserSettingsFile() + ".before-retro"
	if left, err := os.ReadFile(spare); err == nil {
		restoreSettings(file, left)
	}
	before, _ := os.ReadFile(file)
	_ = atomicfile.Write(spare, before, 0o600) // only a kill would need it
	return func() {
		if !restoreSettings(file, before) {
			done.Did = append(done.Did, "Left "+file+" as Claude Code rewrote it.")
		}
		_ = os.Remove(spare)
	}
}

// restoreSettings gives a file its earlier text, with retro's entries as they are now, and reports whether it could.
func restoreSettings(file string, before []byte) bool {
	after, _ := os.ReadFile(file)
	oldText, encoding := textfile.Decode(before)
	newText, _ := textfile.Decode(after)
	if oldText == newText || strings.TrimSpace(oldText) == "" {
		return true
	}
	text, ok := withEntriesOf(oldText, newText)
	return ok && atomicfile.WriteShared(file, encoding.Encode(text)) == nil
}

// withEntriesOf returns before with retro's entries as they are in after. It
// reports false if the two differ in any other setting.
func withEntriesOf(before, after string) (string, bool) {
	if meaning(before) == nil {
		return "", false
	}
	text := before
	for _, e := range entries {
		path := e.section + "." + gjson.Escape(e.key)
		want := gjson.Get(after, path)
		if reflect.DeepEqual(gjson.Get(text, path).Value(), want.Value()) {
			continue
		}
		section := "{}"
		if found := gjson.Get(text, e.section); found.IsObject() {
			section = found.Raw
		}
		if section = withMember(section, e.key, want.Get("@ugly").Raw); section == "{}" {
			section = ""
		}
		text = withMember(text, e.section, section)
	}
	return text, reflect.DeepEqual(meaning(text), meaning(after))
}

// meaning decodes settings, less those sections of retro's entries that are empty. It is nil for what is no object.
func meaning(text string) (settings map[string]any) {
	if json.Unmarshal([]byte(text), &settings) != nil {
		return nil
	}
	for _, e := range entries {
		if section, ok := settings[e.section].(map[string]any); ok && len(section) == 0 {
			delete(settings, e.section)
		}
	}
	return settings
}

// withMember sets a member of a JSON object, or removes it if value is "". Every other byte stays.
func withMember(object, key, value string) string {
	type member struct {
		key               string
		start, value, end int
	}
	var members []member
	gjson.Parse(object).ForEach(func(k, v gjson.Result) bool {
		members = append(members, member{k.Str, k.Index, v.Index, v.Index + len(v.Raw)})
		return true
	})
	splice := func(from, to int, text string) string { return object[:from] + text + object[to:] }
	added, inside := `"`+key+`": `+value, strings.Index(object, "{")+1
	switch i := slices.IndexFunc(members, func(m member) bool { return m.key == key }); {
	case i < 0 && value == "":
		return object
	case len(members) == 0:
		return splice(inside, inside, added)
	case i < 0:
		last := members[len(members)-1]
		indent := object[len(strings.TrimRight(object[:last.start], " \t\r\n")):last.start]
		return splice(last.end, last.end, ","+indent+added)
	case value != "":
		return splice(members[i].value, members[i].end, value)
	case i > 0:
		return splice(members[i-1].end, members[i].end, "")
	case len(members) > 1:
		return splice(members[0].start, members[1].start, "")
	}
	return splice(inside, strings.LastIndex(object, "}"), "")
}
