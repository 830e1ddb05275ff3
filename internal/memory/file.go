package memory

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"retro/internal/frontmatter"
	"retro/internal/redact"
	"retro/internal/textfile"
)

// A memoryFile is one memory as it is stored.
type memoryFile struct {
	name   string // its slash-separated path in the folder, without ".md"
	file   *version
	err    error // why file could not be read
	linked bool  // it is a symbolic link

	doc               textfile.Document
	title             string // the frontmatter's name, by which [[links]] know it
	kind, description string
}

func newMemoryFile(name string, file *version) *memoryFile {
	text, _ := file.decode()
	doc := textfile.Frontmatter(text)
	front := frontOf(doc)
	return &memoryFile{name: name, file: file, doc: doc, title: front.Get("name"), kind: typeOf(front), description: front.Get("description")}
}

// frontOf accepts an unquoted name or description, which is common and harmless.
func frontOf(doc textfile.Document) *frontmatter.Editor {
	return frontmatter.New(doc, "name", "description")
}

// typeOf returns metadata.type, or the top-level type of older files.
func typeOf(front *frontmatter.Editor) string {
	return strings.ToLower(cmp.Or(front.Get("metadata", "type"), front.Get("type")))
}

// typePath returns the keys at which the type is, or should be added.
func typePath(front *frontmatter.Editor) []string {
	canNest := !front.Has("metadata") || front.IsBlock("metadata")
	if front.Has("metadata", "type") || canNest && !front.Has("type") {
		return []string{"metadata", "type"}
	}
	return []string{"type"}
}

// summary returns the description, or else the first line of the text.
func (n *memoryFile) summary() string {
	if n.description != "" {
		return n.description
	}
	for line := range strings.Lines(n.body()) {
		if text := oneLine(strings.TrimLeft(line, "#->* ")); text != "" {
			return text
		}
	}
	return ""
}

// contentSum identifies what the memory says, whatever the layout of its frontmatter,
// which Claude Code rewrites and adds a date to.
func (n *memoryFile) contentSum() string {
	return digest(n.kind + "\n" + n.description + "\n" + strings.TrimSpace(n.doc.Body))
}

func (n *memoryFile) checkFrontmatter() error {
	if !n.doc.HasFront() {
		first, rest, _ := strings.Cut(n.doc.Body, "\n")
		if strings.TrimSpace(first) == "---" && frontmatter.StartsWithKey(rest) {
			return errors.New("it has no closing ---")
		}
		return nil
	}
	root, err := frontOf(n.doc).Parse()
	if err != nil {
		return err
	}
	var keys map[string]any // decoding finds repeated keys, and text that is no keys at all
	return root.Decode(&keys)
}

// rewritten returns the file's text with the parts that req gives replaced. A
// file without frontmatter gets one only to hold a description or a type, or to
// keep a body that starts with --- from being read as one.
func (n *memoryFile) rewritten(req Request) (string, error) {
	doc := n.doc
	eol := textfile.LineEnd(doc.String())
	addsFront := !doc.HasFront() && (req.Description != "" || req.Type != "" || textfile.Frontmatter(req.Body).HasFront())
	if addsFront {
		doc = textfile.Document{Open: "---" + eol, Close: "---" + eol, Body: eol + doc.Body}
	}

	front := frontOf(doc)
	var errs []error
	if addsFront {
		errs = append(errs, front.Set(redact.Visible(n.name), "name"))
	}
	if req.Description != "" {
		errs = append(errs, front.Set(req.Description, "description"))
	}
	if req.Type != "" && req.Type != typeOf(front) {
		errs = append(errs, front.Set(req.Type, typePath(front)...))
	}
	if err := errors.Join(errs...); err != nil {
		return "", fmt.Errorf("cannot edit the frontmatter of %q: %w", n.name, err)
	}
	doc.Front = front.String()

	if req.Body != "" {
		lead, old := cutBlankLines(doc.Body)
		trail := old[len(strings.TrimRight(old, "\r\n")):]
		if old == "" {
			trail = eol
		}
		doc = withBody(doc, lead+strings.ReplaceAll(req.Body, "\n", eol)+trail)
	}
	return doc.String(), nil
}

// A stale memory says so above its text, where Claude reads it, and in its
// index line, which Claude may act on without opening the file.
const staleSuffix = " (possibly stale)"

var staleMark = lazyPattern(`^> \*\*Possibly stale \([\d-]+\):\*\* .*(\n\r?\n|\n|$)`)

// body returns the text after the frontmatter and any stale mark.
func (n *memoryFile) body() string {
	_, text := cutBlankLines(n.doc.Body)
	return text[len(staleMark().FindString(text)):]
}

func (n *memoryFile) stale() bool {
	_, text := cutBlankLines(n.doc.Body)
	return staleMark().MatchString(text)
}

// markedStale returns the file's text with a stale mark in place of any older one.
func (n *memoryFile) markedStale(reason string, now time.Time) string {
	eol := textfile.LineEnd(n.doc.String())
	lead, _ := cutBlankLines(n.doc.Body)
	mark := "> **Possibly stale (" + now.UTC().Format(time.DateOnly) + "):** " + oneLine(reason) + eol + eol
	return withBody(n.doc, lead+mark+n.body()).String()
}

func withBody(doc textfile.Document, body string) textfile.Document {
	if doc.HasFront() && !strings.HasSuffix(doc.Close, "\n") {
		doc.Close += textfile.LineEnd(doc.Open)
	}
	doc.Body = body
	return doc
}

func cutBlankLines(text string) (blank, rest string) {
	rest = strings.TrimLeft(text, "\r\n")
	return text[:len(text)-len(rest)], rest
}
