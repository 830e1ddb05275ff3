package plugin

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"retro/internal/textfile"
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
	raw, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil {
		return errors.Unwrap(err)
	}
	text, encoding := textfile.Decode(raw)
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if encoding == textfile.UTF16BE {
		return errors.New("it is big-endian UTF-16; save it as UTF-8")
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
	return append(h.settingsFiles(root, workDir), managedSettingsFiles(managedDir())...)
}

// settingsFiles lists the user's and the project's settings, weakest first.
// Only the local file is also read at the repository's root.
func (h Host) settingsFiles(root, workDir string) []string {
	if workDir == "" {
		workDir = root
	}
	var files []string
	if config := h.ConfigDir(); config != "" {
		files = append(files, filepath.Join(config, "settings.json"))
	}
	files = append(files,
		filepath.Join(workDir, ".claude", "settings.json"),
		filepath.Join(workDir, ".claude", "settings.local.json"))
	if root != workDir && root != h.Home() && runtime.GOOS != "windows" {
		files = append(files, filepath.Join(root, ".claude", "settings.local.json"))
	}
	return files
}

func managedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	default:
		return "/etc/claude-code"
	}
}

// managedSettingsFiles lists an organization's settings, weakest first.
func managedSettingsFiles(dir string) []string {
	files := []string{filepath.Join(dir, "managed-settings.json")}
	dropIns := filepath.Join(dir, "managed-settings.d")
	entries, _ := os.ReadDir(dropIns) // most machines have none
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(dropIns, name))
		}
	}
	return files
}
