// Package config resolves retro's settings. A variable beats the project's
// file, which beats the person's file, which beats the default. A bad file or
// value is reported and leaves the layers below it in force.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"retro/internal/claude"
	"retro/internal/rawjson"
	"retro/internal/textfile"
)

// FileName is the name of a settings file.
const FileName = "retro.config.json"

// Settings are the values in force for one project.
type Settings struct {
	Enabled          bool
	BatchMinSessions int
	BatchMinDays     int
	BatchMaxSessions int
	MaxOutput        int

	// Problems names each file or value that was ignored, and why.
	Problems []string
}

func (s *Settings) fields() []field {
	return []field{
		{key: "enabled", on: &s.Enabled},
		{key: "batch_min_sessions", number: &s.BatchMinSessions},
		{key: "batch_min_days", number: &s.BatchMinDays},
		{key: "batch_max_sessions", number: &s.BatchMaxSessions, least: 1},
		{key: "max_output", number: &s.MaxOutput},
	}
}

// Defaults returns the settings of someone who has set nothing.
func Defaults() Settings {
	return Settings{Enabled: true, BatchMinSessions: 3, BatchMinDays: 7, BatchMaxSessions: 12, MaxOutput: 2000}
}

// Load returns the settings for the project at root.
func Load(env claude.Env, root string) Settings {
	s := Defaults()
	fields := s.fields()
	if dir := env.ConfigDir(); dir != "" {
		s.readFile(filepath.Join(dir, "retro", FileName), fields)
	}
	if root != "" {
		s.readFile(filepath.Join(root, FileName), fields)
	}
	for _, f := range fields {
		name := "RETRO_" + strings.ToUpper(f.key)
		if value := env(name); value != "" {
			s.report(name, f.set(value))
		}
	}
	return s
}

func (s *Settings) readFile(path string, fields []field) {
	raw, err := textfile.Read(path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.Problems = append(s.Problems, err.Error())
		}
		return
	}
	text, _ := textfile.Decode(raw)
	if text = strings.TrimSpace(textfile.PlainJSON(text)); text == "" {
		return
	}
	rest, err := rawjson.Fields(text, func(string, rawjson.Value) {})
	if err == nil && rest != "" {
		err = errors.New("there is text after the closing brace")
	}
	if err != nil {
		s.report(path, fmt.Errorf("%w, so the file is ignored", err))
		return
	}
	rawjson.Value(text).Each(func(key string, v rawjson.Value) {
		if v != "null" && !strings.HasPrefix(key, "$") {
			s.report(path, setKey(fields, key, v))
		}
	})
}

func (s *Settings) report(source string, err error) {
	if err != nil {
		s.Problems = append(s.Problems, source+": "+err.Error())
	}
}

// DataDir returns the data folder.
func DataDir(env claude.Env) (string, error) {
	for _, name := range [...]string{"RETRO_DATA_DIR", "CLAUDE_PLUGIN_DATA"} {
		if dir := env(name); dir != "" {
			return dir, nil
		}
	}
	if dir := env.ConfigDir(); dir != "" {
		return filepath.Join(dir, "plugins", "data", "retro-retro"), nil
	}
	return "", errors.New("cannot tell where the data folder is: set HOME or RETRO_DATA_DIR")
}
