package claude

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"retro/internal/atomicfile"
	"retro/internal/host"
	"retro/internal/textfile"
)

// IndexFile is the file of a memory folder that a session is given.
const IndexFile = "MEMORY.md"

// LoadMemory implements [host.MemoryLoader]. Claude Code reads its own folder
// only, so memories from before the person had it are moved there.
func (env Env) LoadMemory(root, workDir string) (host.MemoryIndex, error) {
	own := env.ownMemoryDir(root)
	if !exists(own) || !env.isUsed() {
		return host.MemoryIndex{}, nil
	}
	place := env.memory(root, env.AllSettingsFiles(root, workDir))
	if place.Dir == "" || place.Off != "" || isWithin(place.Dir, own) {
		return host.MemoryIndex{}, nil
	}
	if err := moveMemories(own, place.Dir); err != nil {
		return host.MemoryIndex{}, fmt.Errorf("moving memories from %s to %s: %w", own, place.Dir, err)
	}
	return host.MemoryIndex{}, nil
}

// isWithin reports whether dir is top or lies in it, also by way of a link.
func isWithin(dir, top string) bool {
	want, _ := os.Stat(top)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}

// moveMemories adds one folder's memories to another's, and overwrites none. It
// removes nothing until all is copied, and copying again adds nothing, so a kill does no harm.
func moveMemories(from, to string) error {
	var renamed []string // pairs of links
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == IndexFile {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		saved, err := saveBeside(to, name, data)
		renamed = append(renamed, "]("+name+")", "]("+saved+")")
		return err
	})
	if err != nil {
		return err
	}
	index := filepath.Join(from, IndexFile)
	raw, err := textfile.Read(index)
	if err == nil {
		text, _ := textfile.Decode(raw)
		if err = extendIndex(filepath.Join(to, IndexFile), strings.NewReplacer(renamed...).Replace(text)); err == nil {
			err = os.Remove(index) // first, so that no later try finds it without its files
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(from)
}

// saveBeside saves a file in dir, under a numbered name if another has its own.
func saveBeside(dir, name string, data []byte) (saved string, err error) {
	saved, extension := name, path.Ext(name)
	for n := 2; ; n++ {
		there, err := os.ReadFile(filepath.Join(dir, saved))
		if errors.Is(err, fs.ErrNotExist) {
			return saved, atomicfile.WriteShared(filepath.Join(dir, saved), data)
		}
		if err != nil || bytes.Equal(there, data) {
			return saved, err
		}
		saved = strings.TrimSuffix(name, extension) + "-" + strconv.Itoa(n) + extension
	}
}

// extendIndex appends the lines that an index lacks.
func extendIndex(file, more string) error {
	raw, err := textfile.Read(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, encoding := textfile.Decode(raw)
	has := map[string]bool{}
	for line := range strings.Lines(text) {
		has[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(more) {
		if !has[strings.TrimSpace(line)] {
			added.WriteString(line)
		}
	}
	if added.Len() == 0 {
		return nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += textfile.LineEnd(text)
	}
	return atomicfile.WriteShared(file, encoding.Encode(text+added.String()))
}
