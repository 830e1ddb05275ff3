package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"retro/internal/atomicfile"
	"retro/internal/host"
)

// The loader is the one file that retro puts into OpenCode's folder, so that the
// person's settings stay untouched. Unlike a symbolic link it works on Windows.
// It is in a folder of its own, where version 1 does not look.
const (
	loaderStart = "// Written by retro-mcp install, and removed by retro-mcp uninstall.\nexport { default } from \""
	loaderEnd   = "\"\n"
	entryPoint  = "/opencode/index.js"
)

const restart = "Restart OpenCode, and its background service if that runs: opencode service restart"

var errForeign = errors.New("retro did not write it, so it stays; move it away and try again")

// loader is the file's path, or "" if there is no home folder.
func (h Host) loader() string {
	if h.Env.ConfigDir() == "" {
		return ""
	}
	return filepath.Join(h.Env.ConfigDir(), "plugins", "retro", "index.js")
}

func loaderText(dir string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + entryPoint}
	return loaderStart + address.String() + loaderEnd
}

// installedDir returns the plugin's folder that the loader names.
func (h Host) installedDir() (string, error) {
	text, err := os.ReadFile(h.loader())
	if err != nil {
		return "", err
	}
	rest, isOurs := strings.CutPrefix(string(text), loaderStart)
	address, err := url.Parse(strings.TrimSuffix(rest, loaderEnd))
	if !isOurs || err != nil {
		return "", fmt.Errorf("%s: %w", h.loader(), errForeign)
	}
	dir := filepath.FromSlash(strings.TrimSuffix(address.Path, entryPoint))
	if len(dir) > 1 && filepath.VolumeName(dir[1:]) != "" {
		dir = dir[1:]
	}
	return dir, nil
}

// IsPresent implements [host.Installer].
func (h Host) IsPresent() bool {
	return h.client() != "" || exists(h.Env.ConfigDir()) || exists(h.Env.Database())
}

// IsInstalled implements [host.Installer].
func (h Host) IsInstalled() bool {
	_, err := h.installedDir()
	return err == nil
}

// Profile implements [host.Profiler].
func (h Host) Profile(env host.Env) host.Profile {
	h = New(env, h.SharedFolders)
	return host.Profile{Dir: h.Env.ConfigDir(), Variables: []string{"OPENCODE_CONFIG_DIR", "XDG_CONFIG_HOME"}, IsInstalled: h.IsInstalled()}
}

// Install implements [host.Installer].
func (h Host) Install(ctx context.Context, dir string) (done host.Installation, err error) {
	if h.loader() == "" {
		return done, errors.New("OpenCode's folder is unknown, since HOME is not set")
	}
	if _, err := os.Stat(filepath.Join(dir, entryPoint)); err != nil {
		return done, fmt.Errorf("%s is not a complete plugin: %w", dir, err)
	}
	switch current, err := h.installedDir(); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return done, err
	case current == dir:
		done.Did = []string{"Kept " + h.loader() + ", which loads retro from " + dir + "."}
	default:
		if err := os.MkdirAll(filepath.Dir(h.loader()), 0o755); err != nil {
			return done, err
		}
		if err := atomicfile.Write(h.loader(), []byte(loaderText(dir)), 0o644); err != nil {
			return done, err
		}
		done.Did = []string{"Wrote " + h.loader() + ", which loads retro from " + dir + "."}
	}
	done.ToDo = []string{restart}
	if problem, old := h.Outdated(h.runner().Version(ctx, h.client())); old {
		done.ToDo = []string{problem.What + " " + problem.Fix}
	}
	return done, nil
}

// Uninstall implements [host.Installer].
func (h Host) Uninstall(context.Context) (host.Installation, error) {
	_, err := h.installedDir()
	if errors.Is(err, fs.ErrNotExist) {
		return host.Installation{}, nil
	}
	if err == nil {
		err = os.Remove(h.loader())
	}
	if err != nil {
		return host.Installation{}, err
	}
	_ = os.Remove(filepath.Dir(h.loader())) // it stays if the person has put something into it
	return host.Installation{Did: []string{"Removed " + h.loader() + "."}, ToDo: []string{restart}}, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
