package plugin

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/hosts"
	"retro/internal/host/opencode"
	"retro/internal/host/program"
	"retro/internal/version"
)

var fixes = host.Fixes{
	HooksNotFiring: "Fix any other problem named here. " + restart + ". If that is not enough, see opencode plugin list, and plugin.log in the data folder.",
	DataSplit:      "Set RETRO_DATA_DIR where OpenCode's background service starts, so that every host uses one folder.",
	MemoryOff:      "Remove that setting.",
}

// Inspect implements [host.Inspector].
func (h Host) Inspect(ctx context.Context, _, _ string, isServer bool) host.Setup {
	s := host.Setup{Versions: host.Versions{Server: version.Version}, Fixes: fixes}
	add := func(kind, what, fix string) {
		s.Problems = append(s.Problems, host.Problem{Kind: kind, What: what, Fix: fix})
	}
	if info, err := os.Stat(h.client()); err == nil && !isServer {
		s.Versions.Host, s.HostUpdated = h.runner().Version(ctx, h.client()), info.ModTime()
	}
	dir, err := h.installedDir()
	if err != nil {
		if !isServer {
			add("not_installed", "The plugin is not installed in OpenCode.", "Run: retro-mcp install --host opencode")
		}
		return s
	}
	s.Dir = dir
	if info, err := os.Stat(h.loader()); err == nil {
		s.Since = info.ModTime()
	}
	v := &s.Versions
	v.Plugin = hosts.PluginVersion(dir)
	v.Hook = h.runner().HookVersion(ctx, dir, `{"via":"`+opencode.VersionQuery+`"}`, h.HostID())
	if !isServer {
		v.Server = h.runner().Version(ctx, program.Server(dir))
	}
	if script := filepath.Join(dir, entryPoint); !exists(script) {
		add("binary_missing", script+" is missing, so OpenCode cannot load retro.", program.Reinstall)
		return s
	}
	s.Problems = program.Problems(dir, *v, program.Reinstall, restart)
	return s
}

// Outdated implements [host.Inspector].
func (Host) Outdated(version string) (host.Problem, bool) {
	return host.Problem{
		Kind: "opencode_too_old",
		What: "OpenCode " + version + " is a version 1 client, under which retro's plugin does nothing. Its stored sessions are still read.",
		Fix:  "Install OpenCode 2: npm install --global @opencode/cli",
	}, strings.HasPrefix(version, "1.")
}

// SubagentModels implements [host.Inspector]. OpenCode's names depend on the person's providers.
func (Host) SubagentModels() []string { return nil }

// client returns the path of OpenCode's program, or "".
func (h Host) client() string { return program.Find(host.Env(h.Env), "opencode") }

func (h Host) runner() program.Runner {
	return program.Runner{
		Env: host.Env(h.Env), Patience: 10 * time.Second,
		Pass: []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}, Set: []string{"OPENCODE_DISABLE_AUTOUPDATE=1"},
	}
}
