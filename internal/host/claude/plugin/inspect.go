package plugin

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/host/hosts"
	"retro/internal/host/program"
	"retro/internal/version"
)

// minClaude is the first version in which no rule can skip an approval dialog.
const minClaude = "2.1.199"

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
	switch disabled := whyDisabled(in.id, h.AllSettingsFiles(root, workDir)); {
	case isServer:
		in.dirs = slices.DeleteFunc([]string{h.Env("CLAUDE_PLUGIN_ROOT")}, func(dir string) bool { return dir == "" })
	case in.id == "":
		add("not_installed", "The plugin is not installed in Claude Code.", "Run make install in retro's checkout, or bin/retro-mcp install in an unpacked release. If you load it with --plugin-dir, ask Claude for retro's status instead.")
	case in.missing != "":
		add("binary_missing", in.missing+" is missing, so Claude Code cannot load retro.", program.Reinstall)
	case disabled != "":
		add("disabled", disabled, "Run: claude plugin enable "+in.id)
	}
	s.Problems = append(s.Problems, h.hookProblems(in.id, h.SettingsFiles(root, workDir), claude.ManagedSettingsFiles(claude.ManagedDir()))...)
	if len(in.dirs) > 0 {
		s.Dir = in.dirs[0]
		h.inspectPrograms(ctx, &s, isServer)
	}
	// The host also keeps a copy of a local plugin. Asking its launchers would only start a build.
	if len(in.dirs) > 1 && len(s.Problems) == 0 && !isSource(s.Dir) {
		spare := host.Setup{Dir: in.dirs[1]}
		h.inspectPrograms(ctx, &spare, false)
		s.Problems = spare.Problems
	}
	if path := h.client(); path != "" && !isServer {
		s.Versions.Host = h.runner().Version(ctx, path)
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
	v, fix := &s.Versions, program.Reinstall
	v.Plugin = hosts.PluginVersion(s.Dir)
	v.Hook = h.runner().HookVersion(ctx, s.Dir, `{"hook_event_name":"`+claude.VersionQuery+`"}`)
	if isSource(s.Dir) {
		fix = "It builds itself with Go. To build it now and see any error, run: " + program.Server(s.Dir) + " --version"
	}
	if !isServer && (v.Hook != "" || !isSource(s.Dir)) {
		v.Server = h.runner().Version(ctx, program.Server(s.Dir))
	}
	s.Problems = append(s.Problems, program.Problems(s.Dir, *v, fix, "Then start a new session.")...)
}

func (h Host) runner() program.Runner {
	return program.Runner{Env: host.Env(h.Env), Pass: []string{"CLAUDE_CONFIG_DIR"}, Set: []string{"DISABLE_AUTOUPDATER=1"}, Patience: 10 * time.Second}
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
