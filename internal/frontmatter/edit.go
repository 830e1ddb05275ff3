package frontmatter

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"retro/internal/textfile"
)

// Set makes one line of text the value at a path of keys, adding the keys that
// are missing.
func (e *Editor) Set(text string, path ...string) error {
	if e.Has(path...) && e.Get(path...) == text {
		return nil
	}
	before, after := new(yaml.Node), scalar(text)
	for _, key := range slices.Backward(path) {
		before, after = mapping(scalar(key), before), mapping(scalar(key), after)
	}
	return e.Update(before, after)
}

// Update makes the change between two mappings: what the caller read from the
// frontmatter, and what it should say. A key with the same value in both keeps
// every byte, and so does a key that is in neither. A changed value keeps its
// comments. After an error, nothing is changed.
func (e *Editor) Update(before, after *yaml.Node) error {
	var text string
	var err error
	if written := flowMapping(e.text); written != nil { // its keys have no lines of their own
		merged := merge(written, before, after)
		merged.Style &^= yaml.FlowStyle
		text, err = render(merged)
		text = strings.ReplaceAll(text, "\n", e.eol)
	} else {
		text, err = e.updateFields(e.text, before, after)
	}
	if err == nil {
		e.text = text
	}
	return err
}

func (e *Editor) updateFields(text string, before, after *yaml.Node) (string, error) {
	fields := splitFields(text)
	for _, key := range keysOf(before) {
		if i := indexOf(fields, key); i >= 0 && child(after, key) == nil {
			fields = slices.Delete(fields, i, i+1)
		}
	}
	for _, key := range keysOf(after) {
		from, to := child(before, key), child(after, key)
		if Equal(from, to) {
			continue
		}
		i := indexOf(fields, key)
		if i < 0 {
			i = len(fields)
			fields = append(fields, field{key: key, head: lastIndent(fields) + key + ":", value: e.eol})
		}
		value, err := e.updateValue(fields[i], from, to)
		if err != nil {
			return "", err
		}
		fields[i].value = value
	}

	var updated strings.Builder
	for _, f := range fields {
		updated.WriteString(f.head + f.value)
	}
	return updated.String(), nil
}

// lastIndent returns the indentation of the last field, which a new key takes too.
func lastIndent(fields []field) string {
	for _, f := range slices.Backward(fields) {
		if !isFiller(f.head + f.value) {
			return f.indent()
		}
	}
	return ""
}

// updateValue returns what follows f's colon after the change.
func (e *Editor) updateValue(f field, before, after *yaml.Node) (string, error) {
	if before != nil && after.Kind == yaml.MappingNode && f.isBlock() {
		return e.updateFields(f.value, before, after)
	}
	key, written := e.parseField(f)
	if before != nil && len(before.Content) > 0 && f.parse() == nil {
		// Writing the value anew would drop whatever the caller does not know of.
		return "", fmt.Errorf("the value of %s cannot be edited on its own: simplify its YAML", f.key)
	}
	value := merge(written, before, after)
	if e.isProse(f.key) && value.LineComment != "" {
		value.Style = yaml.DoubleQuotedStyle // or the comment would be read as part of the prose
	}
	text, err := renderValue(key, value)
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(indentRest(text, f.indent()), "\n", textfile.LineEnd(f.value)), nil
}

// indentRest indents the lines after the first, except for empty ones.
func indentRest(text, indent string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && line != "" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "\n")
}

// renderValue returns the YAML that follows the colon after key.
func renderValue(key, value *yaml.Node) (string, error) {
	// The encoder would turn emoji into escapes.
	if value.Style == yaml.DoubleQuotedStyle && !strings.ContainsFunc(value.Value, needsEscape) {
		quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value.Value) + `"`
		return " " + strings.TrimSpace(quoted+" "+value.LineComment) + "\n", nil
	}
	text, err := render(mapping(key, value))
	return strings.TrimPrefix(text, key.Value+":"), err
}

func needsEscape(r rune) bool {
	return unicode.IsControl(r) || strings.ContainsRune("\u2028\u2029\ufeff\ufffe\uffff", r)
}
