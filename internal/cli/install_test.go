package cli_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"retro/internal/cli"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// A fakeHost only remembers which folder is registered with it.
type fakeHost struct {
	host.Host
	id, registered string
	isAbsent       bool
	fault          error
}

func (f *fakeHost) HostID() string    { return f.id }
func (f *fakeHost) Name() string      { return strings.ToUpper(f.id) }
func (f *fakeHost) IsPresent() bool   { return !f.isAbsent }
func (f *fakeHost) IsInstalled() bool { return f.registered != "" }

func (f *fakeHost) Install(_ context.Context, dir string) (host.Installation, error) {
	if f.fault != nil {
		return host.Installation{}, f.fault
	}
	f.registered = dir
	return host.Installation{Did: []string{"Registered in " + f.id + "."}, ToDo: []string{"Trust it."}}, nil
}

func (f *fakeHost) Uninstall(context.Context) (host.Installation, error) {
	if f.fault == nil {
		f.registered = ""
	}
	return host.Installation{}, f.fault
}

// A desk has an unpacked zip and two fake hosts, and no Claude Code.
type desk struct {
	*sim.Host
	t                    *testing.T
	zip, program, plugin string
	one, two             *fakeHost
}

func newDesk(t *testing.T) *desk {
	t.Helper()
	h := simtest.Host(t)
	delete(h.Vars, "CLAUDE_PLUGIN_DATA")
	d := &desk{Host: h, t: t, zip: t.TempDir(), plugin: filepath.Join(h.Home, ".local", "lib", "retro", "plugin")}
	d.program = filepath.Join(d.zip, "bin", "retro-mcp")
	d.one, d.two = &fakeHost{Host: plugin.New(h.Env()), id: "one"}, &fakeHost{Host: plugin.New(h.Env()), id: "two"}
	for _, name := range []string{"bin/retro-mcp", "bin/retro-hook", "skills/retro/SKILL.md"} {
		simtest.Write(t, filepath.Join(d.zip, name), "the first "+name)
	}
	return d
}

func (d *desk) run(status int, args ...string) string {
	d.t.Helper()
	var out strings.Builder
	first := plugin.New(d.Env())
	app := cli.App{
		Host: first, Hosts: []host.Host{first, d.one, d.two}, Program: d.program,
		Env: d.Env(), Now: func() time.Time { return d.Now }, Stdout: &out, Stderr: &out,
	}
	if got := app.Run(d.t.Context(), args); got != status {
		d.t.Fatalf("%v exited with %d, want %d:\n%s", args, got, status, &out)
	}
	return out.String()
}

func TestThePluginStaysUntilTheLastHostGoes(t *testing.T) {
	d := newDesk(t)
	simtest.Contains(t, d.run(0, "install"), "Registered in one.", "Registered in two.", "To do: Trust it.", filepath.Join(d.plugin, "bin"), "retro-mcp demo")
	simtest.Equal(t, d.two.registered, d.plugin)
	simtest.Write(t, filepath.Join(d.Home, ".local/state/retro/kept"), "data")

	simtest.Contains(t, d.run(0, "uninstall", "--host", "one"), "The plugin stays, for TWO.")
	simtest.Equal(t, simtest.Files(t, d.plugin), simtest.Files(t, d.zip))
	for range 2 {
		simtest.Contains(t, d.run(0, "uninstall"), "retro is uninstalled.", filepath.Join(d.Home, ".local/state/retro"))
		simtest.Equal(t, simtest.Files(t, d.Home), map[string]string{".local/state/retro/kept": "data"})
	}
}

func TestUninstallAsksEachNotedProfile(t *testing.T) {
	d := newDesk(t)
	d.run(0, "install")
	work, notes := filepath.Join(d.Home, "work"), filepath.Join(filepath.Dir(d.plugin), "profiles.json")
	simtest.Write(t, notes, "{")
	simtest.Contains(t, d.run(1, "uninstall"), "correct or delete "+notes)

	simtest.Write(t, notes, fmt.Sprintf(`{"claude":[%q]}`, work))
	simtest.Write(t, filepath.Join(work, "plugins", "installed_plugins.json"), `{"plugins":{"retro@retro":[{}]}}`)
	simtest.Contains(t, d.run(0, "uninstall"), "The plugin stays, for Claude Code.", "CLAUDE_CONFIG_DIR", work)
	simtest.Equal(t, simtest.Files(t, d.plugin), simtest.Files(t, d.zip))

	simtest.Must(t, os.RemoveAll(work))
	simtest.Contains(t, d.run(0, "uninstall"), "retro is uninstalled.")
	simtest.Equal(t, simtest.Files(t, d.Home), map[string]string{})
}

func TestInstallMendsWhateverIsThere(t *testing.T) {
	d := newDesk(t)
	for _, name := range []string{"plugin/bin/retro-hook", "plugin/gone/old.md", "plugin/skills", "plugin/bin/retro-mcp/x", "plugin.new/bin/retro-hook"} {
		simtest.Write(t, filepath.Join(filepath.Dir(d.plugin), name), "from another release, or a killed install")
	}
	d.run(0, "install", "--host", "two")
	simtest.Equal(t, simtest.Files(t, d.plugin), simtest.Files(t, d.zip))
	simtest.Equal(t, d.one.registered, "")

	d.program = filepath.Join(d.plugin, "bin", "retro-mcp")
	d.run(0, "install")
	simtest.Equal(t, simtest.Files(t, d.plugin), simtest.Files(t, d.zip))
	simtest.Equal(t, d.one.registered, d.plugin)
}

func TestOneHostsFailureStopsNoOther(t *testing.T) {
	d := newDesk(t)
	d.one.fault = errors.New("its settings are locked")
	simtest.Contains(t, d.run(1, "install"), "Failed: its settings are locked", "Registered in two.", "install failed for ONE")
	simtest.Contains(t, d.run(1, "uninstall"), "The plugin stays, for ONE.")
	simtest.Equal(t, d.two.registered, "")
	simtest.Equal(t, simtest.Files(t, d.plugin), simtest.Files(t, d.zip))
}

func TestInstallEndsWithFindings(t *testing.T) {
	d := newDesk(t)
	d.Vars["CLAUDE_PLUGIN_DATA"] = filepath.Join(d.Home, "data")
	simtest.WorthySessions(d.Host, "a", "b")
	if got, want := d.run(0, "install"), d.run(0, "scan", "--all"); !strings.HasSuffix(got, want) || !strings.Contains(want, "2 sessions") {
		t.Errorf("install printed\n%s\nand scan\n%s", got, want)
	}
}

func TestInstallSaysWhyItCannot(t *testing.T) {
	d := newDesk(t)
	simtest.Contains(t, d.run(2, "install", "--host", "three"), "must be one of claude, one, two")
	simtest.Contains(t, d.run(1, "install", "--host", "claude"), "no host was found: retro looked for Claude Code.")
	d.one.isAbsent, d.two.isAbsent = true, true
	simtest.Contains(t, d.run(1, "install"), "no host was found: retro looked for Claude Code, ONE, TWO.")
	simtest.Equal(t, simtest.Files(t, d.Home), map[string]string{})

	d.Vars["CLAUDE"] = filepath.Join(d.Home, "nowhere")
	simtest.Contains(t, d.run(1, "install"), d.Vars["CLAUDE"], "CLAUDE=/path/to/claude")

	other := flock.New(d.plugin + ".lock")
	simtest.Must(t, other.Lock())
	defer other.Close()
	simtest.Contains(t, d.run(1, "install"), "another install or uninstall is running")

	simtest.Must(t, os.Remove(filepath.Join(d.zip, "bin", "retro-hook")))
	simtest.Contains(t, d.run(1, "install"), "is not part of a whole plugin")
}

func TestNoCommandMakesClaudeCodesFolder(t *testing.T) {
	d := newDesk(t)
	d.Vars["CLAUDE_PROJECT_DIR"] = d.Project
	for _, command := range []string{"install", "scan", "import", "lessons", "report", "uninstall"} {
		d.run(0, command)
	}
	d.run(1, "doctor")
	if _, err := os.Stat(filepath.Join(d.Home, ".claude")); err == nil {
		t.Error("it is there")
	}
}
