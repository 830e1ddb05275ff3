package lesson

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/atomicfile"
	"retro/internal/project"
	"retro/internal/textfile"
)

// An addition is what the reports on one session added to a lesson that was
// already committed. Each has a file of its own, evidence/<lesson>/<session>.yaml,
// because two clones that both added to the lesson's file would conflict.
type addition struct {
	Evidence     []Sighting `yaml:"evidence,omitempty"`
	Alternatives []Proposal `yaml:"alternatives,omitempty"`
	Reworded     *rewording `yaml:"reworded,omitempty"`

	name    string
	unsaved bool
}

// additionsDir is the folder of a saved lesson's additions, from the project's root.
func (d *Dir) additionsDir(l *Lesson) string {
	name := filepath.Base(l.Path())
	return filepath.Join(d.path, evidenceDir, strings.TrimSuffix(name, filepath.Ext(name)))
}

func (d *Dir) readAdditions(l *Lesson) {
	folder, entries := d.list(d.additionsDir(l))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".yaml" || entry.Name()[0] == '.' {
			continue
		}
		path, a := filepath.Join(folder, entry.Name()), &addition{name: entry.Name()}
		raw, err := readRegular(path, entry)
		text, _ := textfile.Decode(raw)
		if err == nil {
			err = yaml.Unmarshal([]byte(text), a)
		}
		if err != nil {
			d.Broken = append(d.Broken, Broken{path, err, text})
			continue
		}
		l.additions = append(l.additions, a)
	}
}

// additionFor returns the addition of a session, to be changed and then saved.
func (l *Lesson) additionFor(session string) *addition {
	name := session + ".yaml"
	at := slices.IndexFunc(l.additions, func(a *addition) bool { return a.name == name })
	if at < 0 {
		at = len(l.additions)
		l.additions = append(l.additions, &addition{name: name})
	}
	l.additions[at].unsaved = true
	return l.additions[at]
}

func (d *Dir) saveAdditions(l *Lesson) error {
	for _, a := range l.additions {
		if !a.unsaved {
			continue
		}
		path, err := project.Inside(d.root, filepath.Join(d.additionsDir(l), a.name))
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(d.Broken, func(b Broken) bool { return b.Path == path }); at >= 0 {
			return errors.New(d.Broken[at].String())
		}
		data, err := yaml.Marshal(a)
		if err != nil {
			return err
		}
		if err := atomicfile.WriteShared(path, data); err != nil {
			return err
		}
		a.unsaved = false
	}
	return nil
}
