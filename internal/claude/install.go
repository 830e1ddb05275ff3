package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
	"retro/internal/textfile"
)

// An Install is what Claude Code's own files say about retro in one project.
type Install struct {
	ID         string    // such as retro@retro; "" if it is not installed
	Dirs       []string  // the plugin's folders: a local marketplace runs in place, and has a copy
	Since      time.Time // when it was last installed or updated
	DisabledBy string    // the settings file that switches the plugin off
	HooksOffBy string    // the settings file that switches all hooks off
}

// Install looks retro up for the project at root, in a session started in workDir.
func (env Env) Install(root, workDir string) (in Install) {
	plugins := filepath.Join(env.ConfigDir(), "plugins")
	readJSON(filepath.Join(plugins, "installed_plugins.json")).Get("plugins").Each(func(id string, entries rawjson.Value) {
		for entry := range entries.Items() {
			if project := entry.Get("projectPath").Text(); strings.HasPrefix(id, "retro@") && slices.Contains([]string{"", root, workDir}, project) {
				in.ID, in.Dirs, in.Since = id, []string{entry.Get("installPath").Text()}, session.ParseTime(entry.Get("lastUpdated").Text())
			}
		}
	})
	source := readJSON(filepath.Join(plugins, "known_marketplaces.json")).Get(strings.TrimPrefix(in.ID, "retro@")).Get("source")
	if dir := source.Get("path").Text(); source.Get("source").Text() == "directory" && PluginVersion(dir) != "" {
		in.Dirs = slices.Insert(in.Dirs, 0, dir)
	}
	for _, file := range append(env.settingsFiles(root, workDir), managedSettingsFiles(managedDir())...) {
		settings := readJSON(file)
		switch settings.Get("enabledPlugins").Get(in.ID) {
		case "false":
			in.DisabledBy = file
		case "true":
			in.DisabledBy = ""
		}
		switch settings.Get("disableAllHooks") {
		case "true":
			in.HooksOffBy = file
		case "false":
			in.HooksOffBy = ""
		}
	}
	return in
}

// PluginVersion returns the version in the manifest of the plugin in dir, or "".
func PluginVersion(dir string) string {
	return readJSON(filepath.Join(dir, ".claude-plugin", "plugin.json")).Get("version").Text()
}

// WithSettings adds retro's variables from the `env` of the person's Claude Code
// settings, which a session has and an ordinary terminal does not.
func (env Env) WithSettings() Env {
	if env.ConfigDir() == "" {
		return env
	}
	vars := readJSON(filepath.Join(env.ConfigDir(), "settings.json")).Get("env")
	return func(key string) string {
		if value := env(key); value != "" || !strings.HasPrefix(key, "RETRO_") {
			return value
		}
		return vars.Get(key).Text()
	}
}

// DataDirs returns the folders that the host has given to plugins named like
// retro, one for each route by which it was installed.
func (env Env) DataDirs() (dirs []string) {
	parent := filepath.Join(env.ConfigDir(), "plugins", "data")
	entries, _ := os.ReadDir(parent) // none before the first session
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "retro-") {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}

// readJSON gives an absent value for a file that is missing or unreadable.
func readJSON(path string) rawjson.Value {
	raw, _ := textfile.Read(path)
	text, _ := textfile.Decode(raw)
	return rawjson.Value(strings.TrimSpace(text))
}
