package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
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
	guardsFile    = "guards.txt" // apart from the advice, since every shell call and edit reads it
	shellsFile    = "shell.jsonl"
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
	var advice, guards, shells strings.Builder
	for _, r := range rules {
		var line rawjson.Object
		line.Text("id", r.Lesson).Texts("signatures", r.Signatures).Text("advice", r.Advice)
		line.Optional("when_command", r.When.Command).Optional("when_files", r.When.Files)
		advice.WriteString(string(line.Value()) + "\n")
		guards.WriteString(guardLines(r))
		shells.WriteString(shellLine(r))
	}
	return errors.Join(p.saveIfChanged(adviceFile, advice.String()), p.saveIfChanged(guardsFile, guards.String()),
		p.saveIfChanged(shellsFile, shells.String()))
}

// guardLines gives a rule's lines in the guardsFile: its id and then its guard, or
// a "|", its kind and its fields between tabs. No guard has a "|", and no field a tab.
func guardLines(r rule.Rule) (lines string) {
	add := func(when string, fields ...string) {
		if when != "" {
			lines += r.Lesson + " " + strings.Join(fields, "\t") + "\n"
		}
	}
	spec := r.Spec
	add(r.Guard, r.Guard)
	add(spec.Rewrite.From, "|rewrite", spec.Rewrite.From, spec.Rewrite.To)
	add(spec.Require.Run, "|require", spec.Require.Run, spec.Require.Before, spec.Require.Files)
	add(spec.Protect.Files, "|protect", spec.Protect.Files)
	return lines
}

// Guards are the saved rules that act around a call, of every kind, without their advice.
type Guards string

// Guards returns those that SaveRules kept.
func (p Project) Guards() (Guards, error) {
	text, err := readFrom(p.lessonsPath(guardsFile), 0)
	return Guards(text), err
}

// HasRequire reports whether any is a require rule, the one kind that also watches calls end.
func (g Guards) HasRequire() bool { return strings.Contains(string(g), "|require\t") }

// Select returns the wanted rules. The rest cost no allocation.
func (g Guards) Select(wanted func(*rule.Rule) bool) (rules []rule.Rule) {
	var r rule.Rule
	for line := range strings.Lines(string(g)) {
		lesson, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		next := func() (field string) {
			field, rest, _ = strings.Cut(rest, "\t")
			return field
		}
		r = rule.Rule{Lesson: lesson}
		switch first := next(); first {
		case "|rewrite":
			r.Spec.Rewrite = rule.Rewrite{From: next(), To: next()}
		case "|require":
			r.Spec.Require = rule.Require{Run: next(), Before: next(), Files: next()}
		case "|protect":
			r.Spec.Protect.Files = next()
		default:
			r.Guard = first
		}
		if wanted(&r) {
			rules = append(rules, r)
		}
	}
	return rules
}

func shellLine(r rule.Rule) string {
	s := r.Spec.Shell
	if s.IsZero() {
		return ""
	}
	var line, env rawjson.Object
	for _, name := range s.Names() {
		env.Text(name, s.Env[name])
	}
	return string(line.Text("id", r.Lesson).Texts("path", s.Path).Raw("env", env.Value()).Flag("plain_globs", s.PlainGlobs).Value()) + "\n"
}

// ShellRules returns the saved rules that set up the shell, without their advice.
func (p Project) ShellRules() (rules []rule.Rule, err error) {
	text, err := readFrom(p.lessonsPath(shellsFile), 0)
	rules = make([]rule.Rule, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		var r rule.Rule
		s := &r.Spec.Shell
		rawjson.Value(line).Each(func(key string, v rawjson.Value) {
			switch key {
			case "id":
				r.Lesson = v.Text()
			case "path":
				s.Path = v.Texts()
			case "plain_globs":
				s.PlainGlobs = v.IsTrue()
			case "env":
				v.Each(func(name string, value rawjson.Value) { s.Set(name, value.Text()) })
			}
		})
		rules = append(rules, r)
	}
	return rules, err
}

// RuleFor returns the saved advice that applies, for the first of the signatures
// that has any. It has no Advice if none does.
func (p Project) RuleFor(signatures []string, applies func(rule.When) bool) (rule.Rule, error) {
	for _, signature := range signatures {
		found, err := p.findRule(signature, func(r rule.Rule) bool { return slices.Contains(r.Signatures, signature) && applies(r.When) })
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
		r.When = rule.When{Command: line.Get("when_command").Text(), Files: line.Get("when_files").Text()}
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
