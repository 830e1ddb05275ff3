package claude

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"retro/internal/textfile"
)

// A MemoryPlace says where Claude Code keeps a project's auto memory.
type MemoryPlace struct {
	Dir      string   // the memory folder, which need not exist; "" if it cannot be known
	Off      string   // why auto memory is off; "" when it is on
	Problems []string // settings that have no effect, each with its file and the reason
}

// Memory returns the memory folder of the project at root, for a session that
// started in workDir (CLAUDE_PROJECT_DIR). It cannot see settings that reach
// Claude Code other than as files: --settings, a server or device management.
func (env Env) Memory(root, workDir string) MemoryPlace {
	return env.memory(root, append(env.settingsFiles(root, workDir), managedSettingsFiles(managedDir())...))
}

// memory applies the settings files, of which later ones win.
func (env Env) memory(root string, files []string) MemoryPlace {
	var place MemoryPlace
	var dir, dirFile string
	for _, file := range files {
		settings, err := readMemorySettings(file)
		if err != nil {
			place.Problems = append(place.Problems, file+" is ignored: "+err.Error())
			continue
		}
		if settings.dir.Type == gjson.String {
			dir, dirFile = settings.dir.Str, file
		}
		switch settings.enabled.Type {
		case gjson.True:
			place.Off = ""
		case gjson.False:
			place.Off = "autoMemoryEnabled is false in " + file
		}
	}

	switch strings.ToLower(strings.TrimSpace(env("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))) {
	case "1", "true", "yes", "on":
		place.Off = "CLAUDE_CODE_DISABLE_AUTO_MEMORY is set"
	case "0", "false", "no", "off":
		place.Off = ""
	}

	// An unusable folder gives way to the default, not to a weaker file's.
	if place.Dir = env.customMemoryDir(dir); place.Dir != "" {
		return place
	}
	if dir != "" {
		place.Problems = append(place.Problems, "autoMemoryDirectory in "+dirFile+
			" is ignored: it must be an absolute path or a folder under ~/")
	}
	if project := env.ProjectDir(root); project != "" {
		place.Dir = filepath.Join(project, "memory")
	} else {
		place.Problems = append(place.Problems, "the memory folder is unknown: neither HOME nor CLAUDE_CONFIG_DIR is set")
	}
	return place
}

// settingsFiles lists the user's and the project's settings, weakest first.
// Only the local file is also read at the repository's root.
func (env Env) settingsFiles(root, workDir string) []string {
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
	if root != workDir && root != env.home() && runtime.GOOS != "windows" {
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

// customMemoryDir expands an autoMemoryDirectory, or returns "" for a value
// that Claude Code passes over.
func (env Env) customMemoryDir(value string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(value), "~/"); ok {
		rest = filepath.Join(".", rest)
		if env.home() == "" || rest == "." || !filepath.IsLocal(rest) {
			return ""
		}
		return filepath.Join(env.home(), rest)
	}
	dir := filepath.Clean(value)
	if !filepath.IsAbs(dir) || len(dir) < len("/ab") || dir == filepath.Dir(dir) {
		return ""
	}
	return dir
}

type memorySettings struct{ dir, enabled gjson.Result }

// readMemorySettings is as strict as Claude Code, which drops a whole file for
// a comment, a trailing comma or one value of the wrong type.
func readMemorySettings(file string) (memorySettings, error) {
	raw, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return memorySettings{}, nil
	} else if err != nil {
		return memorySettings{}, errors.Unwrap(err)
	}
	text, enc := textfile.Decode(raw)
	switch {
	case strings.TrimSpace(text) == "":
		return memorySettings{}, nil
	case enc == textfile.UTF16BE:
		return memorySettings{}, errors.New("it is big-endian UTF-16; save it as UTF-8")
	case !gjson.Valid(text) || !gjson.Parse(text).IsObject():
		return memorySettings{}, errors.New("it is not a plain JSON object (no comments or trailing commas)")
	}

	var s memorySettings
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool { // the last of two equal keys wins
		switch key.Str {
		case "autoMemoryDirectory":
			s.dir = value
		case "autoMemoryEnabled":
			s.enabled = value
		}
		return true
	})
	switch {
	case s.dir.Exists() && s.dir.Type != gjson.String:
		return memorySettings{}, errors.New("autoMemoryDirectory must be a string")
	case s.enabled.Exists() && !s.enabled.IsBool():
		return memorySettings{}, errors.New("autoMemoryEnabled must be true or false")
	}
	return s, nil
}
