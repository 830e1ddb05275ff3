package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/program"
)

const marketplaceName, pluginID = "retro", "retro@retro"

// IsPresent implements [host.Installer].
func (h Host) IsPresent() bool { return h.Env("CLAUDE") != "" || h.client() != "" }

// IsInstalled implements [host.Installer]. Records that cannot be read may name retro.
func (h Host) IsInstalled() bool {
	if h.ConfigDir() == "" {
		return false
	}
	var installed installedPlugins
	err := claude.ReadJSON(filepath.Join(h.ConfigDir(), "plugins", "installed_plugins.json"), &installed)
	return err != nil || len(installed.Plugins[pluginID]) > 0
}

// Profile implements [host.Profiler].
func (Host) Profile(env host.Env) host.Profile {
	h := New(env)
	return host.Profile{Dir: h.ConfigDir(), Variables: []string{"CLAUDE_CONFIG_DIR"}, IsInstalled: h.IsInstalled()}
}

// Install implements [host.Installer].
func (h Host) Install(ctx context.Context, dir string) (done host.Installation, err error) {
	defer h.keepSettings(&done)()
	// Adding a marketplace again repoints it; removing it would delete the data.
	if _, err := h.manage(ctx, "marketplace", "add", dir); err != nil {
		return done, err
	}
	// Claude Code keeps a copy of a plugin, which only a new install refreshes.
	if _, _, err := h.removeForUser(ctx); err != nil {
		return done, err
	}
	if _, err := h.manage(ctx, "install", pluginID); err != nil {
		return done, err
	}
	done.Did = append(done.Did, "Installed "+pluginID+" for your user.")
	if h.DataDir() == h.PluginDataDir() {
		done.Did = append(done.Did, "Remove it only with 'retro-mcp uninstall': Claude Code's own uninstall deletes the data, which all your hosts share.")
	}
	if problem, is := h.Outdated(h.runner().Version(ctx, h.client())); is {
		done.ToDo = append(done.ToDo, problem.What+" "+problem.Fix)
	}
	done.ToDo = append(done.ToDo, "Start a new session.")
	return done, h.linkFormerDir(dir, &done)
}

// formerDir is where release 0.1 kept the built plugin.
func (h Host) formerDir() string { return filepath.Join(h.RetroDir(), "plugin") }

// linkFormerDir leaves a link in that folder's place, since open sessions and the person's PATH name it.
func (h Host) linkFormerDir(dir string, done *host.Installation) error {
	former, _ := os.Stat(h.formerDir())
	if present, _ := os.Stat(dir); former == nil || os.SameFile(former, present) {
		return nil
	}
	if err := os.RemoveAll(h.formerDir()); err != nil {
		return err
	}
	if err := os.Symlink(dir, h.formerDir()); err != nil {
		return err
	}
	done.Did = append(done.Did, "Replaced the old plugin in "+h.formerDir()+" with a link to the new one.")
	return nil
}

// Uninstall implements [host.Installer].
func (h Host) Uninstall(ctx context.Context) (done host.Installation, err error) {
	defer h.keepSettings(&done)()
	removed, inProjects, err := h.removeForUser(ctx)
	if err != nil {
		return done, err
	}
	if removed {
		done.Did = append(done.Did, "Uninstalled "+pluginID+" for your user, with --keep-data. Without that flag, Claude Code's own uninstall deletes "+
			h.PluginDataDir()+", even if another host uses it.")
	}
	// Removing the marketplace deletes the data of a plugin that is still installed.
	if inProjects {
		done.ToDo = append(done.ToDo, "In each project that 'claude plugin list' names, run: claude plugin uninstall --keep-data --scope <project or local> "+
			pluginID, "Then uninstall again.")
		return done, errors.New("retro is still installed for a project")
	}
	marketplaces, err := h.list(ctx, "marketplace", "list")
	if err != nil {
		return done, err
	}
	if slices.ContainsFunc(marketplaces, func(m listed) bool { return m.Name == marketplaceName }) {
		if _, err := h.manage(ctx, "marketplace", "remove", marketplaceName); err != nil {
			return done, err
		}
		done.Did = append(done.Did, "Removed the marketplace "+marketplaceName+".")
	}
	if _, err := os.Lstat(h.formerDir()); err == nil {
		done.ToDo = append(done.ToDo, "If your PATH names "+filepath.Join(h.formerDir(), "bin")+", change it: that folder is gone.")
	}
	return done, os.RemoveAll(h.formerDir())
}

// removeForUser uninstalls the plugin from the user's scope and keeps its data.
// It reports whether it was there, and whether it is in another scope.
func (h Host) removeForUser(ctx context.Context) (removed, inProjects bool, err error) {
	plugins, err := h.list(ctx, "list")
	for _, p := range plugins {
		removed = removed || p.ID == pluginID && p.Scope == "user"
		inProjects = inProjects || p.ID == pluginID && p.Scope != "user"
	}
	if removed {
		_, err = h.manage(ctx, "uninstall", "--keep-data", pluginID)
	}
	return removed, inProjects, err
}

// listed is a plugin or a marketplace, as Claude Code lists it.
type listed struct{ ID, Scope, Name string }

func (h Host) list(ctx context.Context, args ...string) (all []listed, err error) {
	out, err := h.manage(ctx, append(args, "--json")...)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &all); err != nil {
		return nil, fmt.Errorf("claude plugin %s --json printed no list: %w", strings.Join(args, " "), err)
	}
	return all, nil
}

// manage runs a "claude plugin" command, and returns what it printed.
func (h Host) manage(ctx context.Context, args ...string) ([]byte, error) {
	path := h.client()
	if path == "" {
		return nil, fmt.Errorf("%s was not found: put Claude Code on the PATH, or set CLAUDE=/path/to/claude", cmp.Or(h.Env("CLAUDE"), "claude"))
	}
	dir, err := emptyProject()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, append([]string{"plugin"}, args...)...)
	var complaint strings.Builder
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &complaint, time.Second
	// It must work on the folder that h reads, whatever this process's own variables say.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "CLAUDE_CONFIG_DIR=") })
	for _, key := range [...]string{"HOME", "USERPROFILE"} {
		if value := h.Env(key); value != "" {
			cmd.Env = append(cmd.Env, key+"="+value)
		}
	}
	if profile := h.Env("CLAUDE_CONFIG_DIR"); profile != "" {
		cmd.Env = append(cmd.Env, "CLAUDE_CONFIG_DIR="+program.Abs(profile))
	}
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("claude plugin %s failed (%w): %s", strings.Join(args, " "), cmp.Or(ctx.Err(), err), strings.TrimSpace(string(out)+" "+complaint.String()))
	}
	return out, nil
}

// emptyProject makes a folder to run Claude Code in, since its plugin commands also edit the settings
// of the project around them. The home folder will not do: there they are the default profile's.
func emptyProject() (string, error) {
	dir, err := os.MkdirTemp("", "retro-")
	if err != nil {
		return "", err
	}
	return dir, os.Mkdir(filepath.Join(dir, ".git"), 0o700) // ends the search for a repository above it
}

// client returns the path of Claude Code's program, or "".
func (h Host) client() string {
	return program.Find(host.Env(h.Env), cmp.Or(h.Env("CLAUDE"), "claude"))
}
