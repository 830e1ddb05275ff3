package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"retro/internal/atomicfile"
	"retro/internal/session"
	"retro/internal/textfile"
)

const (
	// marketplace is the name in the marketplace.json that Codex shares with Claude Code.
	marketplace = session.Plugin
	pluginID    = session.Plugin + "@" + marketplace
)

// settings are the parts of the person's config.toml that bear on retro. Only Codex changes them.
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

// keepSettings notes what Codex drops when it saves the person's settings: their line
// ends, byte order mark and mode. What it returns puts those back.
func (h Host) keepSettings() (restore func() error) {
	file, _ := filepath.EvalSymlinks(h.settingsFile())
	info, statErr := os.Stat(file)
	before, err := textfile.Read(file)
	if statErr != nil || err != nil {
		return func() error { return nil } // there is nothing to keep
	}
	return func() error {
		after, err := textfile.Read(file)
		if err != nil {
			return err
		}
		if bytes.Equal(after, before) {
			return os.Chmod(file, info.Mode().Perm())
		}
		oldText, encoding := textfile.Decode(before)
		newText, _ := textfile.Decode(after)
		return atomicfile.Write(file, encoding.Encode(withLineEndsOf(oldText, newText)), info.Mode().Perm())
	}
}

// withLineEndsOf gives after the line ends of before, and none on its last line if before has none.
func withLineEndsOf(before, after string) string {
	if before != "" && !strings.HasSuffix(before, "\n") {
		after = strings.TrimRight(after, "\r\n")
	}
	end := textfile.LineEnd(before)
	return strings.NewReplacer("\r\n", end, "\n", end).Replace(after)
}

func isOff(setting *bool) bool { return setting != nil && !*setting }
