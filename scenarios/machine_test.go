package scenarios

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"retro/internal/sim/simtest"
)

func (w *world) later(args []string) {
	if days, ok := strings.CutSuffix(args[0], "d"); ok {
		w.host.Now = w.host.Now.AddDate(0, 0, w.number(days))
		return
	}
	d, err := time.ParseDuration(args[0])
	w.ts.Check(err)
	w.host.Now = w.host.Now.Add(d)
}

func (w *world) number(text string) int {
	n, err := strconv.Atoi(text)
	w.ts.Check(err)
	return n
}

func (w *world) project(args []string) {
	w.host.Project = w.ts.MkAbs(args[0])
	w.ts.Check(os.MkdirAll(w.host.Project, 0o700))
	w.exportPaths()
}

func (w *world) setenv(args []string) {
	for _, arg := range args {
		key, value := w.pair(arg)
		w.host.Vars[key] = value
	}
	w.exportPaths()
}

func (w *world) let(args []string) {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	w.ts.Check(err)
	w.ts.Setenv(args[0], text)
}

func (w *world) write(args []string) {
	w.writeFile(args[0], strings.Join(args[1:], "\n")+"\n")
}

func (w *world) appendLines(args []string) {
	w.writeFile(args[0], w.ts.ReadFile(args[0])+strings.Join(args[1:], "\n")+"\n")
}

func (w *world) replace(args []string) {
	file, from, to := args[0], args[1], args[2]
	text := w.ts.ReadFile(file)
	w.expect(strings.Contains(text, from), "no %q in:\n%s", from, text)
	w.writeFile(file, strings.Replace(text, from, to, 1))
}

func (w *world) writeFile(file, text string) {
	path := w.ts.MkAbs(file)
	w.ts.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	w.ts.Check(os.WriteFile(path, []byte(text), 0o600))
}

func (w *world) program(args []string) { w.writeProgram(args[0], args[1]) }

func (w *world) writeProgram(file, line string) {
	// A process that another script forked meanwhile would hold the file open
	// for writing, and running it would fail with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	w.writeFile(file, "#!/bin/sh\necho '"+strings.ReplaceAll(line, "'", `'\''`)+"'\n")
	w.ts.Check(os.Chmod(w.ts.MkAbs(file), 0o700))
}

// install leaves what Claude Code has after installing the plugin. Its programs
// are stand-ins, since the self-check asks them only for their versions.
func (w *world) install([]string) {
	plugin := filepath.Join(w.host.Home, "plugin")
	w.writeFile(filepath.Join(plugin, ".claude-plugin", "plugin.json"), `{"name":"retro","version":"1.2.3"}`)
	w.writeProgram(filepath.Join(plugin, "bin", "retro-hook"), "retro-hook dev")
	w.writeProgram(filepath.Join(plugin, "bin", "retro-mcp"), "retro-mcp dev")
	w.writeFile(filepath.Join(w.host.Home, ".claude", "plugins", "installed_plugins.json"),
		fmt.Sprintf(`{"plugins":{"retro@retro":[{"installPath":%q,"lastUpdated":%q}]}}`, plugin, w.host.Now.Format(time.RFC3339)))
	w.writeFile(filepath.Join(w.host.Home, ".claude", "settings.json"), `{"enabledPlugins":{"retro@retro":true}}`)
	w.host.Vars["CLAUDE_PLUGIN_ROOT"] = plugin
	w.ts.Setenv("PLUGIN", plugin)
}

func (w *world) files(args []string) {
	var out strings.Builder
	files := simtest.Files(w.tb, w.ts.MkAbs(args[0]))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&out, "== %s\n%s\n", name, files[name])
	}
	w.print(out.String(), "")
}

func (w *world) faults([]string) { w.print(simtest.TakeFaults(w.host), "") }
