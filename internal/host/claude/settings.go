package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"retro/internal/textfile"
)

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
	if config := env.ConfigDir(); config != "" {
		files = append(files, filepath.Join(config, "settings.json"))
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
