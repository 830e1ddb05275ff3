package memory

import (
	"errors"
	"strings"
	"time"

	"retro/internal/redact"
	"retro/internal/textfile"
)

// A note is one memory file.
type note struct {
	name   string // its slash-separated path in the folder, without ".md"
	file   *version
	err    error // why file could not be read
	linked bool  // it is a symbolic link

	doc               textfile.Document
	title             string // the frontmatter's name, by which [[links]] know it
	kind, description string
}

func newNote(name string, file *version) *note {
	text, _ := file.decode()
	doc := textfile.Frontmatter(text)
	f := parseFront(doc.Front)
	return &note{name: name, file: file, doc: doc, title: f.get("name"), kind: f.memoryType(), description: f.get("description")}
}

// summary returns the description, or else the first line of the text.
func (n *note) summary() string {
	if n.description != "" {
		return n.description
	}
	for line := range strings.Lines(n.body()) {
		if line = oneLine(strings.TrimLeft(line, "#->* ")); line != "" {
			return line
		}
	}
	return ""
}

// gist identifies what the note says, whatever the layout of its frontmatter,
// which Claude Code rewrites and stamps.
func (n *note) gist() string {
	return digest(n.kind + "\n" + n.description + "\n" + strings.TrimSpace(n.doc.Body))
}

func (n *note) checkFrontmatter() error {
	if n.doc.HasFront() {
		return parseFront(n.doc.Front).check()
	}
	if first, rest, _ := strings.Cut(n.doc.Body, "\n"); strings.TrimSpace(first) == "---" && keyHead().MatchString(rest) {
		return errors.New("it has no closing ---")
	}
	return nil
}

// rewritten returns the note's text with the parts that req gives replaced. A
// file without frontmatter gets one only to hold a description or a type.
func (n *note) rewritten(req Request) string {
	doc := n.doc
	eol := eolOf(doc.String())
	if !doc.HasFront() && (req.Description != "" || req.Type != "" || textfile.Frontmatter(req.Body).HasFront()) {
		doc = textfile.Document{Open: "---" + eol, Front: "name: " + scalar(redact.Visible(n.name)) + eol, Close: "---" + eol, Body: eol + doc.Body}
	}

	f := parseFront(doc.Front)
	if req.Description != "" {
		f = f.withDescription(req.Description, eol)
	}
	if req.Type != "" {
		f = f.withType(req.Type, eol)
	}
	doc.Front = f.String()

	if req.Body != "" {
		lead, old := cutBlankLines(doc.Body)
		trail := old[len(strings.TrimRight(old, "\r\n")):]
		if old == "" {
			trail = eol
		}
		doc = withBody(doc, lead+strings.ReplaceAll(req.Body, "\n", eol)+trail)
	}
	return doc.String()
}

// A stale memory says so above its text, where Claude reads it, and in its
// index line, which Claude may act on without opening the file.
const staleSuffix = " (possibly stale)"

var staleMark = lazyPattern(`^> \*\*Possibly stale \([\d-]+\):\*\* .*(\n\r?\n|\n|$)`)

// body returns the text after the frontmatter and any stale mark.
func (n *note) body() string {
	_, text := cutBlankLines(n.doc.Body)
	return text[len(staleMark().FindString(text)):]
}

func (n *note) stale() bool {
	_, text := cutBlankLines(n.doc.Body)
	return staleMark().MatchString(text)
}

// markedStale returns the note's text with a stale mark in place of any older one.
func (n *note) markedStale(reason string, now time.Time) string {
	eol := eolOf(n.doc.String())
	lead, _ := cutBlankLines(n.doc.Body)
	mark := "> **Possibly stale (" + now.UTC().Format(time.DateOnly) + "):** " + oneLine(reason) + eol + eol
	return withBody(n.doc, lead+mark+n.body()).String()
}

func withBody(doc textfile.Document, body string) textfile.Document {
	if doc.HasFront() && !strings.HasSuffix(doc.Close, "\n") {
		doc.Close += eolOf(doc.Open)
	}
	doc.Body = body
	return doc
}

func cutBlankLines(text string) (blank, rest string) {
	rest = strings.TrimLeft(text, "\r\n")
	return text[:len(text)-len(rest)], rest
}
