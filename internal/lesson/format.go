package lesson

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// format returns the lesson's file. Of one that exists it replaces only the
// keys whose values changed, so every other byte stays.
func (l *Lesson) format() ([]byte, error) {
	now := new(yaml.Node)
	if err := now.Encode(l); err != nil {
		return nil, err
	}
	f := l.file
	if f == nil {
		return []byte("---\n" + render(now) + "---\n"), nil
	}
	newline := "\n"
	if strings.HasSuffix(f.doc.Open, "\r\n") {
		newline = "\r\n"
	}
	doc := f.doc
	if f.written.Style&yaml.FlowStyle != 0 || f.written.Column != 1 { // its keys have no lines of their own
		doc.Front = strings.ReplaceAll(render(merged(f.written, f.meant, now)), "\n", newline)
	} else {
		doc.Front = f.splice(now, newline)
	}
	return f.encoding.Encode(doc.String()), nil
}

func (f *file) splice(now *yaml.Node, newline string) string {
	const firstLine = 2 // of the frontmatter, in the nodes' numbering
	lines := slices.Collect(strings.Lines(f.doc.Front))
	entry := func(key, value *yaml.Node) string {
		bare := *key
		bare.HeadComment, bare.FootComment = "", ""
		return strings.ReplaceAll(render(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{&bare, value}}), "\n", newline)
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(f.written.Content); i += 2 {
		key, value := f.written.Content[i], f.written.Content[i+1]
		was, is := get(f.meant, key.Value), get(now, key.Value)
		if same(was, is) {
			continue
		}
		start, end := key.Line-firstLine, len(lines)
		if i+2 < len(f.written.Content) {
			end = f.written.Content[i+2].Line - firstLine
		}
		for end > start+1 && (strings.TrimSpace(lines[end-1]) == "" || lines[end-1][0] == '#') {
			end-- // it belongs to what follows
		}
		out.WriteString(strings.Join(lines[done:start], ""))
		if done = end; is != nil {
			out.WriteString(entry(key, merged(value, was, is)))
		}
	}
	out.WriteString(strings.Join(lines[done:], ""))
	for i := 0; i < len(now.Content); i += 2 {
		if key, value := now.Content[i], now.Content[i+1]; get(f.written, key.Value) == nil && !same(get(f.meant, key.Value), value) {
			out.WriteString(entry(key, value))
		}
	}
	return out.String()
}

// merged applies the change from was to is to a value as a person wrote it,
// keeping their comments and the keys that retro does not know.
func merged(written, was, is *yaml.Node) *yaml.Node {
	if same(was, is) {
		return written
	}
	out := *is
	if written == nil || was == nil || written.Kind != is.Kind {
		return &out
	}
	out.LineComment, out.HeadComment = written.LineComment, written.HeadComment
	switch is.Kind {
	case yaml.SequenceNode:
		out.Content = slices.Clone(is.Content)
		for i, item := range is.Content {
			if at := slices.IndexFunc(was.Content, func(old *yaml.Node) bool { return same(old, item) }); at >= 0 && at < len(written.Content) {
				out.Content[i] = written.Content[at]
			} else if len(is.Content) == len(was.Content) && i < len(written.Content) {
				out.Content[i] = merged(written.Content[i], was.Content[i], item)
			}
		}
	case yaml.MappingNode:
		out.Content = nil
		for i := 0; i < len(written.Content); i += 2 {
			if key := written.Content[i]; get(is, key.Value) != nil || get(was, key.Value) == nil {
				out.Content = append(out.Content, key, merged(written.Content[i+1], get(was, key.Value), get(is, key.Value)))
			}
		}
		for i := 0; i < len(is.Content); i += 2 {
			if get(written, is.Content[i].Value) == nil {
				out.Content = append(out.Content, is.Content[i], is.Content[i+1])
			}
		}
	}
	return &out
}

func get(mapping *yaml.Node, key string) *yaml.Node {
	key = canonical(key)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if canonical(mapping.Content[i].Value) == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

func same(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, same)
}

func render(node *yaml.Node) string {
	var out strings.Builder
	enc := yaml.NewEncoder(&out)
	enc.SetIndent(2)
	_ = enc.Encode(node) // Save reads the result back, and refuses what is not the lesson
	_ = enc.Close()
	return out.String()
}
