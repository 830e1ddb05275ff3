package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"retro/internal/session"
	"retro/internal/textfile"
)

const (
	// marketplace is the name in the marketplace.json that Codex shares with Claude Code.
	marketplace = session.Plugin
	pluginID    = session.Plugin + "@" + marketplace
)

// settings are the parts of the person's config.toml that bear on retro. Only Codex writes that file.
type settings struct {
	Fallbacks    []string `toml:"project_doc_fallback_filenames"`
	MaxBytes     *int     `toml:"project_doc_max_bytes"`
	Features     struct{ Hooks *bool }
	Marketplaces map[string]struct{ Source string }
	Plugins      map[string]struct{ Enabled *bool }
	Hooks        struct {
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool
		}
	}
}

func (h Host) settingsFile() string { return filepath.Join(h.ConfigDir, "config.toml") }

func (h Host) settings() (s settings, err error) {
	if h.ConfigDir == "" {
		return s, errors.New("cannot tell where Codex's folder is: set HOME or CODEX_HOME")
	}
	data, err := textfile.Read(h.settingsFile())
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	text, _ := textfile.Decode(data)
	err = toml.Unmarshal([]byte(text), &s)
	if wrong, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := wrong.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w", h.settingsFile(), err)
	}
	return s, nil
}

func isOff(setting *bool) bool { return setting != nil && !*setting }
