package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/atomicfile"
	"retro/internal/project"
	"retro/internal/textfile"
)

const (
	openDir    = "lessons"
	archiveDir = "archive"
	gitignore  = "# Lessons and prompts are meant to be committed. These are not.\nprompts/updates/\n" + atomicfile.TempPattern + "\n"
)

// A Shelf is the lessons of one project, as they were when it was opened.
type Shelf struct {
	Lessons []*Lesson
	Broken  []Broken

	root, dir string
}

// A Broken file is left as it is, and stops nothing else.
type Broken struct {
	Path string
	Err  error
	text string
}

func (b Broken) String() string {
	return b.Path + " is ignored: " + strings.Join(strings.Fields(b.Err.Error()), " ")
}

// Open reads the lessons in dir, which is given from the project's root and need not exist.
func Open(root, dir string) *Shelf {
	s := &Shelf{root: root, dir: dir}
	for _, name := range [...]string{openDir, archiveDir} {
		folder, err := project.Inside(root, filepath.Join(dir, name))
		var entries []os.DirEntry
		if err == nil {
			entries, err = os.ReadDir(folder)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.Broken = append(s.Broken, Broken{Path: filepath.Join(root, dir, name), Err: err})
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".md") && name[0] != '.' && !strings.EqualFold(name, "README.md") {
				s.read(filepath.Join(folder, name), entry)
			}
		}
	}
	return s
}

func (s *Shelf) read(path string, entry fs.DirEntry) {
	raw, err := []byte(nil), error(textfile.ErrNotRegular)
	if entry.Type().IsRegular() { // a link may have come with a clone, and lead anywhere
		raw, err = textfile.Read(path)
	}
	var l *Lesson
	if err == nil {
		l, err = parse(path, raw)
	}
	if err != nil {
		s.Broken = append(s.Broken, Broken{path, err, string(raw)})
		return
	}
	// A merge can leave a lesson both open and archived. The one that got further counts.
	at := slices.IndexFunc(s.Lessons, func(other *Lesson) bool { return strings.EqualFold(other.ID, l.ID) })
	if at < 0 {
		s.Lessons = append(s.Lessons, l)
		return
	}
	if len(l.History) >= len(s.Lessons[at].History) {
		l, s.Lessons[at] = s.Lessons[at], l
	}
	err = fmt.Errorf("%s has the same id: merge the two", s.Lessons[at].Path())
	s.Broken = append(s.Broken, Broken{l.Path(), err, l.file.doc.Front})
}

// Find returns the lesson with an id, or nil.
func (s *Shelf) Find(id string) *Lesson {
	if i := slices.IndexFunc(s.Lessons, func(l *Lesson) bool { return strings.EqualFold(l.ID, id) }); i >= 0 {
		return s.Lessons[i]
	}
	return nil
}

// Problems names each broken file, with the cause.
func (s *Shelf) Problems() (problems []string) {
	for _, b := range s.Broken {
		problems = append(problems, b.String())
	}
	return problems
}

// Blocked returns the fault of the broken file that has the id's name, if there is one.
func (s *Shelf) Blocked(id string) error {
	for _, b := range s.Broken {
		if strings.EqualFold(filepath.Base(b.Path), id+".md") && s.Find(id) == nil {
			return errors.New(b.String())
		}
	}
	return nil
}

// Cites reports whether an open lesson, or a broken one that may be open, has a session as evidence.
func (s *Shelf) Cites(session string) bool {
	for _, l := range s.Lessons {
		for _, e := range l.Evidence {
			if l.Status.IsOpen() && e.Session == session {
				return true
			}
		}
	}
	return slices.ContainsFunc(s.Broken, func(b Broken) bool { return strings.Contains(b.text, session) })
}

// Save writes the lesson if it changed, and moves it to the folder for its status.
// The status in the file is what counts, so a kill between writing and moving
// loses nothing, and the next Save makes the move.
func (s *Shelf) Save(l *Lesson) error {
	now := new(yaml.Node)
	if err := now.Encode(l); err != nil {
		return err
	}
	name := l.ID + ".md"
	if l.file != nil {
		name = filepath.Base(l.file.path)
	}
	folder := archiveDir
	if l.Status.IsOpen() {
		folder = openDir
	}
	changed := l.file == nil || !same(l.file.meant, now)
	if !changed && filepath.Base(filepath.Dir(l.file.path)) == folder {
		return nil
	}
	home, err := project.Inside(s.root, filepath.Join(s.dir, folder, name))
	if err != nil {
		return err
	}
	path := home
	if l.file != nil {
		path = l.file.path
	}
	if changed {
		if err := s.write(l, now, path); err != nil {
			return fmt.Errorf("saving lesson %s: %w", l.ID, err)
		}
	}
	if _, err := os.Lstat(home); err == nil { // it is there, or a file that Broken names is
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	if err = os.Rename(path, home); err == nil {
		l.file.path = home
	}
	return err
}

func (s *Shelf) write(l *Lesson, meant *yaml.Node, path string) error {
	data, err := l.format()
	if err != nil {
		return err
	}
	saved, err := parse(path, data)
	if err != nil || !same(saved.file.meant, meant) || len(data) > textfile.MaxSize {
		return fmt.Errorf("%s is written in a way that retro cannot edit safely: simplify its YAML", path)
	}
	var before []byte
	if l.file != nil {
		before = l.file.encoding.Encode(l.file.doc.String())
	}
	if current, _ := os.ReadFile(path); !bytes.Equal(current, before) {
		return fmt.Errorf("%s changed meanwhile: try again", path)
	}
	if err := atomicfile.WriteShared(path, data); err != nil {
		return err
	}
	l.file = saved.file
	return nil
}

// Seed writes the folder's .gitignore if the folder has no lessons yet. Call it before the first Save.
func (s *Shelf) Seed() error {
	path, err := project.Inside(s.root, filepath.Join(s.dir, ".gitignore"))
	if err != nil {
		return err
	}
	for _, name := range [...]string{".gitignore", openDir, archiveDir} {
		if _, err := os.Lstat(filepath.Join(filepath.Dir(path), name)); err == nil {
			return nil
		}
	}
	return atomicfile.WriteShared(path, []byte(gitignore))
}
