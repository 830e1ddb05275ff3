package plugin

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/opencode"
	"retro/internal/rawjson"
	"retro/internal/version"
)

const reinstall = "Run retro-mcp install from an unpacked release, or make install in retro's checkout. Your data is kept."

var fixes = host.Fixes{
	HooksNotFiring: "Fix any other problem named here. " + restart + ". If that is not enough, see opencode plugin list, and plugin.log in the data folder.",
	DataSplit:      "Set RETRO_DATA_DIR where OpenCode's background service starts, so that every host uses one folder.",
}

// Inspect implements [host.Inspector].
func (h Host) Inspect(ctx context.Context, _, _ string, isServer bool) host.Setup {
	s := host.Setup{Versions: host.Versions{Server: version.Version}, Fixes: fixes}
	add := func(kind, what, fix string) {
		s.Problems = append(s.Problems, host.Problem{Kind: kind, What: what, Fix: fix})
	}
	if info, err := os.Stat(h.client()); err == nil && !isServer {
		s.Versions.Host, s.HostUpdated = h.clientVersion(ctx), info.ModTime()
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
	v, hook, server := &s.Versions, filepath.Join(dir, "bin", "retro-hook"), filepath.Join(dir, "bin", "retro-mcp")
	manifest, _ := os.ReadFile(filepath.Join(dir, ".claude-plugin", "plugin.json")) // which has the version for every host
	v.Plugin = rawjson.Value(manifest).Get("version").Text()
	v.Hook = h.versionOf(ctx, `{"via":"`+opencode.VersionQuery+`"}`, hook, h.HostID())
	if !isServer {
		v.Server = h.versionOf(ctx, "", server, "--version")
	}
	switch script := filepath.Join(dir, entryPoint); {
	case !exists(script):
		add("binary_missing", script+" is missing, so OpenCode cannot load retro.", reinstall)
	case v.Hook == "":
		add("binary_missing", hook+" is missing, or does not run.", reinstall)
	case v.Server == "":
		add("binary_missing", server+" is missing, or does not run.", reinstall)
	case v.Hook != v.Server:
		add("version_mismatch", "The versions in "+dir+" differ: retro-hook is "+v.Hook+", and retro-mcp "+v.Server+".", reinstall+" "+restart)
	}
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

// client returns the opencode program on the environment's PATH, or "".
func (h Host) client() string {
	for _, dir := range filepath.SplitList(h.Env("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, "opencode")); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

func (h Host) clientVersion(ctx context.Context) string {
	return h.versionOf(ctx, "", h.client(), "--version")
}

// versionOf returns the last word of the first line that a program prints, without a v, or "" if it fails.
func (h Host) versionOf(ctx context.Context, input, path string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin, cmd.WaitDelay, cmd.Env = strings.NewReader(input), time.Second, []string{"OPENCODE_DISABLE_AUTOUPDATE=1"}
	for _, key := range [...]string{"PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		if value := h.Env(key); value != "" {
			cmd.Env = append(cmd.Env, key+"="+value)
		}
	}
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(out[:min(len(out), 100)])), "\n")
	return strings.TrimPrefix(strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), "v")
}
