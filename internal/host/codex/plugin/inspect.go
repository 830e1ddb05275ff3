package plugin

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"retro/internal/host"
	"retro/internal/host/codex"
	"retro/internal/host/hosts"
	"retro/internal/host/program"
	"retro/internal/project"
	"retro/internal/version"
)

// minMinor is that of the oldest version in which retro was seen to work, 0.177.
const minMinor = 177

var fixes = host.Fixes{
	HooksNotFiring: "See /hooks in Codex: it skips a hook until you trust it, and again after each update. Then start a new session. " +
		"If that is not enough, see plugin.log in the data folder.",
	DataSplit: "Set RETRO_DATA_DIR in the shell that starts each of your agents, so that they use one folder.",
	MemoryOff: "Remove that setting.",
}

// Inspect implements [host.Inspector].
func (h Host) Inspect(ctx context.Context, _, workDir string, isServer bool) host.Setup {
	setup := host.Setup{DataDirs: []string{h.DataDir()}, Versions: host.Versions{Server: version.Version}, Fixes: fixes}
	add := func(kind, what, fix string) {
		setup.Problems = append(setup.Problems, host.Problem{Kind: kind, What: what, Fix: fix})
	}
	if path := h.client(); path != "" && !isServer {
		setup.Versions.Host = h.runner().Version(ctx, path)
		if info, err := os.Stat(path); err == nil {
			setup.HostUpdated = info.ModTime()
		}
	}
	s, err := h.settings()
	plugin, listed := s.Plugins[pluginID]
	dir := h.copyDir()
	info, dirErr := os.Stat(dir)
	switch {
	case err != nil:
		add("bad_settings", "Codex's settings cannot be read: "+err.Error()+".", "Correct that file.")
	case (!listed || dirErr != nil) && isServer: // it was loaded in some other way
	case !listed || dirErr != nil:
		add("not_installed", "The plugin is not installed in Codex.", program.Reinstall)
	case isOff(plugin.Enabled) && !isServer:
		add("disabled", "The plugin is disabled in "+h.settingsFile()+".", "Switch it on with /plugins in Codex.")
	case isOff(s.Features.Hooks):
		add("hooks_not_firing", "All hooks are off in "+h.settingsFile()+".", "Remove hooks = false from [features] there.")
	default:
		setup.Dir, setup.Since = dir, info.ModTime()
		hooks := notedHooks(s, dir)
		if !isServer { // a second Codex is too much to start in every session
			if asked, err := h.askHooks(ctx, workDir); err == nil {
				hooks = asked
			}
		}
		setup.Problems = trustProblems(hooks)
		if source := s.Marketplaces[marketplace].Source; filepath.IsAbs(source) && project.IsGone(source) {
			add("binary_missing", source+" is missing, so Codex cannot list its plugins.", program.Reinstall)
		}
		h.inspectPrograms(ctx, &setup, isServer)
	}
	return setup
}

func (h Host) inspectPrograms(ctx context.Context, s *host.Setup, isServer bool) {
	v := &s.Versions
	v.Plugin = hosts.PluginVersion(s.Dir)
	v.Hook = h.runner().HookVersion(ctx, s.Dir, `{"hook_event_name":"`+codex.VersionQuery+`"}`, h.HostID())
	if !isServer && v.Hook != "" {
		v.Server = h.runner().Version(ctx, program.Server(s.Dir))
	}
	s.Problems = append(s.Problems, program.Problems(s.Dir, *v, program.Reinstall, "Then start a new session.")...)
}

// Outdated implements [host.Inspector].
func (Host) Outdated(version string) (host.Problem, bool) {
	rest, isZero := strings.CutPrefix(version, "0.")
	rest, _, _ = strings.Cut(rest, ".")
	minor, err := strconv.Atoi(rest)
	return host.Problem{
		Kind: "codex_too_old",
		What: "Codex " + version + " is older than any that retro was tested in. One that does not store how each command ended hides its failures.",
		Fix:  "Update it to 0." + strconv.Itoa(minMinor) + " or later.",
	}, isZero && err == nil && minor < minMinor
}

// SubagentModels implements [host.Inspector]. Codex takes any model that the account has.
func (Host) SubagentModels() []string { return nil }
