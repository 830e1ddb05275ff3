package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"retro/internal/textfile"
)

// A file is a lesson as it was last read or written.
type file struct {
	path     string
	doc      textfile.Document
	encoding textfile.Encoding
	written  *yaml.Node // the mapping in the file
	meant    *yaml.Node // the same lesson as retro would write it
}

// parse reads a lesson, ours or opencode-retro's.
func parse(path string, raw []byte) (*Lesson, error) {
	text, encoding := textfile.Decode(raw)
	f := &file{path: path, doc: textfile.Frontmatter(text), encoding: encoding}
	switch {
	case textfile.HasConflict(text):
		return nil, errors.New("it has a merge conflict: resolve the <<<<<<< markers")
	case !f.doc.HasFront():
		return nil, errors.New("it has no frontmatter between two --- lines")
	}
	var root yaml.Node
	// The blank line stands for the opening ---, so that errors give the file's line numbers.
	if err := yaml.Unmarshal([]byte("\n"+f.doc.Front), &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("its frontmatter is not a set of keys")
	}
	f.written = root.Content[0]
	l := &Lesson{Confidence: math.NaN(), Cost: -1, Recurrence: -1, file: f}
	if err := tidy(f.written, "").Decode(l); err != nil {
		return nil, err
	}
	if err := l.complete(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))); err != nil {
		return nil, err
	}
	f.meant = new(yaml.Node)
	return l, f.meant.Encode(l)
}

var (
	keys = []string{
		"id", "statement", "evidence", "session", "steps", "cost", "recurrence", "confidence", "lastSeen", "lastSeenAt", "recordedAt",
		"proposal", "alternatives", "target", "change", "ask", "status", "signatures", "advice", "guard", "history",
	}
	numberKeys = []string{"cost", "recurrence", "confidence", "lastSeen", "steps"}
)

// canonical returns a key as retro spells it: last_seen and LASTSEEN are lastSeen.
func canonical(key string) string {
	if i := slices.IndexFunc(keys, func(known string) bool { return strings.EqualFold(known, strings.ReplaceAll(key, "_", "")) }); i >= 0 {
		return keys[i]
	}
	return key
}

// tidy returns a copy of the value of key without the liberties that people
// take: keys in another case, numbers in quotes, one signature without a list.
func tidy(node *yaml.Node, key string) *yaml.Node {
	n := *node
	n.Content = slices.Clone(n.Content)
	switch {
	case n.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			name := *n.Content[i]
			name.Value = canonical(name.Value)
			n.Content[i], n.Content[i+1] = &name, tidy(n.Content[i+1], name.Value)
		}
	case n.Kind == yaml.SequenceNode:
		for i := range n.Content {
			if key != "signatures" {
				n.Content[i] = tidy(n.Content[i], key)
			}
		}
	case slices.Contains(numberKeys, key):
		n.Style, n.Tag, n.Value = 0, "", strings.TrimSpace(n.Value)
	case key == "signatures" && n.Tag == "!!str":
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}}
	}
	return &n
}

// complete fills in what a file may leave out, and refuses what makes no sense.
func (l *Lesson) complete(fileStem string) error {
	l.ID = cmp.Or(strings.TrimSpace(l.ID), fileStem)
	l.Status = cmp.Or(Status(strings.ToLower(strings.TrimSpace(string(l.Status)))), New)
	steps, sessions := measure(l.Evidence)
	if l.Cost < 0 {
		l.Cost = float64(steps)
	}
	if l.Recurrence < 0 {
		l.Recurrence = sessions
	}
	if math.IsNaN(l.Confidence) {
		l.Confidence = 0.5
	}
	switch {
	case strings.TrimSpace(l.Statement) == "":
		return errors.New("it has no statement")
	case len(l.ID) > MaxID || strings.ContainsFunc(l.ID, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }):
		return fmt.Errorf("its id %.70q must be one word of at most %d ASCII characters", l.ID, MaxID)
	case !slices.Contains([]Status{New, Later, Accepted, Rejected, Evicted}, l.Status):
		return fmt.Errorf("its status is %.30q, but must be new, later, accepted, rejected or evicted", l.Status)
	case l.Confidence < 0 || l.Confidence > 1:
		return fmt.Errorf("its confidence is %v, but must be from 0 to 1", l.Confidence)
	case !(l.Cost < 1e12):
		return fmt.Errorf("its cost is %v, but must be a number of steps", l.Cost)
	}
	return nil
}
