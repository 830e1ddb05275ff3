package plugin

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"retro/internal/host"
	"retro/internal/project"
)

// IsPresent implements [host.Installer].
func (h Host) IsPresent() bool { return h.client() != "" }

// IsInstalled implements [host.Installer]. If the settings cannot be read, it goes by Codex's copy of the plugin.
func (h Host) IsInstalled() bool {
	s, err := h.settings()
	_, listed := s.Plugins[pluginID]
	return listed || err != nil && !project.IsGone(h.copyDir())
}

// copyDir is Codex's copy of the plugin. Its name stands for a version, which the manifest has none of.
func (h Host) copyDir() string {
	return filepath.Join(h.ConfigDir, "plugins", "cache", marketplace, "retro", "local")
}

// Profile implements [host.Profiler].
func (h Host) Profile(env host.Env) host.Profile {
	h = New(env, h.SharedFolders)
	return host.Profile{Dir: h.ConfigDir, Variables: []string{"CODEX_HOME"}, IsInstalled: h.IsInstalled()}
}

// Install implements [host.Installer]. Codex copies the plugin, and edits its own
// settings. Whether the hooks are trusted is left to the person.
func (h Host) Install(ctx context.Context, dir string) (done host.Installation, err error) {
	if _, err := os.Stat(filepath.Join(dir, manifest)); err != nil {
		return done, fmt.Errorf("%s is not a plugin for Codex: %w", dir, err)
	}
	s, err := h.settings()
	if err != nil {
		return done, err
	}
	if err := os.MkdirAll(h.ConfigDir, 0o700); err != nil { // Codex refuses a CODEX_HOME that does not exist
		return done, err
	}
	var steps [][]string
	known, isKnown := s.Marketplaces[marketplace]
	if isKnown && !project.IsSameDir(known.Source, dir) {
		steps, isKnown = append(steps, []string{"marketplace", "remove", marketplace}), false
	}
	if !isKnown {
		steps = append(steps, []string{"marketplace", "add", dir})
	}
	if err := h.managePlugins(ctx, append(steps, []string{"add", pluginID})); err != nil {
		return done, err
	}
	done.Did = []string{"Installed " + pluginID + " in Codex."}
	if hooks, err := h.askHooks(ctx, dir); err != nil || len(trustProblems(hooks)) > 0 {
		done.ToDo = []string{"Start Codex and trust retro's hooks when it asks, or with /hooks. Until then retro records nothing there, and Codex asks again after each update."}
	}
	return done, nil
}

// Uninstall implements [host.Installer].
func (h Host) Uninstall(ctx context.Context) (done host.Installation, err error) {
	s, err := h.settings()
	if err != nil {
		return done, err
	}
	var steps [][]string
	if _, ok := s.Plugins[pluginID]; ok {
		steps = append(steps, []string{"remove", pluginID})
	}
	if _, ok := s.Marketplaces[marketplace]; ok {
		steps = append(steps, []string{"marketplace", "remove", marketplace})
	}
	if err := h.managePlugins(ctx, steps); err != nil || len(steps) == 0 {
		return done, err
	}
	done.Did = []string{"Removed " + pluginID + " from Codex."}
	return done, nil
}

func (h Host) managePlugins(ctx context.Context, steps [][]string) (err error) {
	if len(steps) == 0 {
		return nil
	}
	restore := h.keepSettings()
	defer func() { err = cmp.Or(err, restore()) }()
	for _, args := range steps {
		if h.client() == "" {
			return errNoCodex
		}
		if _, err := h.runner().Run(ctx, "", h.client(), append([]string{"plugin"}, args...)...); err != nil {
			return err
		}
	}
	return nil
}
