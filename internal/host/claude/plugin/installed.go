package plugin

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/hosts"
	"retro/internal/session"
)

// An installation is what Claude Code's own files say about retro in one project.
type installation struct {
	id       string    // such as retro@retro; "" if it is not installed
	dirs     []string  // the plugin's folders: a local marketplace runs in place, and has a copy
	since    time.Time // when it was last installed or updated
	missing  string    // the file of a local marketplace that is gone, without which the copy is not loaded either
	problems []host.Problem
}

type installedPlugins struct {
	Plugins map[string][]struct {
		ProjectPath, InstallPath, LastUpdated string
	}
}

type marketplace struct {
	Source struct{ Source, Path string }
}

// installation looks retro up for the project at root, in a session started in workDir.
func (h Host) installation(root, workDir string) (in installation) {
	var installed installedPlugins
	var marketplaces map[string]marketplace
	in.read(filepath.Join(h.ConfigDir(), "plugins", "installed_plugins.json"), &installed)
	in.read(filepath.Join(h.ConfigDir(), "plugins", "known_marketplaces.json"), &marketplaces)
	for _, id := range slices.Sorted(maps.Keys(installed.Plugins)) {
		for _, entry := range installed.Plugins[id] {
			if strings.HasPrefix(id, "retro@") && slices.Contains([]string{"", root, workDir}, entry.ProjectPath) {
				in.id, in.dirs, in.since = id, []string{entry.InstallPath}, session.ParseTime(entry.LastUpdated)
			}
		}
	}
	if source := marketplaces[strings.TrimPrefix(in.id, "retro@")].Source; source.Source == "directory" {
		listing := filepath.Join(source.Path, ".claude-plugin", "marketplace.json")
		if _, err := os.Stat(listing); err != nil {
			in.missing, in.dirs = listing, nil
		} else if hosts.PluginVersion(source.Path) != "" {
			in.dirs = slices.Insert(in.dirs, 0, source.Path)
		}
	}
	return in
}

// whyDisabled says why settings files, weakest first, leave the plugin with this id off, or is "".
func whyDisabled(id string, files []string) string {
	const unlisted = "The plugin is disabled in Claude Code: no settings file that applies here has it in enabledPlugins."
	why := unlisted
	for _, file := range files {
		s, err := claude.ReadSettings(file)
		value, isSet := s.Plugins[id]
		isEnabled, _ := value.(bool) // a list of versions does not enable it
		switch {
		case isEnabled, err != nil && why == unlisted: // the entry may be in that file, which Memory names
			why = ""
		case isSet:
			why = "The plugin is disabled in " + file + "."
		}
	}
	return why
}

func (in *installation) read(file string, into any) {
	if err := claude.ReadJSON(file, into); err != nil {
		in.problems = append(in.problems, host.Problem{Kind: "bad_settings", What: file + " cannot be read: " + err.Error() + ".", Fix: "Correct that file of Claude Code's."})
	}
}

func fileIf(holds bool, file string) string {
	if holds {
		return file
	}
	return ""
}

// dataDirs returns the folders that may hold retro's data: one for each route by
// which it was installed, retro's own, and the one that the settings name.
func (h Host) dataDirs() (dirs []string) {
	parent := filepath.Join(h.ConfigDir(), "plugins", "data")
	entries, _ := os.ReadDir(parent) // none before the first session
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "retro-") {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	for _, dir := range []string{host.Env(h.Env).OwnDataDir(), h.UserVariable("RETRO_DATA_DIR")} {
		if dir != "" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// settingsSplit names settings and prompts in Claude Code's folder that retro's own folder displaces.
func (h Host) settingsSplit() (problems []host.Problem) {
	if h.ConfigDir() == "" || h.UserDir() == h.RetroDir() {
		return nil
	}
	for _, name := range []string{config.FileName, "prompts"} {
		path := filepath.Join(h.RetroDir(), name)
		ignored, err := os.Stat(path)
		if used, _ := os.Stat(filepath.Join(h.UserDir(), name)); err == nil && !os.SameFile(ignored, used) {
			problems = append(problems, host.Problem{
				Kind: "settings_split",
				What: "Your settings are split: " + path + " is not read, because " + h.UserDir() + " exists.",
				Fix:  "Move what you want of it to " + h.UserDir() + ", and delete it.",
			})
		}
	}
	return problems
}
