// Package config resolves retro's settings. A variable beats the project's
// file, which beats the person's file, which beats the default. A bad file or
// value is reported and leaves the layers below it in force, unless it
// may be the one that switches retro off.
package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/host"
)

// FileName is the name of a settings file.
const FileName = "retro.config.json"

// DefaultRetentionDays is retention_days where nothing sets it.
const DefaultRetentionDays = 30

// Settings are the values in force for one project. docs/settings.md explains each.
type Settings struct {
	Enabled          bool
	BatchMinSessions int
	BatchMinDays     int
	BatchMaxSessions int
	MaxOutput        int
	RetentionDays    int
	KeepSessions     bool
	HalfLife         int
	ProposeLimit     int
	ExtractLimit     int
	MaxInput         int
	Model            string
	AutoExtract      bool
	Dir, Prompts     string // from the project's root, or absolute
	Recall           bool
	Chronicle        bool
	IntervalMS       int
	HeartbeatMS      int

	// UserDir is the folder of the person's own settings and prompts, or "".
	UserDir string
	// Problems names each file or value that was ignored, and why.
	Problems []string
	// Doubt is the problem for which Enabled is false, if it is not by a setting.
	Doubt string
	// File and UserFile are the project's settings file and the person's, if they exist.
	File, UserFile string
	set            []Setting // in the order read, so the last of a key is in force
}

func (s *Settings) fields() []field {
	return []field{
		{key: "enabled", on: &s.Enabled},
		{key: "batch_min_sessions", number: &s.BatchMinSessions},
		{key: "batch_min_days", number: &s.BatchMinDays},
		{key: "batch_max_sessions", number: &s.BatchMaxSessions, least: 1},
		{key: "max_output", number: &s.MaxOutput},
		{key: "retention_days", number: &s.RetentionDays, least: 1},
		{key: "keep_sessions", on: &s.KeepSessions},
		{key: "half_life", number: &s.HalfLife, least: 1},
		{key: "propose_limit", number: &s.ProposeLimit, least: 1},
		{key: "extract_limit", number: &s.ExtractLimit},
		{key: "max_input", number: &s.MaxInput, least: 1000},
		{key: "model", word: &s.Model},
		{key: "auto_extract", on: &s.AutoExtract},
		{key: "dir", path: &s.Dir},
		{key: "prompts", path: &s.Prompts},
		{key: "recall", on: &s.Recall},
		{key: "chronicle", on: &s.Chronicle},
		{key: "interval_ms", number: &s.IntervalMS},
		{key: "heartbeat_ms", number: &s.HeartbeatMS},
	}
}

// A Source is where settings come from, besides a project's own file.
type Source struct {
	Env     host.Env
	Folders host.Folders

	variables     func(key string) string // if nil, those of Env
	keepSessions  bool                    // in place of the default
	retentionDays int                     // likewise, if it is longer
}

// WithVariables returns the source with other variables than the process's, given by their settings' keys.
func (src Source) WithVariables(values map[string]string) Source {
	src.variables = func(key string) string { return values[key] }
	return src
}

// Assuming returns the source with other defaults for retention, as far as they keep more.
func (src Source) Assuming(keepSessions bool, retentionDays int) Source {
	src.keepSessions, src.retentionDays = keepSessions, retentionDays
	return src
}

// DataDir returns the data folder.
func (src Source) DataDir() (string, error) {
	dir := cmp.Or(src.Env("RETRO_DATA_DIR"), src.Folders.DataDir())
	if dir == "" {
		return "", errors.New("cannot tell where the data folder is: set HOME or RETRO_DATA_DIR")
	}
	return dir, nil
}

// Load returns a project's settings. Its file is that of the first of the
// folders that has one, so give a linked worktree before the project's root.
func (src Source) Load(folders ...string) Settings {
	return src.layered(func(s *Settings, fields []field) {
		for i, folder := range folders {
			if folder == "" || slices.Contains(folders[:i], folder) {
				continue
			}
			if path := filepath.Join(folder, FileName); s.readFile(path, Project, fields) {
				s.File = path
				return
			}
		}
	})
}

// With returns the settings that a project's file would give, if it held raw.
func (src Source) With(raw []byte) Settings {
	return src.layered(func(s *Settings, fields []field) { s.parse(raw, FileName, Project, fields) })
}

func (src Source) layered(applyProject func(*Settings, []field)) Settings {
	s := Settings{
		Enabled: true, BatchMinSessions: 3, BatchMinDays: 7, BatchMaxSessions: 12, MaxOutput: 2000,
		RetentionDays: max(DefaultRetentionDays, src.retentionDays), KeepSessions: src.keepSessions,
		HalfLife: 10, ProposeLimit: 10, ExtractLimit: 8, MaxInput: 32_000, Dir: ".retro", Recall: true, Chronicle: true, HeartbeatMS: 60_000,
		UserDir: src.Folders.UserDir(),
	}
	fields := s.fields()
	if path := filepath.Join(s.UserDir, FileName); s.UserDir != "" && s.readFile(path, User, fields) {
		s.UserFile = path
	}
	applyProject(&s, fields)
	for _, f := range fields {
		name := "RETRO_" + strings.ToUpper(f.key)
		value := src.Env(name)
		if src.variables != nil {
			value = src.variables(f.key)
		}
		if value != "" {
			s.apply(f, value, Variable, name)
		}
	}
	if s.Prompts == "" {
		s.Prompts = filepath.Join(s.Dir, "prompts")
	}
	return s
}

func (s *Settings) apply(f field, value string, layer Layer, source string) {
	switch err := f.set(value, layer == Project); {
	case err != nil && f.on == &s.Enabled:
		s.doubt(source+": "+err.Error(), source, layer)
		return
	case err != nil:
		s.report(source, err)
		return
	case f.on == &s.Enabled:
		s.Doubt = ""
	}
	s.set = append(s.set, Setting{f.key, f.String(), layer, source})
}

func (s *Settings) report(source string, err error) {
	s.Problems = append(s.Problems, source+": "+err.Error())
}

// Home is the person's home folder, or "".
func (src Source) Home() string { return src.Env.Home() }
