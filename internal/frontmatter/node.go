package frontmatter

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Equal reports whether two values are the same, whatever their style and comments.
func Equal(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, Equal)
}

// merge applies the change from before to after to a value as a person wrote
// it, keeping their comments and the keys that only they know.
func merge(written, before, after *yaml.Node) *yaml.Node {
	if Equal(before, after) {
		return written
	}
	merged := *after
	if before == nil || written.Kind != after.Kind {
		return &merged
	}
	merged.LineComment, merged.HeadComment = written.LineComment, written.HeadComment
	switch after.Kind {
	case yaml.SequenceNode:
		merged.Content = mergeItems(written.Content, before.Content, after.Content)
	case yaml.MappingNode:
		merged.Content = mergeKeys(written, before, after)
		merged.Style |= written.Style & yaml.FlowStyle
	}
	return &merged
}

func mergeItems(written, before, after []*yaml.Node) []*yaml.Node {
	items := slices.Clone(after)
	for i, item := range after {
		kept := slices.IndexFunc(before, func(old *yaml.Node) bool { return Equal(old, item) })
		switch {
		case kept >= 0 && kept < len(written):
			items[i] = written[kept]
		case len(after) == len(before) && i < len(written): // it was changed in place
			items[i] = merge(written[i], before[i], item)
		}
	}
	return items
}

func mergeKeys(written, before, after *yaml.Node) []*yaml.Node {
	var content []*yaml.Node
	for pair := range slices.Chunk(written.Content, 2) {
		from, to := child(before, pair[0].Value), child(after, pair[0].Value)
		if removed := from != nil && to == nil; !removed {
			content = append(content, pair[0], merge(pair[1], from, to))
		}
	}
	for pair := range slices.Chunk(after.Content, 2) {
		if child(written, pair[0].Value) == nil {
			content = append(content, pair...)
		}
	}
	return content
}

// child returns the value of key in a mapping, or nil.
func child(node *yaml.Node, key string) *yaml.Node {
	i := slices.IndexFunc(keysOf(node), func(other string) bool { return SameKey(other, key) })
	if i < 0 {
		return nil
	}
	return node.Content[2*i+1]
}

// descend returns the value at a path of keys below node, or nil.
func descend(node *yaml.Node, path []string) *yaml.Node {
	for _, key := range path {
		node = child(node, key)
	}
	return node
}

func keysOf(node *yaml.Node) []string {
	if node == nil || node.Kind != yaml.MappingNode {
		return nil
	}
	var keys []string
	for pair := range slices.Chunk(node.Content, 2) {
		keys = append(keys, pair[0].Value)
	}
	return keys
}

func mapping(key, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}}
}

// scalar returns text as a value. It is quoted unless the encoder, which knows
// what older parsers take for a number or a truth value, would leave it bare.
func scalar(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if bare, err := yaml.Marshal(text); err != nil || string(bare) != text+"\n" || text == "<<" {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// parseMapping returns nil unless text is valid YAML that holds keys.
func parseMapping(text string) *yaml.Node {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) != nil || len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil
	}
	return doc.Content[0]
}

// flowMapping returns nil unless text holds keys in braces, as in {type: user}.
func flowMapping(text string) *yaml.Node {
	if !strings.Contains(text, "{") {
		return nil
	}
	if node := parseMapping(text); node != nil && node.Style&yaml.FlowStyle != 0 {
		return node
	}
	return nil
}

func render(node *yaml.Node) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return text.String(), err
}
