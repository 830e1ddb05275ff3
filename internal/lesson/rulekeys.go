package lesson

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/frontmatter"
	"retro/internal/rule"
)

// takeRuleKeys takes the keys of a rule out of a lesson's frontmatter. They are
// read apart, since a lesson of an earlier release may use them for a note.
func takeRuleKeys(front *yaml.Node) map[string]*yaml.Node {
	taken := map[string]*yaml.Node{}
	var rest []*yaml.Node
	for pair := range slices.Chunk(front.Content, 2) {
		switch key := strings.ToLower(pair[0].Value); key {
		case "rule", "when", "scope":
			taken[key] = pair[1]
		default:
			rest = append(rest, pair...)
		}
	}
	front.Content = rest
	return taken
}

// readRule gives the lesson each of those keys that makes sense, and a Fault for a rule that does not.
func (l *Lesson) readRule(nodes map[string]*yaml.Node) {
	if node := nodes["scope"]; node != nil && rule.CheckScope(strings.ToLower(node.Value)) == nil {
		l.Scope = strings.ToLower(node.Value)
	}
	if node := nodes["when"]; node != nil && node.Kind == yaml.MappingNode {
		var when rule.When
		if l.Fault = decodeStrictly(node, &when); l.Fault != nil {
			l.Fault = fmt.Errorf("when: %w: it takes command and files", l.Fault)
		} else if l.Fault = when.Plain().Check(); l.Fault == nil {
			l.When = when
		}
	}
	if node := nodes["rule"]; node != nil && node.Tag != "!!null" {
		var spec rule.Spec
		err := decodeStrictly(node, &spec)
		if err != nil {
			err = fmt.Errorf("the rule: %w. For example: %s", err, rule.Examples)
		} else if err = spec.Plain().Check(); err == nil {
			l.Rule = spec
		}
		l.Fault = errors.Join(l.Fault, err)
	}
}

// decodeStrictly refuses an unknown key, since a rule without it would do something else.
func decodeStrictly(node *yaml.Node, into any) error {
	respell(node)
	text, err := yaml.Marshal(node)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(into)
	wrong, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return err
	}
	_, what, _ := strings.Cut(wrong.Errors[0], ": ") // after a line number that is not the file's
	if key, _, unknown := strings.Cut(strings.TrimPrefix(what, "field "), " not found in type"); unknown {
		return fmt.Errorf("it has no key %q", key)
	}
	return errors.New("a value has the wrong form")
}

// respell is normalize for a rule, whose variables keep their names.
func respell(node *yaml.Node) {
	if node.Kind != yaml.MappingNode {
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		if key.Value = strings.ToLower(key.Value); frontmatter.SameKey("plain_globs", key.Value) {
			key.Value = "plain_globs"
		}
		if key.Value == "path" && value.Tag == "!!str" {
			only := *value
			*value = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&only}}
		} else if key.Value != "env" {
			respell(value)
		}
	}
}
