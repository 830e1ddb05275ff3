package stress

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/sim/simtest"
)

// The person's settings before and after an install.
const (
	ownSettings       = "{\r\n\t\"z\": 1.50,\r\n\t\"a\": [1,  2]\r\n}\r\n"
	installedSettings = "{\r\n\t\"z\": 1.50,\r\n\t\"a\": [1,  2],\r\n\t\"enabledPlugins\": {\"retro@retro\": true}\r\n}\r\n"
)

// standIns are the hosts' programs. Like the real one, claude reformats the settings whenever it saves them.
var standIns = map[string]string{
	"claude": `save() { echo "{\"a\":[1,2],\"enabledPlugins\":{$1},\"z\":1.5}" > "$HOME/.claude/$$" && mv "$HOME/.claude/$$" "$HOME/.claude/settings.json"; }
case "$2" in
list) if grep -q retro@retro "$HOME/.claude/settings.json"; then echo '[{"id":"retro@retro","scope":"user"}]'; else echo '[]'; fi ;;
install) save '"retro@retro":true' ;;
uninstall) save '' ;;
esac`,
	"codex":    `[ "$2" != add ] || echo '[plugins."retro@retro"]' > "$HOME/.codex/config.toml"`,
	"opencode": `echo 2.2.5`,
}

// unpack makes a release from which children then run, and puts the stand-ins alone on their PATH.
func (w *world) unpack() {
	release := filepath.Join(w.Home, "release")
	for _, name := range []string{"skills/retro/SKILL.md", "opencode/index.js", ".codex-plugin/plugin.json"} {
		simtest.Write(w.t, filepath.Join(release, name), "new")
	}
	w.bin, w.Vars["PATH"] = filepath.Join(release, "bin"), filepath.Join(w.Home, "hosts")
	simtest.Must(w.t, os.CopyFS(w.bin, os.DirFS(binDir)))
	for name, script := range standIns {
		path := filepath.Join(w.Vars["PATH"], name)
		simtest.Write(w.t, path, "#!/bin/sh\nPATH='"+os.Getenv("PATH")+"'\n"+script+"\n")
		simtest.Must(w.t, os.Chmod(path, 0o700))
	}
}

func TestAKilledInstallLeavesAPluginAndIsFinishedByTheNext(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		w.unpack()
		plugin, settings := filepath.Join(w.Home, ".local", "lib", "retro", "plugin"), filepath.Join(w.Home, ".claude", "settings.json")
		kept := []string{"bin/retro-hook", "bin/retro-mcp", "opencode/index.js", "skills/retro/SKILL.md"}
		for _, name := range append(kept, "dropped/file") {
			simtest.Write(w.t, filepath.Join(plugin, name), "old")
		}
		simtest.Write(w.t, settings, ownSettings)
		simtest.Write(w.t, filepath.Join(w.Home, ".codex", "config.toml"), "")
		loader := filepath.Join(w.Home, ".config", "opencode", "plugins", "retro", "index.js")
		simtest.Must(w.t, os.MkdirAll(filepath.Dir(loader), 0o700))

		killed := k.run(w, w.command("retro-mcp", nil, "install"))
		release := w.sizes(filepath.Dir(w.bin))
		left := w.sizes(plugin)
		for _, name := range kept { // sessions may be running them
			if left[name] != release[name] && left[name] != int64(len("old")) {
				w.t.Errorf("%s has %d bytes, and is neither the old file nor the new one", name, left[name])
			}
		}

		w.run("install")
		simtest.Equal(w.t, w.sizes(plugin), release)
		simtest.Equal(w.t, w.read(settings), installedSettings)
		simtest.Contains(w.t, w.read(filepath.Join(w.Home, ".codex", "config.toml")), "retro@retro")
		simtest.Contains(w.t, w.read(loader), "/plugin/opencode/index.js")
		for name := range w.sizes(w.Home) {
			if strings.HasSuffix(name, ".before-retro") || strings.Contains(name, "plugin.new") {
				w.t.Errorf("%s was left behind", name)
			}
		}
		return killed
	})
}

// sizes returns the size of each file under dir.
func (w *world) sizes(dir string) map[string]int64 {
	sizes := map[string]int64{}
	simtest.Must(w.t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil { // a stand-in may outlive the kill, and rename its file
				sizes[name] = info.Size()
			}
		}
		return err
	}))
	return sizes
}
