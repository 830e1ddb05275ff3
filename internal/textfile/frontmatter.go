package textfile

import "strings"

// A Document is Markdown text cut at the two "---" lines around its
// frontmatter. Without frontmatter, all of the text is in Body.
type Document struct {
	Open  string // the first "---" line, with its line end
	Front string // the lines between, which need not be valid YAML
	Close string // the second "---" line, with its line end if it has one
	Body  string
}

// Frontmatter cuts text into its parts. Without a closing "---" there is no
// frontmatter.
func Frontmatter(text string) Document {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		end := at + len(line)
		fence := strings.TrimRight(line, " \t\r\n") == "---"
		switch {
		case at == 0 && !fence:
			return Document{Body: text}
		case at == 0:
			start = end
		case fence:
			return Document{Open: text[:start], Front: text[start:at], Close: line, Body: text[end:]}
		}
		at = end
	}
	return Document{Body: text}
}

// HasFront reports whether the text has frontmatter, even an empty one.
func (d Document) HasFront() bool { return d.Open != "" }

// String joins the parts, giving the original text if none was changed.
func (d Document) String() string { return d.Open + d.Front + d.Close + d.Body }

// HasConflict reports whether text has the markers of an unfinished merge.
func HasConflict(text string) bool {
	return strings.Contains("\n"+text, "\n<<<<<<< ") && strings.Contains(text, "\n>>>>>>> ")
}
