package plugin

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/version"
)

// minClaude is the first version in which no rule can skip an approval dialog.
const minClaude = "2.1.199"

const reinstall = "Run make install in retro's checkout, or bin/retro-mcp install in an unpacked release. Your data is kept."

var fixes = host.Fixes{
	HooksNotFiring: "Fix any other problem named here, then start a new session: one that began before the install has no hooks. " +
		"If that is not enough, see /hooks in Claude Code, and plugin.log in the data folder.",
	DataSplit: "Load retro one way only, or set RETRO_DATA_DIR under env in Claude Code's settings.json, so that every route and host uses one folder.",
	MemoryOff: "Remove that setting, or switch auto memory on with /memory in Claude Code.",
}

// Inspect implements [host.Inspector].
func (h Host) Inspect(ctx context.Context, root, workDir string, isServer bool) host.Setup {
	in := h.installation(root, workDir)
	s := host.Setup{Since: in.since, DataDirs: h.dataDirs(), Versions: host.Versions{Server: version.Version}, Problems: append(in.problems, h.settingsSplit()...), Fixes: fixes}
	add := func(kind, what, fix string) {
		s.Problems = append(s.Problems, host.Problem{Kind: kind, What: what, Fix: fix})
	}
	switch {
	case isServer:
		in.dirs = slices.DeleteFunc([]string{h.Env("CLAUDE_PLUGIN_ROOT")}, func(dir string) bool { return dir == "" })
	case in.id == "":
		add("not_installed", "The plugin is not installed in Claude Code.", "Run make install in retro's checkout, or bin/retro-mcp install in an unpacked release. If you load it with --plugin-dir, ask Claude for retro's status instead.")
	case in.disabledBy != "":
		add("disabled", "The plugin is disabled in "+in.disabledBy+".", "Run: claude plugin enable "+in.id)
	}
	s.Problems = append(s.Problems, h.hookProblems(in.id, h.SettingsFiles(root, workDir), claude.ManagedSettingsFiles(claude.ManagedDir()))...)
	if len(in.dirs) > 0 {
		s.Dir = in.dirs[0]
		h.inspectPrograms(ctx, &s, isServer)
	}
	// The host's copy of a local plugin stands in if the original goes. Asking its launchers would only start a build.
	if len(in.dirs) > 1 && len(s.Problems) == 0 && !isSource(s.Dir) {
		spare := host.Setup{Dir: in.dirs[1]}
		h.inspectPrograms(ctx, &spare, false)
		s.Problems = spare.Problems
	}
	if path := h.client(); path != "" && !isServer {
		s.Versions.Host, _, _ = strings.Cut(ask(ctx, h.Env, "", path, "--version"), " ")
		if info, err := os.Stat(path); err == nil {
			s.HostUpdated = info.ModTime()
		}
	}
	return s
}

// Outdated implements [host.Inspector].
func (Host) Outdated(version string) (host.Problem, bool) {
	return host.Problem{
		Kind: "claude_too_old",
		What: "Claude Code " + version + " is too old to enforce approval: an allow rule could skip retro's dialog.",
		Fix:  "Update it to " + minClaude + " or later: claude update",
	}, isOlder(version, minClaude)
}

// SubagentModels implements [host.Inspector]. The Agent tool rejects any other name.
func (Host) SubagentModels() []string { return []string{"haiku", "sonnet", "opus", "fable"} }

func isSource(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func (h Host) inspectPrograms(ctx context.Context, s *host.Setup, isServer bool) {
	hook, server, fix := program(s.Dir, "retro-hook"), program(s.Dir, "retro-mcp"), reinstall
	v := &s.Versions
	v.Plugin = manifestVersion(s.Dir)
	v.Hook = strings.TrimPrefix(ask(ctx, h.Env, `{"hook_event_name":"`+claude.VersionQuery+`"}`, hook), "retro-hook ")
	if isSource(s.Dir) {
		fix = "It builds itself with Go. To build it now and see any error, run: " + server + " --version"
	}
	if !isServer && (v.Hook != "" || !isSource(s.Dir)) {
		v.Server = strings.TrimPrefix(ask(ctx, h.Env, "", server, "--version"), "retro-mcp ")
	}
	switch {
	case v.Hook == "":
		s.Problems = append(s.Problems, host.Problem{Kind: "binary_missing", What: hook + " is missing, or does not run.", Fix: fix})
	case v.Server == "":
		s.Problems = append(s.Problems, host.Problem{Kind: "binary_missing", What: server + " is missing, or does not run.", Fix: fix})
	case v.Hook != v.Server || v.Hook != v.Plugin && v.Hook != version.Dev:
		s.Problems = append(s.Problems, host.Problem{
			Kind: "version_mismatch",
			What: fmt.Sprintf("The versions in %s differ: retro-hook is %.30s, retro-mcp %.30s, and the manifest %.30s.", s.Dir, v.Hook, v.Server, v.Plugin),
			Fix:  reinstall + " Then start a new session.",
		})
	}
}

func program(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, "bin", name)
}

// ask returns the first line that a program prints, or "" if it fails.
func ask(ctx context.Context, env claude.Env, input, path string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stdin, cmd.WaitDelay, cmd.Env = strings.NewReader(input), time.Second, []string{"DISABLE_AUTOUPDATER=1"}
	for _, key := range [...]string{"PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "XDG_CACHE_HOME", "CLAUDE_CONFIG_DIR"} {
		if value := env(key); value != "" {
			cmd.Env = append(cmd.Env, key+"="+value)
		}
	}
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	line, _, _ := strings.Cut(string(out[:min(len(out), 100)]), "\n")
	return strings.TrimSpace(line)
}

// lookPath searches the given environment's PATH, and not this process's.
func lookPath(env claude.Env, name string) string {
	if filepath.Base(name) != name {
		path, _ := exec.LookPath(name) // "" if it is no program
		return path
	}
	for _, dir := range filepath.SplitList(env("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// isOlder compares dotted versions. What is no version is not older.
func isOlder(a, b string) bool {
	numbers := func(v string) (ns []int) {
		v, _, _ = strings.Cut(v, "-")
		for part := range strings.SplitSeq(v, ".") {
			n, err := strconv.Atoi(part)
			if err != nil {
				return nil
			}
			ns = append(ns, n)
		}
		return ns
	}
	return len(numbers(a)) == 3 && slices.Compare(numbers(a), numbers(b)) < 0
}
