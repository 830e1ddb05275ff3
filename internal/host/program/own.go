package program

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"retro/internal/host"
	"retro/internal/version"
)

// Reinstall is the fix for a plugin that is missing or damaged.
const Reinstall = "Run make install in retro's checkout, or bin/retro-mcp install in an unpacked release. Your data is kept."

// Server returns the path of retro-mcp in a plugin's folder.
func Server(dir string) string { return own(dir, "retro-mcp") }

func hook(dir string) string { return own(dir, "retro-hook") }

func own(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, "bin", name)
}

// HookVersion returns how a plugin's hook answers its host's query for the version, or "" if it fails.
func (r Runner) HookVersion(ctx context.Context, dir, query string, args ...string) string {
	out, _ := r.Run(ctx, query, hook(dir), args...)
	return versionIn(out)
}

// Problems returns what a plugin's versions show to be wrong with it, if anything.
// fix is for a program that does not run, and restart has the host load a new one.
func Problems(dir string, v host.Versions, fix, restart string) []host.Problem {
	missing := func(path string) []host.Problem {
		return []host.Problem{{Kind: "binary_missing", What: path + " is missing, or does not run.", Fix: fix}}
	}
	switch {
	case v.Hook == "":
		return missing(hook(dir))
	case v.Server == "":
		return missing(Server(dir))
	case v.Hook != v.Server || v.Hook != v.Plugin && v.Hook != version.Dev:
		return []host.Problem{{
			Kind: "version_mismatch",
			What: fmt.Sprintf("The versions in %s differ: retro-hook is %.30s, retro-mcp %.30s, and the manifest %.30s.", dir, v.Hook, v.Server, v.Plugin),
			Fix:  Reinstall + " " + restart,
		}}
	}
	return nil
}
