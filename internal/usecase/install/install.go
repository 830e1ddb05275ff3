// Package install keeps one copy of the built plugin, and registers it with the person's hosts.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"retro/internal/host"
)

// A Machine is where retro is installed.
type Machine struct {
	Env   host.Env
	Hosts []host.Host
	Only  host.Host // if nil, every host that is found
}

// A Result is what came of installing or uninstalling.
type Result struct {
	Home   string         // the person's home folder
	Plugin string         // the plugin's folder
	Hosts  []Outcome      // one host's failure is here, and does not stop the others
	UsedBy []string       // after uninstalling, the names of the hosts for which the plugin is kept
	Others []OtherProfile // and which of their other settings folders have it
}

// Failed returns the names of the hosts that failed.
func (r Result) Failed() (names []string) {
	for _, h := range r.Hosts {
		if h.Err != nil {
			names = append(names, h.Name)
		}
	}
	return names
}

// An Outcome is what came of it in one host.
type Outcome struct {
	host.Installation
	Name string
	Err  error
}

type target struct {
	host.Installer
	id, name string
}

// Install copies the plugin that program belongs to, and registers the copy.
func (m Machine) Install(ctx context.Context, program string) (Result, error) {
	source, err := pluginOf(program)
	if err != nil {
		return Result{}, err
	}
	targets, err := m.targets(target.IsPresent)
	if err != nil {
		return Result{}, err
	}
	dir, unlock, err := m.lock()
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	if err := m.noteProfiles(targets); err != nil { // first, so that a kill leaves no registration unnoted
		return Result{}, err
	}
	if err := update(dir, source); err != nil {
		return Result{}, fmt.Errorf("copying the plugin to %s: %w", dir, err)
	}
	result := Result{Home: m.Env.Home(), Plugin: dir}
	for _, t := range targets {
		done, err := t.Install(ctx, dir)
		result.Hosts = append(result.Hosts, Outcome{done, t.name, err})
	}
	return result, nil
}

// Uninstall takes retro out of the hosts, and deletes the plugin once none has it, in any profile. It deletes no data.
func (m Machine) Uninstall(ctx context.Context) (Result, error) {
	targets, err := m.targets(func(t target) bool { return t.IsPresent() || t.IsInstalled() })
	if err != nil && (m.Only != nil || !m.hasPlugin()) { // the plugin can outlive every host
		return Result{}, err
	}
	dir, unlock, err := m.lock()
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	known, err := m.readProfiles()
	if err != nil {
		return Result{}, err
	}
	result, failed := Result{Home: m.Env.Home(), Plugin: dir}, map[string]bool{}
	for _, t := range targets {
		done, err := t.Uninstall(ctx)
		result.Hosts, failed[t.id] = append(result.Hosts, Outcome{done, t.name, err}), err != nil
	}
	for _, t := range m.all() {
		others := m.otherProfiles(t, known)
		result.Others = append(result.Others, others...)
		if failed[t.id] || t.IsInstalled() || len(others) > 0 {
			result.UsedBy = append(result.UsedBy, t.name)
		}
	}
	if len(result.UsedBy) > 0 {
		return result, nil
	}
	builds := filepath.Join(m.Env.OwnCacheDir(), "builds") // of a checkout's launchers
	if err := errors.Join(os.RemoveAll(builds), os.RemoveAll(stagingDir(dir)), os.RemoveAll(dir), os.RemoveAll(m.profilesFile())); err != nil {
		return result, fmt.Errorf("delete %s by hand, once no session runs it: %w", dir, err)
	}
	return result, nil
}

func (m Machine) all() (all []target) {
	for _, h := range m.Hosts {
		if installer, ok := h.(host.Installer); ok {
			all = append(all, target{installer, h.HostID(), h.Name()})
		}
	}
	return all
}

// targets returns the hosts to work on. It is an error if none is found.
func (m Machine) targets(isFound func(target) bool) (found []target, err error) {
	var missing []string
	for _, t := range m.all() {
		switch {
		case m.Only != nil && m.Only.HostID() != t.id:
		case isFound(t):
			found = append(found, t)
		default:
			missing = append(missing, t.name)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no host was found: retro looked for %s. Install one, or put its program on the PATH", strings.Join(missing, ", "))
	}
	return found, nil
}

// pluginDir belongs to no host, and follows no variable, so that every run finds the same one.
func (m Machine) pluginDir() string {
	return filepath.Join(m.Env.Home(), ".local", "lib", "retro", "plugin")
}

func (m Machine) hasPlugin() bool {
	_, err := os.Stat(m.pluginDir())
	return err == nil
}

// lock keeps other installs and uninstalls away from the plugin's folder, which it returns.
func (m Machine) lock() (dir string, unlock func(), err error) {
	if dir = m.pluginDir(); !filepath.IsAbs(dir) {
		return "", nil, errors.New("cannot tell where the plugin belongs: set HOME")
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", nil, err
	}
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return "", nil, err
	} else if !locked {
		return "", nil, errors.New("another install or uninstall is running: try again when it is done")
	}
	return dir, func() {
		_ = lock.Unlock()
		if !m.hasPlugin() { // leave nothing behind, but nothing depends on it
			_, _ = os.Remove(lock.Path()), os.Remove(filepath.Dir(dir))
		}
	}, nil
}
