package claude

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf16"

	"retro/internal/host"
)

// Env is the environment that Claude Code gave a process. It implements [host.Folders].
type Env host.Env

// StartDir is the folder in which the session started, or "" outside a session.
func (env Env) StartDir() string { return env("CLAUDE_PROJECT_DIR") }

// under returns a path in dir, or "" if dir is unknown.
func under(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// ConfigDir returns Claude Code's configuration folder, or "" if the
// environment names neither that nor a home folder.
func (env Env) ConfigDir() string {
	if dir := env("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Clean(dir)
	}
	return under(env.Home(), ".claude")
}

// TranscriptsDir returns the folder that holds every project's transcripts,
// or "" if there is no configuration folder.
func (env Env) TranscriptsDir() string {
	return under(env.ConfigDir(), "projects")
}

// ProjectDir returns the folder in which Claude Code keeps its files for the
// project at root, or "" if there is no configuration folder.
func (env Env) ProjectDir(root string) string {
	projects := env.TranscriptsDir()
	if projects == "" {
		return ""
	}
	name := env("CLAUDE_CODE_PROJECT_DIR_NAME")
	if env("CLAUDE_CONFIG_DIR") == "" || !isProjectDirName(name) {
		name = Slug(root)
	}
	return filepath.Join(projects, name)
}

// Home is the person's home folder, or "".
func (env Env) Home() string { return host.Env(env).Home() }

// Slug returns the name of Claude Code's folder for path. Different paths can
// share a slug, so it never identifies a project.
func Slug(path string) string {
	const maxLen = 200

	slug := make([]byte, 0, len(path))
	var hash int32
	for _, unit := range utf16.Encode([]rune(path)) {
		hash = 31*hash + int32(unit)
		if isSlugChar(rune(unit)) {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	if len(slug) <= maxLen {
		return string(slug)
	}
	return string(slug[:maxLen]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

func isSlugChar(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// isProjectDirName reports whether Claude Code accepts name in place of a slug.
func isProjectDirName(name string) bool {
	for _, r := range name {
		if !isSlugChar(r) && r != '-' && r != '_' {
			return false
		}
	}
	switch lower := strings.ToLower(name); {
	case lower == "con", lower == "prn", lower == "aux", lower == "nul":
		return false
	case len(lower) == 4 && (lower[:3] == "com" || lower[:3] == "lpt"):
		return lower[3] < '0' || lower[3] > '9'
	}
	return name != "" && len(name) <= 64
}
