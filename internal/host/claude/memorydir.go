package claude

import (
	"path/filepath"
	"strings"

	"retro/internal/host"
)

// Memory implements [host.Memory]. It cannot see settings that reach
// Claude Code other than as files: --settings, a server or device management.
func (env Env) Memory(root, workDir string) host.MemoryPlace {
	// Retro's own folder counts for as long as it is there: LoadMemory moves it.
	if own := env.ownMemoryDir(root); own != "" && (!env.isUsed() || exists(own)) {
		return host.MemoryPlace{Dir: own}
	}
	return env.memory(root, env.AllSettingsFiles(root, workDir))
}

// ownMemoryDir is where a project's memories are kept without Claude Code.
func (env Env) ownMemoryDir(root string) string { return under(env.DataDir(), "memory", Slug(root)) }

// memory applies the settings files, of which later ones win.
func (env Env) memory(root string, files []string) host.MemoryPlace {
	var place host.MemoryPlace
	var dir, dirFile string
	for _, file := range files {
		s, err := ReadSettings(file)
		if err != nil {
			place.Problems = append(place.Problems, file+" is ignored: "+err.Error())
			continue
		}
		if s.MemoryDir != nil {
			dir, dirFile = *s.MemoryDir, file
		}
		switch {
		case s.MemoryEnabled == nil:
		case *s.MemoryEnabled:
			place.Off = ""
		default:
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
	place.Dir = env.customMemoryDir(dir)
	if place.Dir != "" {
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

// customMemoryDir expands an autoMemoryDirectory, or returns "" for a value
// that Claude Code passes over.
func (env Env) customMemoryDir(value string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(value), "~/"); ok {
		rest = filepath.Join(".", rest)
		if env.Home() == "" || rest == "." || !filepath.IsLocal(rest) {
			return ""
		}
		return filepath.Join(env.Home(), rest)
	}
	dir := filepath.Clean(value)
	if !filepath.IsAbs(dir) || len(dir) < len("/ab") || dir == filepath.Dir(dir) {
		return ""
	}
	return dir
}
