package lesson

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"retro/internal/frontmatter"
	"retro/internal/textfile"
)

// format returns the content of the lesson's file. In a file that exists, only
// the keys whose values changed are written anew.
func (l *Lesson) format() ([]byte, error) {
	current, err := l.encode()
	if err != nil {
		return nil, err
	}
	f := l.file
	if f == nil {
		f = &file{doc: textfile.Document{Open: "---\n", Close: "---\n"}}
	}
	editor := frontmatter.New(f.doc)
	if err := editor.Update(f.meant, current); err != nil {
		return nil, err
	}
	doc := f.doc
	doc.Front = editor.String()
	return f.encoding.Encode(doc.String()), nil
}

// encode returns the lesson as YAML.
//
// The encoder writes a text of several lines as a block, and cannot read its own
// block back if the text starts with white space. A NUL in front makes it use
// quotes instead, and is taken off again.
func (l *Lesson) encode() (*yaml.Node, error) {
	const mark = "\x00"
	marked := l.clone()
	for _, text := range marked.texts() {
		isAwkward := strings.Contains(*text, "\n") && strings.TrimLeftFunc(*text, unicode.IsSpace) != *text
		if isAwkward || strings.HasPrefix(*text, mark) {
			*text = mark + *text
		}
	}
	var unmark func(*yaml.Node)
	unmark = func(node *yaml.Node) {
		node.Value = strings.TrimPrefix(node.Value, mark)
		for _, child := range node.Content {
			unmark(child)
		}
	}
	node := new(yaml.Node)
	err := node.Encode(marked)
	unmark(node)
	return node, err
}

// texts returns the fields that hold free text.
func (l *Lesson) texts() []*string {
	texts := []*string{&l.Statement, &l.Proposal.Target, &l.Proposal.Change, &l.Ask, &l.Advice, &l.Guard}
	for i := range l.Alternatives {
		texts = append(texts, &l.Alternatives[i].Target, &l.Alternatives[i].Change)
	}
	for i := range l.Signatures {
		texts = append(texts, &l.Signatures[i])
	}
	for i := range l.History {
		texts = append(texts, &l.History[i].Note)
	}
	return texts
}

// same reports whether two encoded lessons say the same.
func same(a, b *yaml.Node) bool { return frontmatter.Equal(a, b) }
