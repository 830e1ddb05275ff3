package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"retro/internal/frontmatter"
	"retro/internal/rule"
	"retro/internal/textfile"
)

// A file is a lesson as it was last read or written.
type file struct {
	path     string
	doc      textfile.Document
	encoding textfile.Encoding
	meant    *yaml.Node // the lesson as retro would write it, to tell later what changed
}

// parse reads a lesson that retro, opencode-retro or a person wrote.
func parse(path string, raw []byte) (*Lesson, error) {
	text, encoding := textfile.Decode(raw)
	if err := textfile.CheckLineEnds(text); err != nil {
		return nil, err
	}
	f := &file{path: path, doc: textfile.Frontmatter(text), encoding: encoding}
	switch {
	case textfile.HasConflict(text):
		return nil, errors.New("it has a merge conflict: resolve the <<<<<<< markers")
	case !f.doc.HasFront():
		return nil, errors.New("it has no frontmatter between two --- lines, of which the first must start the file")
	}
	root, err := frontmatter.New(f.doc).Parse()
	if err != nil {
		return nil, withUnseenCause(err, text)
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("its frontmatter is not a set of keys")
	}
	ruleNodes := takeRuleKeys(root.Content[0])
	normalize(root.Content[0], "")

	// The impossible numbers tell complete which keys the file leaves out.
	l := &Lesson{Confidence: math.NaN(), Cost: -1, Recurrence: -1, file: f}
	if err := root.Decode(l); err != nil {
		return nil, err
	}
	if err := l.complete(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))); err != nil {
		return nil, err
	}
	l.readRule(ruleNodes)
	f.meant, err = l.encode()
	return l, err
}

// withUnseenCause adds to a YAML error what an editor does not show.
func withUnseenCause(err error, text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%w (save the file as UTF-8)", err)
	}
	for i, line := range strings.Split(text, "\n") {
		key, value, _ := strings.Cut(line, ":")
		switch {
		case i > 0 && strings.TrimSpace(line) == "---":
			return err
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return fmt.Errorf("%w (line %d is indented with a tab: use spaces)", err, i+1)
		case strings.Contains(key, "\u00a0") || strings.HasPrefix(value, "\u00a0"):
			return fmt.Errorf("%w (line %d has a no-break space: use a plain one)", err, i+1)
		case strings.TrimSpace(key) == "files" && strings.IndexAny(strings.TrimSpace(value), "*{") == 0:
			return fmt.Errorf("%w (line %d has a glob that YAML misreads: put it in quotes)", err, i+1)
		}
	}
	return err
}

var (
	knownKeys = []string{
		"id", "statement", "evidence", "session", "steps", "cost", "recurrence", "confidence", "lastSeen", "lastSeenAt", "recordedAt",
		"proposal", "alternatives", "reported", "target", "change", "ask", "status", "signatures", "advice", "guard", "history",
	}
	numberKeys = []string{"cost", "recurrence", "confidence", "lastSeen", "steps"}
)

// canonicalKey returns a key as retro spells it: last_seen and LASTSEEN are lastSeen.
func canonicalKey(key string) string {
	for _, known := range knownKeys {
		if frontmatter.SameKey(known, key) {
			return known
		}
	}
	return key
}

// normalize rewrites node, the value of key, into the form that decodes. People
// spell keys in other ways, quote numbers, and give one signature without a list.
func normalize(node *yaml.Node, key string) {
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			pair[0].Value = canonicalKey(pair[0].Value)
			normalize(pair[1], pair[0].Value)
		}
	case node.Kind == yaml.SequenceNode && key != "signatures":
		for _, item := range node.Content {
			normalize(item, key)
		}
	case slices.Contains(numberKeys, key):
		node.Style, node.Tag, node.Value = 0, "", strings.TrimSpace(node.Value)
	case key == "signatures" && node.Tag == "!!str":
		only := *node
		*node = yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{&only}}
	}
}

// maxCost is more steps than any project takes.
const maxCost = 1e12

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
	case len(l.ID) > rule.MaxID || strings.ContainsFunc(l.ID, isForbiddenInID):
		return fmt.Errorf("its id %.70q must be one word of at most %d ASCII characters", l.ID, rule.MaxID)
	case !slices.Contains([]Status{New, Later, Accepted, Rejected, Evicted}, l.Status):
		return fmt.Errorf("its status is %.30q, but must be new, later, accepted, rejected or evicted", l.Status)
	case l.Confidence < 0 || l.Confidence > 1:
		return fmt.Errorf("its confidence is %v, but must be from 0 to 1", l.Confidence)
	case math.IsNaN(l.Cost) || l.Cost >= maxCost:
		return fmt.Errorf("its cost is %v, but must be a number of steps", l.Cost)
	}
	return nil
}

func isForbiddenInID(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }
