package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"retro/internal/atomicfile"
	"retro/internal/host"
	"retro/internal/host/program"
)

// An OtherProfile is a settings folder that has retro, and that this run's variables do not choose.
type OtherProfile struct {
	host.Profile
	Host      string // its name
	IsDefault bool
}

// profiles are the settings folders that install has registered with, by host id.
// A host's default one is not listed, since it can be found without the variables that install had.
type profiles map[string][]string

func (m Machine) profilesFile() string {
	return filepath.Join(filepath.Dir(m.pluginDir()), "profiles.json")
}

func (m Machine) readProfiles() (profiles, error) {
	var known profiles
	data, err := os.ReadFile(m.profilesFile())
	if err == nil {
		err = json.Unmarshal(data, &known)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("correct or delete %s: %w", m.profilesFile(), err)
	}
	if known == nil {
		known = profiles{}
	}
	return known, nil
}

// noteProfiles adds the settings folders that this run's variables choose.
func (m Machine) noteProfiles(targets []target) error {
	known, err := m.readProfiles()
	if err != nil {
		return err
	}
	for _, t := range targets {
		if h, ok := t.Installer.(host.Profiler); ok {
			dir := program.Abs(h.Profile(m.Env).Dir)
			if dir != h.Profile(m.homeOnly).Dir && !slices.Contains(known[t.id], dir) {
				known[t.id] = append(known[t.id], dir)
			}
		}
	}
	if len(known) == 0 {
		return nil
	}
	data, _ := json.Marshal(known) // strings always encode
	return atomicfile.Write(m.profilesFile(), data, 0o644)
}

// otherProfiles asks a host about each folder, since retro may have left it in another way.
func (m Machine) otherProfiles(t target, known profiles) (others []OtherProfile) {
	h, ok := t.Installer.(host.Profiler)
	if !ok {
		return nil
	}
	current := h.Profile(m.Env)
	others = []OtherProfile{{h.Profile(m.homeOnly), t.name, true}}
	for _, dir := range known[t.id] {
		env := func(key string) string {
			if key == current.Variables[0] {
				return dir
			}
			return m.homeOnly(key)
		}
		others = append(others, OtherProfile{h.Profile(env), t.name, false})
	}
	return slices.DeleteFunc(others, func(p OtherProfile) bool { return !p.IsInstalled || p.Dir == program.Abs(current.Dir) })
}

// homeOnly is the environment in which each host uses its default folder.
func (m Machine) homeOnly(key string) string {
	if key == "HOME" || key == "USERPROFILE" {
		return m.Env(key)
	}
	return ""
}
