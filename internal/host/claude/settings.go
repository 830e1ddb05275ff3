package claude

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

// Settings is what retro reads of one of Claude Code's settings files.
type Settings struct {
	MemoryDir        *string        `json:"autoMemoryDirectory"`
	MemoryEnabled    *bool          `json:"autoMemoryEnabled"`
	HooksOff         *bool          `json:"disableAllHooks"`
	ManagedHooksOnly *bool          `json:"allowManagedHooksOnly"`
	Excludes         []string       `json:"claudeMdExcludes"`
	Plugins          map[string]any `json:"enabledPlugins"` // each is true, false or a list
	Env              map[string]any `json:"env"`
}

// ReadSettings is as strict as Claude Code, which drops a whole file for a
// comment, a trailing comma or one value of the wrong type.
func ReadSettings(file string) (Settings, error) {
	var s Settings
	if err := ReadJSON(file, &s); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// ReadJSON decodes one of Claude Code's files. One that is missing or blank
// leaves into as it is. The error does not name the file.
func ReadJSON(file string, into any) error {
	text, err := ReadJSONText(file)
	if err != nil || text == "" {
		return err
	}
	err = json.Unmarshal([]byte(text), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return errors.New(wrong.Field + " cannot be a " + wrong.Value)
	}
	if err != nil {
		return errors.New("it is not a plain JSON object (no comments, trailing commas or curly quotes)")
	}
	return nil
}

// AllSettingsFiles lists every file that applies to a session, weakest first.
func (env Env) AllSettingsFiles(root, workDir string) []string {
	return append(env.SettingsFiles(root, workDir), ManagedSettingsFiles(ManagedDir())...)
}

// UserSettingsFile is the person's own settings, or "" if there is no configuration folder.
func (env Env) UserSettingsFile() string { return under(env.ConfigDir(), "settings.json") }

// UserVariable returns the value that the person's settings give to a variable in every session.
func (env Env) UserVariable(key string) string {
	// Other hosts' hooks ask at each event, so a file that does not name it is not parsed.
	if text, _ := ReadJSONText(env.UserSettingsFile()); !strings.Contains(text, key) {
		return ""
	}
	user, _ := ReadSettings(env.UserSettingsFile()) // doctor names a file that cannot be read
	value, _ := user.Env[key].(string)
	return value
}

// ReadJSONText returns the text of one of Claude Code's JSON files, or "" if it
// is missing or blank. The error does not name the file.
func ReadJSONText(file string) (string, error) {
	raw, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	if err != nil {
		return "", errors.Unwrap(err)
	}
	text, encoding := textfile.Decode(raw)
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	if encoding == textfile.UTF16BE {
		return "", errors.New("it is big-endian UTF-16; save it as UTF-8")
	}
	return text, nil
}

// SettingsFiles lists the user's and the project's settings, weakest first.
// Only the local file is also read at the repository's root.
func (env Env) SettingsFiles(root, workDir string) []string {
	if workDir == "" {
		workDir = root
	}
	var files []string
	if user := env.UserSettingsFile(); user != "" {
		files = append(files, user)
	}
	files = append(files,
		filepath.Join(workDir, ".claude", "settings.json"),
		filepath.Join(workDir, ".claude", "settings.local.json"))
	if root != workDir && root != env.Home() && runtime.GOOS != "windows" {
		files = append(files, filepath.Join(root, ".claude", "settings.local.json"))
	}
	return files
}

// ManagedDir is the folder of an organization's settings and instructions.
func ManagedDir() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return `C:\Program Files\ClaudeCode`
	default:
		return "/etc/claude-code"
	}
}

// ManagedSettingsFiles lists an organization's settings, weakest first.
func ManagedSettingsFiles(dir string) []string {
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
