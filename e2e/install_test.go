package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/codex"
	"retro/e2e/internal/rig"
	"retro/internal/host/hosts"
)

// pluginDir is where retro-mcp install keeps the plugin, in the home folder.
const pluginDir = ".local/lib/retro/plugin"

// waiting asks the server, in a new session, which sessions wait for a retro.
func waiting(t *testing.T, home *rig.Home, dir string) []string {
	t.Helper()
	s := home.Start(dir)
	defer s.Close()
	return listWaiting(t, s)
}

func listWaiting(t *testing.T, s *rig.Session) []string {
	t.Helper()
	got := s.Prompt("What is waiting?", rig.Retro("list_unprocessed_sessions", nil))
	var ids []string
	for _, session := range rig.Decode[snapshot](t, got.Requests[1].Last()).Sessions {
		ids = append(ids, session.ID)
	}
	return ids
}

// markBuild changes a checkout so that its retro-mcp writes a file when it starts.
func markBuild(home *rig.Home, checkout string) (mark string) {
	home.Write(filepath.Join(checkout, "cmd", "retro-mcp", "mark.go"), `package main

import "os"

func init() { os.WriteFile(os.Getenv("HOME")+"/mark", nil, 0o600) }
`)
	return filepath.Join(home.Dir, "mark")
}

func TestInstallRepeatAndUninstall(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithClaude().WithGo()
	checkout, shop := home.Checkout("retro source"), home.NewRepo("shop")
	bin := filepath.Join(home.Dir, pluginDir, "bin")

	// Begin on the other route, as someone who tried the plain repository would.
	home.AddPlugin(checkout)
	kept := filepath.Join(home.DataDir(), "kept.txt")
	home.Write(kept, "from before")

	wantContains(t, "make install's output", home.Run(checkout, "make", "install"), bin, home.DataDir(), "retro-mcp demo")
	first := workSession(home, shop)

	mark := markBuild(home, checkout)
	home.Run(checkout, "make", "install", "ONLY=claude", "CLAUDE="+home.Command(checkout, "claude").Path)
	spare := home.Checkout("spare")
	must(t, os.RemoveAll(checkout))
	must(t, os.RemoveAll(mark))

	wantEqual(t, "waiting after reinstalling", waiting(t, home, shop), []string{first})
	if !exists(mark) {
		t.Error("the session did not run the program that was rebuilt at the same version")
	}
	wantEqual(t, "steps logged without the checkout", len(home.Steps(workSession(home, shop))), 5)
	wantEqual(t, "data from before", home.Read(kept), "from before")

	data := readTree(t, home.DataDir())
	for range 2 {
		wantContains(t, "make uninstall's output", home.Run(spare, "make", "uninstall"), home.DataDir())
	}
	s := home.Start(shop)
	s.Prompt("Hello.")
	if s.HasTools() || exists(bin) {
		t.Error("the plugin is still there after make uninstall")
	}
	s.Close()
	wantEqual(t, "data after uninstalling", readTree(t, home.DataDir()), data)
}

// addFormerPlugin installs the plugin from the folder in which release 0.1 kept it, and returns that.
func addFormerPlugin(t *testing.T, home *rig.Home) string {
	t.Helper()
	former := filepath.Join(home.Dir, ".claude", "retro", "plugin")
	home.Run(home.Dir, "/bin/sh", "-c", `mkdir -p .claude/retro && cp -R "$0" "$1"`, rig.Plugin(t), former)
	home.AddPlugin(former)
	return former
}

func TestInstallTakesOverFromTheFormerFolder(t *testing.T) {
	t.Parallel()
	home := withoutToolchains(t)
	shop, former := home.NewRepo("shop"), addFormerPlugin(t, home)
	first := workSession(home, shop)

	wantContains(t, "install's output", home.Run(home.Dir, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "install"), home.DataDir(), "1 session")
	target, err := os.Readlink(former)
	must(t, err)
	wantEqual(t, "the former folder's link", target, filepath.Join(home.Dir, pluginDir))
	wantEqual(t, "waiting after the upgrade", waiting(t, home, shop), []string{first})

	wantContains(t, "uninstall's output", home.Run(home.Dir, filepath.Join(former, "bin", "retro-mcp"), "uninstall"), "If your PATH names", former)
	if _, err := os.Lstat(former); err == nil || exists(target) {
		t.Error("the plugin or its link is still there")
	}
}

func TestInstallLeavesOtherSettingsByteForByte(t *testing.T) {
	t.Parallel()
	const start, end = "{\n\t\"zzz\": [1,2],\n\t\"model\":   \"sonnet\"", "\n}"
	home := withoutToolchains(t)
	settings, program := filepath.Join(home.Dir, ".claude", "settings.json"), filepath.Join(rig.Plugin(t), "bin", "retro-mcp")
	home.Write(settings, start+end)
	for range 2 {
		home.Run(home.Dir, program, "install")
		wantContains(t, "settings", home.Read(settings), start, `"enabledPlugins": {"retro@retro": true}`+end)
	}
	wantContains(t, "uninstall's output", home.Run(home.Dir, program, "uninstall"), "--keep-data")
	wantEqual(t, "settings after uninstalling", home.Read(settings), start+end)
}

func TestInstallKeepsTheFormOfCodexsSettings(t *testing.T) {
	t.Parallel()
	for name, own := range map[string]string{
		"from Windows":     "\ufeff# Mine.\r\ndeveloper_instructions = '''\r\nBe brief.\r\n'''\r\n\r\n[tui] # too\r\nanimations = false\r\n",
		"no last line end": "[tui]\nanimations = false",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := rig.NewHome(t)
			settings, linked := filepath.Join(codex.New(t, home).ConfigDir, "config.toml"), filepath.Join(home.Dir, "dotfiles", "codex.toml")
			home.Write(linked, own)
			must(t, errors.Join(os.Chmod(linked, 0o640), os.Remove(settings), os.Symlink(linked, settings)))
			for _, command := range []string{"install", "install", "uninstall"} {
				home.Run(home.Dir, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), command, "--host", "codex")
				wantContains(t, "settings after "+command, home.Read(linked), own)
				wantEqual(t, "they name retro", strings.Contains(home.Read(linked), "retro@retro"), command == "install")
				info, err := os.Stat(settings)
				must(t, err)
				wantEqual(t, "their mode", info.Mode().Perm(), 0o640)
			}
			wantEqual(t, "settings at the end", home.Read(settings), own)
		})
	}
}

func TestInstallLeavesTheSettingsOfTheCurrentFolder(t *testing.T) {
	t.Parallel()
	const team = `{"enabledPlugins":{"retro@retro":false},"extraKnownMarketplaces":{"retro":{"source":{"source":"directory","path":"/team"}}}}`
	home := withoutToolchains(t)
	codex.New(t, home)
	shop, program := home.NewRepo("shop"), filepath.Join(rig.Plugin(t), "bin", "retro-mcp")
	home.Env["TMPDIR"] = filepath.Join(shop, "tmp")
	must(t, os.Mkdir(home.Env["TMPDIR"], 0o700))
	home.Env["CLAUDE_CONFIG_DIR"], home.Env["CODEX_HOME"] = "claude-work", "codex-work"

	for _, dir := range []string{shop, home.Dir} {
		files := map[string]string{
			".claude/settings.json": team, ".claude/settings.local.json": team, ".codex/config.toml": "[plugins.\"retro@retro\"]\r\nenabled = false\r\n",
		}
		for name, text := range files {
			home.Write(filepath.Join(dir, name), text)
		}
		home.Run(dir, program, "install")
		for _, name := range []string{"claude-work/settings.json", "codex-work/config.toml"} {
			wantContains(t, name, home.Read(filepath.Join(dir, name)), "retro@retro")
		}
		home.Run(dir, program, "uninstall")
		for name, text := range files {
			wantEqual(t, filepath.Join(dir, name), home.Read(filepath.Join(dir, name)), text)
		}
	}
}

func TestThePluginStaysWhileAnyProfileHasIt(t *testing.T) {
	t.Parallel()
	for id, variable := range map[string]string{"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "opencode": "XDG_CONFIG_HOME"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			home := withoutToolchains(t).WithOpenCode()
			codex.New(t, home)
			work, plugin := filepath.Join(home.Dir, "work"), filepath.Join(home.Dir, pluginDir)
			run := func(command, profile string) string {
				if delete(home.Env, variable); profile != "" {
					home.Env[variable] = profile
				}
				return home.Run(home.Dir, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), command, "--host", id)
			}
			run("install", "")
			run("install", work)
			wantContains(t, "uninstalling from the second", run("uninstall", work), "The plugin stays", variable, id+"\n")
			wantEqual(t, "it stays for the default profile", exists(plugin), true)

			run("install", work)
			for range 2 {
				wantContains(t, "uninstalling from the default", run("uninstall", ""), "The plugin stays", work)
				wantEqual(t, "it stays for the second profile", exists(plugin), true)
			}
			wantContains(t, "uninstalling from the last", run("uninstall", work), "retro is uninstalled.")
			wantEqual(t, "anything is left", exists(filepath.Dir(plugin)), false)
		})
	}
}

func TestClaudeCodeJoinsAnotherHostsDataAndMemories(t *testing.T) {
	t.Parallel()
	home := withoutToolchains(t)
	shop, data := home.NewRepo("shop"), filepath.Join(home.Dir, ".local", "state", "retro")
	memory := hosts.NewFolders(func(key string) string { return home.Env[key] }).Memory(shop, shop).Dir
	wantContains(t, "the memory folder", memory, data)
	const line = "- [Tests](tests.md) — run make check-all"
	home.Write(filepath.Join(memory, "MEMORY.md"), line+"\n")
	home.Write(filepath.Join(memory, "tests.md"), "Run make check-all.\n")

	wantContains(t, "install's output", home.Run(home.Dir, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "install"), data)
	s := home.Start(shop)
	got := s.Prompt("Hello.")
	s.Close()
	wantEqual(t, "times that the first request has the index", strings.Count(got.Requests[0].Text(), line), 1)
	logs, err := filepath.Glob(filepath.Join(data, "events-*"))
	must(t, err)
	wantEqual(t, "logs in the folder that was there", len(logs), 1)
	wantEqual(t, "files in Claude Code's own", readTree(t, home.DataDir()), map[string]string{})
}

// Removing the marketplace would delete the data of an install that is left.
func TestUninstallSparesAProjectInstall(t *testing.T) {
	t.Parallel()
	home := rig.Installed(t)
	shop := home.NewRepo("shop")
	home.Run(shop, "claude", "plugin", "install", "--scope=project", "retro@retro")
	kept := filepath.Join(home.DataDir(), "kept.txt")
	home.Write(kept, "from before")

	out, err := home.Command(home.Dir, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "uninstall").CombinedOutput()
	if err == nil {
		t.Error("uninstall succeeded")
	}
	wantContains(t, "its output", string(out), "still installed for a project", "--keep-data")
	wantEqual(t, "data from before", home.Read(kept), "from before")
}

func TestMakeSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).Without("go").Without("claude")
	checkout := home.Checkout("retro")

	for _, tt := range []struct {
		args []string
		want string
	}{
		{[]string{"build"}, "Go is needed"},
		{[]string{"demo"}, "Go is needed"},
		{[]string{"test"}, "Go is needed"},
		{[]string{"lint"}, "Go is needed"},
		{[]string{"bench"}, "Go is needed"},
		{[]string{"stress"}, "Go is needed"},
		{[]string{"dist"}, "Go is needed"},
		{[]string{"install", "CLAUDE=true"}, "Go is needed"},
		{[]string{"uninstall"}, "Go is needed"},
	} {
		out, err := home.Command(checkout, "make", tt.args...).CombinedOutput()
		if err == nil {
			t.Errorf("make %v succeeded", tt.args)
		}
		wantContains(t, "make "+tt.args[0], string(out), tt.want)
	}
}

func TestDemoNeedsNoClaudeCode(t *testing.T) {
	t.Parallel()
	home := rig.NewHome(t).WithGo().Without("claude")

	wantContains(t, "make demo's output", home.Run(home.Checkout("retro"), "make", "demo"), batchNudge, "MEMORY.md")
	wantEqual(t, "files left in ~/.claude", readTree(t, filepath.Join(home.Dir, ".claude")), map[string]string{})
}
