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
	openDir     = "lessons"
	archiveDir  = "archive"
	evidenceDir = "evidence"
	gitignore   = "# Lessons and prompts are meant to be committed. These are not.\nprompts/updates/\n" + atomicfile.TempPattern + "\n"
)

// A Dir is the lesson files of one checkout, as they were when it was opened.
type Dir struct {
	Lessons []*Lesson
	Broken  []Broken

	root, path string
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
func Open(root, dir string) *Dir {
	d := &Dir{root: root, path: dir}
	for _, name := range [...]string{openDir, archiveDir} {
		folder, entries := d.list(filepath.Join(dir, name))
		for _, entry := range entries {
			if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".md") && name[0] != '.' && !strings.EqualFold(name, "README.md") {
				d.read(filepath.Join(folder, name), entry)
			}
		}
	}
	for _, l := range d.Lessons {
		d.readAdditions(l)
	}
	return d
}

// Folders returns the folders that Open reads.
func Folders(root, dir string) []string {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(root, dir)
	}
	return []string{filepath.Join(dir, openDir), filepath.Join(dir, archiveDir), filepath.Join(dir, evidenceDir)}
}

// list returns the path and the entries of a folder that need not exist.
func (d *Dir) list(name string) (folder string, entries []fs.DirEntry) {
	folder, err := project.Inside(d.root, name)
	if err == nil {
		entries, err = os.ReadDir(folder)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.Broken = append(d.Broken, Broken{Path: filepath.Join(d.root, name), Err: err})
	}
	return folder, entries
}

// readRegular refuses a link, which may have come with a clone and lead anywhere.
func readRegular(path string, entry fs.DirEntry) ([]byte, error) {
	if !entry.Type().IsRegular() {
		return nil, textfile.ErrNotRegular
	}
	return textfile.Read(path)
}

func (d *Dir) read(path string, entry fs.DirEntry) {
	raw, err := readRegular(path, entry)
	var l *Lesson
	if err == nil {
		l, err = parse(path, raw)
	}
	if err != nil {
		d.Broken = append(d.Broken, Broken{path, err, string(raw)})
		return
	}
	// A merge can leave a lesson both open and archived. The one that got further counts.
	at := slices.IndexFunc(d.Lessons, func(other *Lesson) bool { return strings.EqualFold(other.ID, l.ID) })
	if at < 0 {
		d.Lessons = append(d.Lessons, l)
		return
	}
	if len(l.History) >= len(d.Lessons[at].History) {
		l, d.Lessons[at] = d.Lessons[at], l
	}
	err = fmt.Errorf("%s has the same id: merge the two", d.Lessons[at].Path())
	d.Broken = append(d.Broken, Broken{l.Path(), err, l.file.doc.Front})
}

// Find returns the lesson with an id, or nil.
func (d *Dir) Find(id string) *Lesson { return find(d.Lessons, id) }

func find(lessons []*Lesson, id string) *Lesson {
	if i := slices.IndexFunc(lessons, func(l *Lesson) bool { return strings.EqualFold(l.ID, id) }); i >= 0 {
		return lessons[i]
	}
	return nil
}

// Blocked returns the fault of the broken file that has the id's name, if there is one.
func (d *Dir) Blocked(id string) error {
	for _, b := range d.Broken {
		if strings.EqualFold(filepath.Base(b.Path), id+".md") && d.Find(id) == nil {
			return errors.New(b.String())
		}
	}
	return nil
}

// Cites reports whether an open lesson, or a broken one that may be open, has a session as evidence.
func (d *Dir) Cites(session string) bool {
	for _, l := range d.Lessons {
		if l.Status.IsOpen() && l.cites(session) {
			return true
		}
	}
	return slices.ContainsFunc(d.Broken, func(b Broken) bool { return strings.Contains(b.text, session) })
}

// Save writes the lesson if it changed, and moves it to the folder for its status.
// The status in the file is what counts, so a kill between writing and moving
// loses nothing, and the next Save makes the move.
func (d *Dir) Save(l *Lesson) error {
	if err := d.saveAdditions(l); err != nil {
		return fmt.Errorf("saving evidence for lesson %s: %w", l.ID, err)
	}
	now, err := l.encode()
	if err != nil {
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
	home, err := project.Inside(d.root, filepath.Join(d.path, folder, name))
	if err != nil {
		return err
	}
	path := home
	if l.file != nil {
		path = l.file.path
	}
	if changed {
		if err := d.write(l, now, path); err != nil {
			return fmt.Errorf("saving lesson %s: %w", l.ID, err)
		}
	}
	if _, err := os.Lstat(home); err == nil { // it is there, or a file that Broken names is
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	if err := os.Rename(path, home); err != nil {
		return err
	}
	l.file.path = home
	return nil
}

func (d *Dir) write(l *Lesson, meant *yaml.Node, path string) error {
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
func (d *Dir) Seed() error {
	path, err := project.Inside(d.root, filepath.Join(d.path, ".gitignore"))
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
