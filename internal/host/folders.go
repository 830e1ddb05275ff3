package host

import (
	"path/filepath"
	"runtime"
)

// Folders are the places that a host gives to retro. Each is "" if the
// environment does not say where it is.
type Folders interface {
	// DataDir is the data folder, unless RETRO_DATA_DIR names another.
	DataDir() string
	// UserDir holds the person's own settings and prompts.
	UserDir() string
	// ChronicleDir holds the chronicles of the project at root.
	ChronicleDir(root string) string
}

// SharedFolders are what an adapter embeds, in its Hooks and in its Host, if its
// host has neither folders for retro nor a memory.
type SharedFolders interface {
	Folders
	Memory
	MemoryLoader
}

// A MemoryLoader is Hooks that have a part in getting memory into a session.
type MemoryLoader interface {
	// LoadMemory readies the project's memory as a session starts, and returns what
	// the agent must be told of it: nothing, if the host loads it by itself.
	LoadMemory(root, workDir string) (MemoryIndex, error)
}

// How much of an index a session gets. Claude Code's "25KB" is the length of a
// JavaScript string, so it counts UTF-16 units and not bytes.
const (
	MaxIndexLines = 200
	MaxIndexChars = 25000
)

// A MemoryIndex is as much of a memory folder's index as a session gets.
type MemoryIndex struct {
	Dir, Text string
	IsCut     bool
}

// Home is the person's home folder, or "".
func (env Env) Home() string {
	first, second := "HOME", "USERPROFILE"
	if runtime.GOOS == "windows" { // Git Bash sets a HOME that the hosts do not use
		first, second = second, first
	}
	if home := env(first); home != "" {
		return home
	}
	return env(second)
}

// OwnDataDir is the data folder that belongs to no host, or "".
func (env Env) OwnDataDir() string { return env.own("XDG_STATE_HOME", ".local/state") }

// OwnUserDir is the folder for settings and prompts that belongs to no host, or "".
func (env Env) OwnUserDir() string { return env.own("XDG_CONFIG_HOME", ".config") }

// OwnCacheDir is the folder for what can be made again, or "".
func (env Env) OwnCacheDir() string { return env.own("XDG_CACHE_HOME", ".cache") }

func (env Env) own(variable, inHome string) string {
	if dir := env(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "retro")
	}
	if home := env.Home(); home != "" {
		return filepath.Join(home, inHome, "retro")
	}
	return ""
}
