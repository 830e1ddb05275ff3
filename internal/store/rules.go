package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"

	"retro/internal/rawjson"
	"retro/internal/rule"
)

// The files about a project's lessons. The server makes all but the first from
// that one, the lessons and the logs, so that the hook need read neither.
const (
	approvalsFile = "approvals.json"
	adviceFile    = "advice.jsonl"
	guardsFile    = "guards.txt" // apart from the advice, since every shell call reads it
	worstFile     = "worst.txt"
)

// Approvals returns what the person has approved in the project, by lesson.
func (p Project) Approvals() (map[string]rule.Approval, error) {
	var approvals map[string]rule.Approval
	if _, err := readJSON(p.lessonsPath(approvalsFile), &approvals); err != nil || approvals == nil {
		return map[string]rule.Approval{}, err
	}
	return approvals, nil
}

// SaveApprovals replaces the project's approvals. Hold the LessonsLock.
func (p Project) SaveApprovals(approvals map[string]rule.Approval) error {
	data, err := json.MarshalIndent(approvals, "", " ")
	if err != nil {
		return err
	}
	return p.saveIfChanged(approvalsFile, string(data)+"\n")
}

// SaveRules replaces the rules that the hook applies.
func (p Project) SaveRules(rules []rule.Rule) error {
	var advice, guards strings.Builder
	for _, r := range rules {
		var line rawjson.Object
		line.Text("id", r.Lesson).Texts("signatures", r.Signatures).Text("advice", r.Advice)
		advice.WriteString(string(line.Value()) + "\n")
		if r.Guard != "" {
			guards.WriteString(r.Lesson + " " + r.Guard + "\n")
		}
	}
	return errors.Join(p.saveIfChanged(adviceFile, advice.String()), p.saveIfChanged(guardsFile, guards.String()))
}

// Guards returns each saved guard after its lesson's id, or nil if there are none.
func (p Project) Guards() (iter.Seq2[string, string], error) {
	text, err := readFrom(p.lessonsPath(guardsFile), 0)
	if text == "" {
		return nil, err
	}
	return func(yield func(lesson, guard string) bool) {
		for line := range strings.Lines(text) {
			if lesson, guard, _ := strings.Cut(line, " "); !yield(lesson, guard) {
				return
			}
		}
	}, err
}

// RuleFor returns the saved rule, less its guard, for the first of the
// signatures that has one. It has no Advice if none does.
func (p Project) RuleFor(signatures []string) (rule.Rule, error) {
	for _, signature := range signatures {
		found, err := p.findRule(signature, func(r rule.Rule) bool { return slices.Contains(r.Signatures, signature) })
		if found.Advice != "" || err != nil {
			return found, err
		}
	}
	return rule.Rule{}, nil
}

// RuleOf is RuleFor by a lesson's id.
func (p Project) RuleOf(lesson string) (rule.Rule, error) {
	return p.findRule(lesson, func(r rule.Rule) bool { return r.Lesson == lesson })
}

// findRule decodes only the lines that quote text, and reads through one small
// buffer, so that a hook pays little for a project's other lessons.
func (p Project) findRule(text string, matches func(rule.Rule) bool) (rule.Rule, error) {
	f, err := os.Open(p.lessonsPath(adviceFile))
	if err != nil {
		return rule.Rule{}, unlessMissing(err)
	}
	defer f.Close()
	lines, quoted := bufio.NewScanner(f), rawjson.AppendString(nil, text)
	lines.Buffer(make([]byte, 16<<10), 8<<20)
	for lines.Scan() {
		if !bytes.Contains(lines.Bytes(), quoted) {
			continue
		}
		line := rawjson.Value(lines.Text())
		r := rule.Rule{Lesson: line.Get("id").Text(), Advice: line.Get("advice").Text(), Signatures: line.Get("signatures").Texts()}
		if matches(r) {
			return r, nil
		}
	}
	return rule.Rule{}, lines.Err()
}

// Worst returns what the nudge says of the project's worst failure, or "".
func (p Project) Worst() (string, error) { return readText(p.lessonsPath(worstFile)) }

// SaveWorst replaces that.
func (p Project) SaveWorst(text string) error { return p.saveIfChanged(worstFile, text) }

// saveIfChanged replaces one of the files above. An empty one is removed.
func (p Project) saveIfChanged(name, text string) error {
	path := p.lessonsPath(name)
	if old, err := readFrom(path, 0); err == nil && old == text {
		return nil
	}
	if text == "" {
		return p.store.discard(path)
	}
	return p.store.replaceDurably(path, text)
}
