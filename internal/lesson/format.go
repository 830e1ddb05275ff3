package lesson

import (
	"go.yaml.in/yaml/v3"

	"retro/internal/frontmatter"
	"retro/internal/textfile"
)

// format returns the content of the lesson's file. In a file that exists, only
// the keys whose values changed are written anew.
func (l *Lesson) format() ([]byte, error) {
	var current yaml.Node
	if err := current.Encode(l); err != nil {
		return nil, err
	}
	f := l.file
	if f == nil {
		f = &file{doc: textfile.Document{Open: "---\n", Close: "---\n"}}
	}
	editor := frontmatter.New(f.doc)
	if err := editor.Update(f.meant, &current); err != nil {
		return nil, err
	}
	doc := f.doc
	doc.Front = editor.String()
	return f.encoding.Encode(doc.String()), nil
}

// same reports whether two encoded lessons say the same.
func same(a, b *yaml.Node) bool { return frontmatter.Equal(a, b) }
