package claude

import (
	"cmp"

	"retro/internal/host"
	"retro/internal/store"
)

// DataDir implements [host.Folders]. All hosts go by this rule: a folder that
// retro uses stays in use, and the first one is Claude Code's if the person has that.
func (env Env) DataDir() string {
	if dir := env("RETRO_DATA_DIR"); dir != "" {
		return dir
	}
	given := env("CLAUDE_PLUGIN_DATA")
	if given == "" { // or else Claude Code started this process, and has applied its settings
		if dir := env.UserVariable("RETRO_DATA_DIR"); dir != "" {
			return dir
		}
	}
	own, plugins := host.Env(env).OwnDataDir(), cmp.Or(given, env.PluginDataDir())
	if exists(own) {
		// That Claude Code's folder exists says nothing, since Claude Code makes it.
		if store.IsInUse(plugins) {
			return plugins
		}
		return own
	}
	if env.isUsed() {
		return plugins
	}
	return own
}

// UserDir implements [host.Folders]. Retro makes neither folder.
func (env Env) UserDir() string {
	if own := host.Env(env).OwnUserDir(); exists(own) {
		return own
	}
	return env.RetroDir()
}

// ChronicleDir implements [host.Folders].
func (env Env) ChronicleDir(root string) string {
	if env.isUsed() {
		return under(env.ProjectDir(root), "chronicle")
	}
	return under(env.DataDir(), "chronicles", Slug(root))
}

// PluginDataDir is the folder that Claude Code gives to retro@retro, and deletes with it.
func (env Env) PluginDataDir() string {
	return under(env.ConfigDir(), "plugins", "data", "retro-retro")
}

// RetroDir is retro's folder among Claude Code's.
func (env Env) RetroDir() string { return under(env.ConfigDir(), "retro") }

// isUsed reports whether the person has Claude Code, so that its folder may be written to.
func (env Env) isUsed() bool {
	return env("CLAUDE_PLUGIN_DATA") != "" || env("CLAUDE_CONFIG_DIR") != "" || exists(env.ConfigDir())
}
