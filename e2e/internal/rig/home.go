package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// apiKey is accepted by the scripted model, which reads no key.
const apiKey = "dummy-key-for-the-scripted-model"

// A Home is one person's scratch home folder, and the environment of all that
// runs in it. Its path has a space and a non-ASCII letter.
type Home struct {
	Dir string
	// Env is the whole environment of later commands and sessions.
	Env map[string]string

	t      *testing.T
	tools  string // the first folder on the PATH
	loaded string // what sessions get as --plugin-dir
}

var homes atomic.Int64

// NewHome returns a Home with git and make, but neither Claude Code nor retro.
func NewHome(t *testing.T) *Home {
	t.Helper()
	// Unlike t.TempDir, this keeps paths short and outlives a background build.
	base := filepath.Join(scratch, fmt.Sprint("home", homes.Add(1)))

	h := &Home{Dir: filepath.Join(base, "Jürgen Test"), t: t, tools: filepath.Join(base, "tools")}
	h.Env = map[string]string{
		"HOME":   h.Dir,
		"TMPDIR": filepath.Join(base, "tmp"),
		"PATH":   h.tools + ":/usr/bin:/bin",
		"LANG":   "C.UTF-8",

		"GIT_CONFIG_NOSYSTEM": "1",
		"DISABLE_AUTOUPDATER": "1",

		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
	}
	for _, dir := range []string{h.Dir, h.tools, h.Env["TMPDIR"]} {
		check(t, os.MkdirAll(dir, 0o755))
	}
	for _, name := range []string{"git", "make"} {
		path, err := exec.LookPath(name)
		check(t, err)
		h.link(name, path)
	}
	h.Write(filepath.Join(h.Dir, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n")
	return h
}

// Installed returns a Home with Claude Code and the built plugin.
func Installed(t *testing.T) *Home {
	t.Helper()
	h := NewHome(t).WithClaude()
	h.AddPlugin(Plugin(t))
	return h
}

// WithClaude puts Claude Code on the PATH, or skips the test if there is none.
func (h *Home) WithClaude() *Home {
	h.t.Helper()
	h.link("claude", Client(h.t, "claude"))
	// An attended session uses a key only if it was approved, by its last 20 characters.
	h.Write(filepath.Join(h.Dir, ".claude.json"), fmt.Sprintf(
		`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": [%q]}}`, apiKey[len(apiKey)-20:]))
	return h
}

var goEnv = sync.OnceValues(func() (string, error) {
	return output("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE")
})

// WithGo puts Go on the PATH, offline and with the developer's caches.
func (h *Home) WithGo() *Home {
	h.t.Helper()
	out, err := goEnv()
	check(h.t, err)
	values := strings.Split(out, "\n")
	h.link("go", filepath.Join(values[0], "bin", "go"))
	h.Env["GOCACHE"], h.Env["GOMODCACHE"] = values[1], values[2]
	h.Env["GOPROXY"], h.Env["GOTOOLCHAIN"] = "off", "local"
	h.Run(h.Dir, "go", "telemetry", "off")
	return h
}

// Without takes a program off the PATH, even if the system has it.
func (h *Home) Without(name string) *Home {
	h.t.Helper()
	for _, dir := range filepath.SplitList(h.Env["PATH"])[1:] {
		entries, err := os.ReadDir(dir)
		check(h.t, err)
		for _, entry := range entries {
			if _, err := os.Lstat(filepath.Join(h.tools, entry.Name())); err != nil {
				h.link(entry.Name(), filepath.Join(dir, entry.Name()))
			}
		}
	}
	h.Env["PATH"] = h.tools
	check(h.t, os.RemoveAll(filepath.Join(h.tools, name)))
	return h
}

// Wrap makes the program name run some shell code before it starts.
func (h *Home) Wrap(name, code string) {
	h.t.Helper()
	defer holdForks()()
	path := filepath.Join(h.tools, name)
	check(h.t, os.Rename(path, path+".real"))
	check(h.t, os.WriteFile(path+".sh", fmt.Appendf(nil, "#!/bin/sh\n%s\nexec \"$0.real\" \"$@\"\n", code), 0o755))
	h.link(name, path+".sh")
}

func (h *Home) link(name, target string) {
	h.t.Helper()
	check(h.t, os.Symlink(target, filepath.Join(h.tools, name)))
}

// AddPlugin adds a folder as a marketplace and installs retro from it.
func (h *Home) AddPlugin(dir string) {
	h.t.Helper()
	h.Run(dir, "claude", "plugin", "marketplace", "add", dir)
	h.Run(dir, "claude", "plugin", "install", "retro@retro")
}

// LoadPlugin has later sessions load a folder or a zip, without installing it.
func (h *Home) LoadPlugin(path string) {
	h.loaded = path
}

// NewRepo returns a new git repository with one commit, inside the home folder.
func (h *Home) NewRepo(name string) string {
	h.t.Helper()
	dir := filepath.Join(h.Dir, name)
	h.Write(filepath.Join(dir, "README.md"), "# "+name+"\n")
	h.Run(dir, "git", "init", "--quiet", "--initial-branch=main")
	h.Run(dir, "git", "add", ".")
	h.Run(dir, "git", "commit", "--quiet", "--message=Start")
	return dir
}

// Write writes a file, making its folders.
func (h *Home) Write(path, text string) {
	h.t.Helper()
	check(h.t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(h.t, os.WriteFile(path, []byte(text), 0o644))
}

// Read returns the content of a file.
func (h *Home) Read(path string) string {
	h.t.Helper()
	data, err := os.ReadFile(path)
	check(h.t, err)
	return string(data)
}

// Command prepares a command to run in dir. The name is a path, or a program
// that was put on this Home's PATH; the developer's PATH is never searched.
func (h *Home) Command(dir, name string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(name) {
		name = filepath.Join(h.tools, name)
	}
	ctx, cancel := context.WithTimeout(h.t.Context(), patience)
	h.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.WaitDelay = 10 * time.Second
	for key, value := range h.Env {
		cmd.Env = append(cmd.Env, key+"="+value)
	}
	return cmd
}

// Run runs a command that must succeed, and returns all its output.
func (h *Home) Run(dir, name string, args ...string) string {
	h.t.Helper()
	cmd := h.Command(dir, name, args...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		h.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
