package frontmatter

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// A field is a key with all the lines of its value. Comments and other lines
// between keys are fields without a key, so that the fields join to the text.
type field struct {
	key   string
	head  string // the first line up to and including the colon
	value string // the rest, with its line ends
}

var (
	keyPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*["']?([\w-]+)["']?[ \t]*:`) })
	// The "|" or ">" that starts a text of several lines, with its modifiers.
	textHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[:-]\s+([|>][-+\d]*)\s*(?:#.*\s*)?$`) })
)

// StartsWithKey reports whether text begins with a key and its colon.
func StartsWithKey(text string) bool { return keyPattern().MatchString(text) }

// splitFields cuts text into its outermost fields.
func splitFields(text string) []field {
	var fields []field
	for lines := slices.Collect(strings.Lines(text)); len(lines) > 0; {
		var f field
		if match := keyPattern().FindStringSubmatch(lines[0]); match != nil {
			f.head, f.key = match[0], match[1]
		}
		length := fieldLength(lines, lines[0][len(f.head):])
		f.value = strings.Join(lines[:length], "")[len(f.head):]
		fields = append(fields, f)
		lines = lines[length:]
	}
	return fields
}

// fieldLength counts the lines of the field that starts at lines[0], where
// afterKey follows the colon. Blank lines and comments at its end are left to
// what follows, unless they may be part of a text of several lines.
func fieldLength(lines []string, afterKey string) int {
	if isFiller(lines[0]) {
		return 1
	}
	depth := len(indentOf(lines[0]))
	length, header := 1, ""
	for i := 1; i < len(lines); i++ {
		if match := textHeader().FindStringSubmatch(lines[i-1]); match != nil {
			header = match[1]
		}
		line := strings.TrimSpace(lines[i])
		isDeeper := len(indentOf(lines[i])) > depth
		// A list's items and a closing bracket need not be indented.
		isItem := isFiller(afterKey) && (line == "-" || strings.HasPrefix(line, "- "))
		isBracket := strings.IndexAny(line, "]}") == 0
		switch {
		case line == "":
			if strings.Contains(header, "+") {
				length = i + 1
			}
		case isFiller(line):
			if isDeeper && header != "" {
				length = i + 1
			}
		case isDeeper || isItem || isBracket:
			length = i + 1
		default:
			return length
		}
	}
	return length
}

func indexOf(fields []field, key string) int {
	return slices.IndexFunc(fields, func(f field) bool { return f.key != "" && SameKey(f.key, key) })
}

func (f field) indent() string { return indentOf(f.head + f.value) }

// parse returns a mapping with f's value as its only one, or nil if the value
// is not valid YAML on its own.
func (f field) parse() *yaml.Node { return parseMapping(f.indent() + "key: " + f.value) }

// isBlock reports whether the value is keys on lines of their own.
func (f field) isBlock() bool {
	first, rest, _ := strings.Cut(f.value, "\n")
	return isFiller(first) && slices.ContainsFunc(splitFields(rest), func(inner field) bool { return inner.key != "" })
}

// isFiller reports whether a line is blank or a comment.
func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
