// Package frontmatter reads and edits the YAML at the top of a Markdown file
// that people and other programs write too.
//
// It works on one key's lines at a time, for two reasons: much frontmatter is
// not valid YAML as a whole, and encoding all of it again would restyle the
// keys around a change. Keys match as [SameKey] says.
//
// The package links a YAML parser, so the hook must not import it.
package frontmatter

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/textfile"
)

// An Editor holds the lines between a document's two "---" lines.
type Editor struct {
	text      string
	eol       string // for lines that are added
	proseKeys []string
}

// New returns an editor for doc's frontmatter. proseKeys are the keys that
// others fill with prose and do not quote. Such a value is read whole, whatever
// YAML would make of a ": " or a " #" in it.
func New(doc textfile.Document, proseKeys ...string) *Editor {
	return &Editor{text: doc.Front, eol: textfile.LineEnd(doc.Open), proseKeys: proseKeys}
}

// String returns the frontmatter with the edits made so far.
func (e *Editor) String() string { return e.text }

// Parse returns the frontmatter as a YAML document. It leaves the prose keys
// empty, since they need not be YAML. Its errors count lines from the top of
// the file.
func (e *Editor) Parse() (*yaml.Node, error) {
	var text strings.Builder
	text.WriteString("\n") // in place of the opening ---
	for _, f := range splitFields(e.text) {
		if e.isProse(f.key) {
			f.value = strings.Repeat("\n", strings.Count(f.value, "\n"))
		}
		text.WriteString(f.head + f.value)
	}
	var doc yaml.Node
	return &doc, yaml.Unmarshal([]byte(text.String()), &doc)
}

// Get returns the value at a path of keys as one line of text, or "". It does
// not need the other keys to be valid YAML.
func (e *Editor) Get(path ...string) string {
	value := e.find(e.text, path)
	if value == nil {
		return ""
	}
	return strings.Join(strings.Fields(value.Value), " ")
}

// Has reports whether there is a key at path, even one without a value.
func (e *Editor) Has(path ...string) bool { return e.find(e.text, path) != nil }

// IsBlock reports whether key holds further keys on lines of their own.
func (e *Editor) IsBlock(key string) bool {
	fields := splitFields(e.text)
	i := indexOf(fields, key)
	return i >= 0 && fields[i].isBlock()
}

func (e *Editor) find(text string, path []string) *yaml.Node {
	if node := flowMapping(text); node != nil {
		return descend(node, path)
	}
	fields := splitFields(text)
	i := indexOf(fields, path[0])
	switch {
	case i < 0:
		return nil
	case len(path) > 1 && fields[i].isBlock():
		return e.find(fields[i].value, path[1:])
	}
	_, value := e.parseField(fields[i])
	return descend(value, path[1:])
}

// parseField reads one field on its own. Unquoted prose, and a value that is
// not valid YAML, come back as the text that was written.
func (e *Editor) parseField(f field) (key, value *yaml.Node) {
	written := strings.TrimSpace(f.value)
	isQuoted := strings.IndexAny(written, `"'|>`) == 0
	if isQuoted || !e.isProse(f.key) {
		if pair := f.parse(); pair != nil {
			return pair.Content[0], pair.Content[1]
		}
	}
	return scalar("key"), scalar(written)
}

func (e *Editor) isProse(key string) bool {
	return slices.ContainsFunc(e.proseKeys, func(prose string) bool { return SameKey(prose, key) })
}

// SameKey reports whether two keys differ at most in letter case and in the
// underscores between their words, as lastSeen and LAST_SEEN do.
func SameKey(a, b string) bool {
	return strings.HasPrefix(a, "_") == strings.HasPrefix(b, "_") &&
		strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}
