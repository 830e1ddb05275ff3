package selfcheck

import (
	"cmp"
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

	"retro/internal/claude"
	"retro/internal/version"
)

// minClaude is the first version in which no rule can skip an approval dialog.
const minClaude = "2.1.199"

const reinstall = "Run make install in retro's checkout, or unpack the release again. Your data is kept."

// Versions are those of the parts. One that could not be learned is empty.
type Versions struct {
	Server     string `json:"server"`
	Hook       string `json:"hook"`
	Plugin     string `json:"plugin"`
	ClaudeCode string `json:"claude_code"`
}

// A Setup is the plugin as it is installed.
type Setup struct {
	Dir      string
	Since    time.Time
	Versions Versions
	Problems []Problem

	claudeUpdated time.Time
}

// Inspect looks at the installation, and runs its programs to ask their
// versions. A server's plugin is loaded, whatever the host's records say.
func Inspect(ctx context.Context, env claude.Env, root, workDir string, isServer bool) Setup {
	in := env.Install(root, workDir)
	s := Setup{Since: in.Since, Versions: Versions{Server: version.Version}}
	add := func(kind, what, fix string) { s.Problems = append(s.Problems, Problem{kind, what, fix}) }
	switch {
	case isServer:
		in.Dirs = slices.DeleteFunc([]string{env("CLAUDE_PLUGIN_ROOT")}, func(dir string) bool { return dir == "" })
	case in.ID == "":
		add("not_installed", "The plugin is not installed in Claude Code.", "Run make install in retro's checkout. If you load it with --plugin-dir, ask Claude for retro's status instead.")
	case in.DisabledBy != "":
		add("disabled", "The plugin is disabled in "+in.DisabledBy+".", "Run: claude plugin enable "+in.ID)
	}
	if in.HooksOffBy != "" {
		add("hooks_not_firing", "Hooks are not firing: disableAllHooks is set in "+in.HooksOffBy+".", "Remove that setting, and start a new session.")
	}
	if len(in.Dirs) > 0 {
		s.Dir = in.Dirs[0]
		s.inspectPrograms(ctx, env, isServer)
	}
	// The host's copy of a local plugin stands in if the original goes. Asking its launchers would only start a build.
	if len(in.Dirs) > 1 && len(s.Problems) == 0 && !isSource(s.Dir) {
		spare := Setup{Dir: in.Dirs[1]}
		spare.inspectPrograms(ctx, env, false)
		s.Problems = spare.Problems
	}
	if path := lookPath(env, cmp.Or(env("CLAUDE"), "claude")); path != "" && !isServer {
		s.Versions.ClaudeCode, _, _ = strings.Cut(ask(ctx, env, "", path, "--version"), " ")
		if info, err := os.Stat(path); err == nil {
			s.claudeUpdated = info.ModTime()
		}
	}
	return s
}

func isSource(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

func (s *Setup) inspectPrograms(ctx context.Context, env claude.Env, isServer bool) {
	hook, server, fix := program(s.Dir, "retro-hook"), program(s.Dir, "retro-mcp"), reinstall
	v := &s.Versions
	v.Plugin = claude.PluginVersion(s.Dir)
	v.Hook = strings.TrimPrefix(ask(ctx, env, `{"hook_event_name":"`+claude.VersionQuery+`"}`, hook), "retro-hook ")
	if isSource(s.Dir) {
		fix = "It builds itself with Go. To build it now and see any error, run: " + server + " --version"
	}
	if !isServer && (v.Hook != "" || !isSource(s.Dir)) {
		v.Server = strings.TrimPrefix(ask(ctx, env, "", server, "--version"), "retro-mcp ")
	}
	switch {
	case v.Hook == "":
		s.Problems = append(s.Problems, Problem{"binary_missing", hook + " is missing, or does not run.", fix})
	case v.Server == "":
		s.Problems = append(s.Problems, Problem{"binary_missing", server + " is missing, or does not run.", fix})
	case v.Hook != v.Server || v.Hook != v.Plugin && v.Hook != version.Dev:
		s.Problems = append(s.Problems, Problem{"version_mismatch",
			fmt.Sprintf("The versions in %s differ: retro-hook is %.30s, retro-mcp %.30s, and the manifest %.30s.", s.Dir, v.Hook, v.Server, v.Plugin),
			reinstall + " Then start a new session."})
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
	if filepath.IsAbs(name) {
		return name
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
