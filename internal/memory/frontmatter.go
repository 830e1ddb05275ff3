package memory

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// front is the lines of a frontmatter, with their line ends. It is read and
// changed by line, not through a YAML tree, because much of it is not quite
// YAML, and because encoding a tree again would restyle the keys around a change.
type front []string

// A field is the lines of one key and its value.
type field struct {
	from, to int
	head     string // the first line up to and with the colon
}

var (
	keyHead  = lazyPattern(`^[ \t]*["']?([\w-]+)["']?[ \t]*:`)
	flowType = lazyPattern(`([{,]\s*["']?type["']?\s*:\s*)["']?[\w-]*["']?`)
)

func parseFront(text string) front { return slices.Collect(strings.Lines(text)) }

func (f front) String() string { return strings.Join(f, "") }

// find returns the field at a path of keys, in any letter case.
func (f front) find(keys ...string) (field, bool) {
	found := field{from: -1, to: len(f)}
	for _, key := range keys {
		fields := f.fields(found.from+1, found.to)
		i := slices.IndexFunc(fields, func(at field) bool { return strings.EqualFold(keyHead().FindStringSubmatch(at.head)[1], key) })
		if i < 0 {
			return field{}, false
		}
		found = fields[i]
	}
	return found, true
}

// fields returns the outermost fields in f[from:to].
func (f front) fields(from, to int) []field {
	var fields []field
	for i := from; i < to; i++ {
		head := keyHead().FindString(f[i])
		if head == "" {
			continue
		}
		at := field{from: i, to: i + 1, head: head}
		for j := i + 1; j < to && (isBlank(f[j]) || indentOf(f[j]) > indentOf(head)); j++ {
			if !isBlank(f[j]) && (!isComment(f[j]) || isBlockScalar(f[i][len(head):])) {
				at.to = j + 1
			}
		}
		fields = append(fields, at)
		i = at.to - 1
	}
	return fields
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

func isBlockScalar(value string) bool { return strings.IndexAny(strings.TrimSpace(value), "|>") == 0 }

// text returns a field's value on one line, and the comment after a quoted
// value. An unquoted value is taken whole, whatever YAML would make of a ": "
// or a " #" in it.
func (f front) text(at field) (value, comment string) {
	raw := f[at.from:at.to].String()[len(at.head):]
	if strings.IndexAny(strings.TrimSpace(raw), `"'|>`) == 0 {
		var doc struct{ Value yaml.Node }
		if yaml.Unmarshal([]byte("value:"+raw), &doc) == nil && doc.Value.Kind == yaml.ScalarNode {
			return oneLine(doc.Value.Value), doc.Value.LineComment
		}
	}
	return oneLine(raw), ""
}

func (f front) get(keys ...string) string {
	at, ok := f.find(keys...)
	if !ok {
		return ""
	}
	value, _ := f.text(at)
	return value
}

// memoryType returns metadata.type, or the top-level type of older files.
func (f front) memoryType() string {
	for _, value := range []string{f.get("metadata", "type"), f.flowType(), f.get("type")} {
		if word, _, _ := strings.Cut(value, " #"); word != "" {
			return strings.ToLower(word)
		}
	}
	return ""
}

// flowType returns the type in `metadata: {type: user}`.
func (f front) flowType() string {
	m := flowType().FindStringSubmatch(f.get("metadata"))
	if m == nil {
		return ""
	}
	return strings.Trim(m[0][len(m[1]):], `"'`)
}

// check reports what is wrong with f as YAML, apart from an unquoted name or
// description, which is common and harmless.
func (f front) check() error {
	f = slices.Clone(f)
	for _, key := range []string{"name", "description"} {
		if at, ok := f.find(key); ok {
			clear(f[at.from:at.to])
			f[at.from] = at.head + strings.Repeat("\n", at.to-at.from)
		}
	}
	var keys map[string]any
	return yaml.Unmarshal([]byte("\n"+f.String()), &keys) // the line of "---" counts
}

// replace gives a field a new value and keeps its comment.
func (f front) replace(at field, value, comment string) front {
	_, eol := cutEOL(f[at.to-1])
	line := at.head + " " + value
	if comment != "" {
		line += " " + comment
	}
	return slices.Replace(f, at.from, at.to, line+eol)
}

func (f front) withDescription(description, eol string) front {
	at, ok := f.find("description")
	if !ok {
		return append(f, f.indent(0, len(f))+"description: "+scalar(description)+eol)
	}
	switch old, comment := f.text(at); {
	case old == description:
		return f
	case comment != "":
		return f.replace(at, quoted(description), comment)
	}
	return f.replace(at, scalar(description), "")
}

func (f front) withType(kind, eol string) front {
	if f.memoryType() == kind {
		return f
	}
	meta, hasMeta := f.find("metadata")
	if f.flowType() != "" {
		text := flowType().ReplaceAllString(f[meta.from:meta.to].String(), "${1}"+kind)
		return slices.Replace(f, meta.from, meta.to, parseFront(text)...)
	}
	for _, keys := range [][]string{{"metadata", "type"}, {"type"}} {
		if at, ok := f.find(keys...); ok {
			line, _ := cutEOL(f[at.from])
			comment := ""
			if i := strings.Index(line, " #"); i >= 0 {
				comment = line[i+1:]
			}
			return f.replace(at, kind, comment)
		}
	}
	switch indent := f.indent(0, len(f)); {
	case !hasMeta:
		return append(f, indent+"metadata:"+eol, indent+"  type: "+kind+eol)
	case len(f.fields(meta.from+1, meta.to)) > 0 && isBlank(f[meta.from][len(meta.head):]):
		return slices.Insert(f, meta.to, f.indent(meta.from+1, meta.to)+"type: "+kind+eol)
	default: // metadata is not a block that could take another line
		return append(f, indent+"type: "+kind+eol)
	}
}

// indent returns the indentation for a key that is to follow those in f[from:to].
func (f front) indent(from, to int) string {
	fields := f.fields(from, to)
	if len(fields) == 0 {
		return ""
	}
	head := fields[len(fields)-1].head
	return head[:indentOf(head)]
}

// scalar returns one line of text as a YAML value. It is quoted unless the
// encoder, which knows what older parsers take for a number or a truth value,
// would leave it bare.
func scalar(text string) string {
	if out, err := yaml.Marshal(text); err == nil && string(out) == text+"\n" && text != "<<" {
		return text
	}
	return quoted(text)
}

// quoted differs from the encoder's quoting in leaving emoji readable.
func quoted(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
