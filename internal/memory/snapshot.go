package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/redact"
)

// maxDepth is how many levels of subfolders are searched for memories.
const maxDepth = 3

// A snapshot is a folder and its journal, read once. Planning a change makes it
// in the snapshot, so each change of a set sees the ones before it.
type snapshot struct {
	Folder
	memories map[string]*memoryFile
	history  history

	index     *index
	indexPath string   // where MEMORY.md is, or leads if it is a symbolic link
	indexWas  *version // as it was read
	indexErr  error    // why it could not be read
	hasIndex  bool     // the file exists, even if it is empty
}

func (f Folder) read() (*snapshot, error) {
	if f.Dir == "" || f.Journal == "" {
		return nil, errors.New("the memory folder or the folder for its journal is unknown")
	}
	s := &snapshot{Folder: f, memories: map[string]*memoryFile{}}
	if err := s.readMemories("."); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the memory folder: %w", err)
	}
	s.indexErr = s.readIndex()
	text, _ := s.indexWas.decode()
	s.index, s.hasIndex = parseIndex(text), s.indexWas != nil

	var err error
	s.history, err = f.readHistory()
	return s, err
}

// readMemories does not follow links to folders, so every name stays inside.
func (s *snapshot) readMemories(dir string) error {
	entries, err := os.ReadDir(s.path(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		file := path.Join(dir, entry.Name())
		name, isMemory := strings.CutSuffix(file, extension)
		switch {
		case strings.HasPrefix(entry.Name(), "."), strings.EqualFold(entry.Name(), indexFile):
		case isMemory:
			content, err := readText(s.path(file))
			if content == nil && err == nil {
				err = &fs.PathError{Op: "read", Path: s.path(file), Err: fs.ErrNotExist}
			}
			n := newMemoryFile(name, content)
			n.err, n.linked = err, entry.Type()&fs.ModeSymlink != 0
			s.memories[name] = n
		case entry.IsDir() && strings.Count(file, "/") < maxDepth:
			_ = s.readMemories(file) // an unreadable subfolder is skipped, since Claude Code cannot read it either
		}
	}
	return nil
}

func (s *snapshot) readIndex() error {
	s.indexPath = s.path(indexFile)
	if target, err := os.Readlink(s.indexPath); err == nil {
		resolved, err := filepath.EvalSymlinks(s.indexPath)
		if err != nil || !strings.EqualFold(filepath.Ext(resolved), extension) {
			return fmt.Errorf("%s is a link to %s, which is not a Markdown file", s.indexPath, redact.Visible(target))
		}
		s.indexPath = resolved
	}
	content, err := readText(s.indexPath)
	if text, _ := content.decode(); strings.Contains(text, "\x00") {
		return fmt.Errorf("%s is not text in UTF-8 or UTF-16", s.indexPath)
	}
	s.indexWas = content
	return err
}

// indexNow returns MEMORY.md as the changes planned so far leave it.
func (s *snapshot) indexNow() *version {
	switch {
	case !s.hasIndex:
		return nil
	case s.indexWas == nil:
		return &version{Data: rawString(s.index.String()), Mode: s.newMode()}
	}
	return s.indexWas.withText(s.index.String())
}

// newMode returns the mode of a new file: as readable as the index is.
func (s *snapshot) newMode() fs.FileMode {
	if s.indexWas == nil {
		return 0o600
	}
	return 0o600 | s.indexWas.Mode&0o066
}

func (s *snapshot) sorted() []*memoryFile {
	return slices.SortedFunc(maps.Values(s.memories), func(a, b *memoryFile) int { return strings.Compare(a.name, b.name) })
}

// file returns the content of the memory called name, or nil.
func (s *snapshot) file(name string) *version {
	if n := s.memories[name]; n != nil {
		return n.file
	}
	return nil
}

// changeable returns the memory called name, or says why there is none to change.
func (s *snapshot) changeable(name string) (*memoryFile, error) {
	n := s.memories[name]
	switch {
	case n == nil:
		hint := "list_memories gives the names"
		if meant := s.byTitle(strings.TrimSuffix(name, extension)); meant != "" {
			hint = fmt.Sprintf("did you mean %q?", meant)
		}
		return nil, fmt.Errorf("there is no memory named %q: %s", excerpt(name, maxName), hint)
	case n.linked:
		return nil, fmt.Errorf("%q is a symbolic link, and retro changes no memory outside the folder: edit the file it leads to by hand", name)
	case n.err != nil:
		return nil, fmt.Errorf("%w: change it by hand", n.err)
	}
	return n, nil
}
