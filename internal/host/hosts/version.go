package hosts

import (
	"os"
	"path/filepath"

	"retro/internal/rawjson"
)

// PluginVersion returns the version of the plugin in dir, or "". Claude Code's manifest has it for every host.
func PluginVersion(dir string) string {
	manifest, _ := os.ReadFile(filepath.Join(dir, ".claude-plugin", "plugin.json")) // without it there is no version
	return rawjson.Value(manifest).Get("version").Text()
}
