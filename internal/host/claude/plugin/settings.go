package plugin

import (
	"encoding/json"
	"errors"

	"retro/internal/host/claude"
)

// settings is what retro reads of one of Claude Code's settings files.
type settings struct {
	MemoryDir        *string        `json:"autoMemoryDirectory"`
	MemoryEnabled    *bool          `json:"autoMemoryEnabled"`
	HooksOff         *bool          `json:"disableAllHooks"`
	ManagedHooksOnly *bool          `json:"allowManagedHooksOnly"`
	Excludes         []string       `json:"claudeMdExcludes"`
	Plugins          map[string]any `json:"enabledPlugins"` // each is true, false or a list
	Env              map[string]any `json:"env"`
}

// readSettings is as strict as Claude Code, which drops a whole file for a
// comment, a trailing comma or one value of the wrong type.
func readSettings(file string) (settings, error) {
	var s settings
	if err := readJSON(file, &s); err != nil {
		return settings{}, err
	}
	return s, nil
}

// readJSON decodes one of Claude Code's files. One that is missing or blank
// leaves into as it is. The error does not name the file.
func readJSON(file string, into any) error {
	text, err := claude.ReadJSONText(file)
	if err != nil || text == "" {
		return err
	}
	err = json.Unmarshal([]byte(text), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return errors.New(wrong.Field + " cannot be a " + wrong.Value)
	}
	if err != nil {
		return errors.New("it is not a plain JSON object (no comments or trailing commas)")
	}
	return nil
}

// allSettingsFiles lists every file that applies to a session, weakest first.
func (h Host) allSettingsFiles(root, workDir string) []string {
	return append(h.SettingsFiles(root, workDir), claude.ManagedSettingsFiles(claude.ManagedDir())...)
}
