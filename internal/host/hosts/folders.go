package hosts

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"retro/internal/host"
	"retro/internal/host/claude"
	"retro/internal/textfile"
)

// Folders are those of a host that gives retro none. They are the ones that retro
// has, or would have, in Claude Code, so that all of a person's hosts share them.
type Folders struct{ claude claude.Env }

var _ host.SharedFolders = Folders{}

// NewFolders returns the folders for a process that another host than Claude Code started.
func NewFolders(env host.Env) Folders {
	return Folders{func(key string) string {
		if key == "CLAUDE_PLUGIN_DATA" { // Codex sets it to a folder of its own
			return ""
		}
		return env(key)
	}}
}

// DataDir implements [host.Folders].
func (f Folders) DataDir() string { return f.claude.DataDir() }

// UserDir implements [host.Folders].
func (f Folders) UserDir() string { return f.claude.UserDir() }

// ChronicleDir implements [host.Folders].
func (f Folders) ChronicleDir(root string) string { return f.claude.ChronicleDir(root) }

// Memory implements [host.Memory].
func (f Folders) Memory(root, workDir string) host.MemoryPlace { return f.claude.Memory(root, workDir) }

// LoadMemory implements [host.MemoryLoader].
func (f Folders) LoadMemory(root, workDir string) (host.MemoryIndex, error) {
	_, moveErr := f.claude.LoadMemory(root, workDir)
	place := f.Memory(root, workDir)
	if place.Dir == "" || place.Off != "" {
		return host.MemoryIndex{}, moveErr
	}
	raw, err := textfile.Read(filepath.Join(place.Dir, claude.IndexFile))
	if errors.Is(err, fs.ErrNotExist) {
		return host.MemoryIndex{}, moveErr
	}
	text, _ := textfile.Decode(raw)
	text = strings.TrimSpace(withoutComments(textfile.Frontmatter(text).Body))
	loaded := withinLimits(text)
	return host.MemoryIndex{Dir: place.Dir, Text: loaded, IsCut: loaded != text}, errors.Join(moveErr, err)
}

// withoutComments leaves out the comments that start a line, and the empty lines after them.
func withoutComments(text string) string {
	var kept strings.Builder
	for text != "" {
		if strings.HasPrefix(text, "<!--") {
			if _, rest, closed := strings.Cut(text, "-->"); closed {
				text = strings.TrimLeft(rest, "\r\n")
				continue
			}
		}
		line, rest, _ := strings.Cut(text, "\n")
		kept.WriteString(strings.TrimSuffix(line, "\r") + "\n")
		text = rest
	}
	return kept.String()
}

// withinLimits returns the whole lines of an index that Claude Code would load.
func withinLimits(index string) string {
	var lines, chars, end int
	for at, r := range index + "\n" {
		if r == '\n' {
			lines, end = lines+1, at
		}
		chars += utf16.RuneLen(r)
		if lines == host.MaxIndexLines || chars > host.MaxIndexChars {
			break
		}
	}
	return index[:end]
}
