package hosts

import (
	"cmp"
	"os"
	"path/filepath"

	"retro/internal/host"
	"retro/internal/host/claude"
)

// Folders are those of a host that gives retro none. They are Claude Code's where
// those exist, so that all of a person's hosts share them, and otherwise retro's own.
type Folders struct{ claude claude.Env }

// NewFolders returns the folders for a process that another host than Claude Code started.
func NewFolders(env host.Env) Folders {
	return Folders{func(key string) string {
		if key == "CLAUDE_PLUGIN_DATA" { // Codex sets it to a folder of its own
			return ""
		}
		return env(key)
	}}
}

// DataDir implements [host.Folders].
func (f Folders) DataDir() string {
	return existing(f.claude.DataDir(), f.own("XDG_STATE_HOME", ".local/state"))
}

// UserDir implements [host.Folders].
func (f Folders) UserDir() string {
	return existing(f.claude.UserDir(), f.own("XDG_CONFIG_HOME", ".config"))
}

// ChronicleDir implements [host.Folders].
func (f Folders) ChronicleDir(root string) string {
	data := cmp.Or(f.claude("RETRO_DATA_DIR"), f.DataDir())
	if data == "" {
		return ""
	}
	return filepath.Join(data, "chronicles", claude.Slug(root))
}

func (f Folders) own(variable, inHome string) string {
	if dir := f.claude(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "retro")
	}
	if home := f.claude.Home(); home != "" {
		return filepath.Join(home, inHome, "retro")
	}
	return ""
}

func existing(dir, fallback string) string {
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	return fallback
}
