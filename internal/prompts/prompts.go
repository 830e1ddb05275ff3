// Package prompts resolves the prompts that people may rewrite: the project's
// copy, else the person's own, else the embedded default. None of them sets an
// output format, so no edit can break one.
package prompts

import (
	_ "embed"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"retro/internal/config"
	"retro/internal/project"
	"retro/internal/textfile"
)

var (
	//go:embed extract.md
	extract string
	//go:embed propose.md
	propose string
	//go:embed checkin.md
	checkin string
)

// A Name is a prompt's file name without ".md".
type Name string

// The prompts.
const (
	Extract Name = "extract"
	Propose Name = "propose"
	CheckIn Name = "checkin"
)

// Names lists the prompts.
func Names() []Name { return []Name{Extract, Propose, CheckIn} }

// An edition is a default prompt. Raise its version with any change that people
// who have a copy should hear of.
type edition struct {
	text    string
	version int
}

func (n Name) embedded() edition {
	return map[Name]edition{Extract: {extract, 2}, Propose: {propose, 2}, CheckIn: {checkin, 1}}[n]
}

// A Prompt is the text in force, with where it came from.
type Prompt struct {
	Name     Name         `json:"name"`
	Layer    config.Layer `json:"layer"`
	Source   string       `json:"source,omitempty"`
	Text     string       `json:"-"`
	Problems []string     `json:"-"` // files that were passed over, and why
}

// Layers are the folders that prompts are looked for in.
type Layers struct {
	root, project, user string
}

// For returns the layers of a session that runs in the checkout at root.
func For(root string, settings config.Settings) Layers {
	l := Layers{root: root, project: settings.Prompts}
	if settings.UserDir != "" {
		l.user = filepath.Join(settings.UserDir, "prompts")
	}
	return l
}

// Load returns the prompt in force.
func (l Layers) Load(name Name) Prompt {
	p := Prompt{Name: name, Layer: config.Default}
	file := string(name) + ".md"
	if path, err := project.Inside(l.root, filepath.Join(l.project, file)); err != nil {
		p.Problems = append(p.Problems, err.Error())
	} else if p.read(path, config.Project) {
		return p
	}
	if l.user == "" || !p.read(filepath.Join(l.user, file), config.User) {
		p.Text = name.embedded().text
	}
	return p
}

func (p *Prompt) read(path string, layer config.Layer) bool {
	raw, err := textfile.Read(path)
	text, _ := textfile.Decode(raw)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		p.Problems = append(p.Problems, err.Error())
	case strings.TrimSpace(text) == "":
		p.Problems = append(p.Problems, path+" is empty, so it is ignored")
	case textfile.HasConflict(text):
		p.Problems = append(p.Problems, path+" has a merge conflict, so it is ignored")
	case strings.Contains(text, "\x00"):
		p.Problems = append(p.Problems, path+" is not UTF-8 text, so it is ignored")
	default:
		p.Text, p.Layer, p.Source = strings.ToValidUTF8(text, "\uFFFD"), layer, path
		return true
	}
	return false
}
