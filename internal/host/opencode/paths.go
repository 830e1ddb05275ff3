package opencode

import (
	"cmp"
	"path/filepath"
	"strings"

	"retro/internal/host"
)

// Env is the environment, which says where OpenCode keeps things. Each path is "" if it does not.
type Env host.Env

// Home is the person's home folder.
func (env Env) Home() string { return cmp.Or(env("HOME"), env("USERPROFILE")) }

// ConfigDir holds the person's settings and plugins.
func (env Env) ConfigDir() string {
	return cmp.Or(env("OPENCODE_CONFIG_DIR"), env.under("XDG_CONFIG_HOME", ".config", ""))
}

// Database is the file of all sessions.
func (env Env) Database() string {
	name := cmp.Or(env("OPENCODE_DB"), "opencode.db")
	if filepath.IsAbs(name) {
		return name
	}
	return env.under("XDG_DATA_HOME", ".local/share", name)
}

// under follows the XDG rules, as OpenCode does on every system.
func (env Env) under(variable, inHome, name string) string {
	base := env(variable)
	if base == "" && env.Home() != "" {
		base = filepath.Join(env.Home(), inHome)
	}
	if base == "" {
		return ""
	}
	return filepath.Join(base, "opencode", name)
}

// Transcript names one session of a file that may hold many.
func Transcript(file, id string) string {
	if file == "" {
		return ""
	}
	return file + "#" + id
}

// SplitTranscript undoes Transcript. It reports false for another host's.
func SplitTranscript(transcript string) (file, id string, ok bool) {
	at := strings.LastIndex(transcript, "#ses")
	if at < 0 || strings.ContainsAny(transcript[at:], `/\.`) {
		return "", "", false
	}
	return transcript[:at], transcript[at+1:], true
}
