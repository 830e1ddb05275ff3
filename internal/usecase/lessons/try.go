package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"retro/internal/approval"
	"retro/internal/english"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/store"
	"retro/internal/workspace"
)

// A Candidate is a rule or a guard to try.
type Candidate struct {
	Rule   *rule.Spec `json:"rule,omitempty" jsonschema_description:"Exactly one key"`
	Guard  string     `json:"guard,omitempty" jsonschema_description:"A program and words, such as: git commit --no-verify"`
	Lesson string     `json:"lesson,omitempty" jsonschema_description:"The lesson that it is for, whose failures count as fixed. Alone, it tries that lesson's own rule"`
	Scope  string     `json:"scope,omitempty" jsonschema:"enum=project,enum=user" jsonschema_description:"user tries it in all of the person's projects"`
}

// Tried is what a candidate would have done.
type Tried struct {
	Summary string `json:"summary" jsonschema_description:"The result in one sentence, as the dialog will give it"`
	rule.Trial
	Searched int `json:"searched" jsonschema_description:"How many sessions it was tried on"`
}

// Try replays a rule over the logs. It switches nothing on.
func Try(ws workspace.Workspace, c Candidate) (Tried, error) {
	digests, err := ws.Digests()
	if err != nil {
		return Tried{}, err
	}
	var r rule.Rule
	var logs []store.Past
	err = update(ws, digests, func(set *lesson.Set) (err error) {
		if r, c.Scope, err = c.resolve(set, ws.Root); err != nil {
			return err
		}
		if len(r.Signatures) == 0 && !r.Spec.Shell.IsZero() {
			r.Signatures = suggestedFor(set, r.Spec)
		}
		if logs, err = readPast(ws, digests, true); err == nil && c.Scope == rule.UserScope {
			logs, err = addOtherProjects(ws, logs)
		}
		return err
	})
	if err != nil {
		return Tried{}, err
	}
	trial := approval.Try(r, logs)
	tried := Tried{Trial: *trial, Searched: len(logs)}
	tried.Summary = fmt.Sprintf("Tried on %s, it %s.", english.Count(len(logs), "session"), trial)
	if len(logs) == 0 {
		tried.Summary = "The rule is valid, but no session is logged to try it on. import_history brings in earlier ones."
	}
	return tried, nil
}

// resolve returns the one thing to try, with its lesson's advice and signatures, and its scope.
func (c Candidate) resolve(set *lesson.Set, root string) (r rule.Rule, scope string, err error) {
	scope = c.Scope
	if l := set.Find(c.Lesson); l != nil {
		r, scope = l.Summary().Rule(), cmp.Or(scope, l.Summary().Scope)
	} else if c.Lesson != "" {
		return r, "", fmt.Errorf("there is no lesson %q: leave it out, or use an id from list_lessons", c.Lesson)
	}
	switch {
	case c.Rule != nil && c.Guard != "":
		return r, "", errors.New("pass rule or guard, not both: try each by itself")
	case c.Rule != nil:
		r.Guard, r.Spec = "", c.Rule.Plain()
		err = r.Spec.Check()
	case c.Guard != "":
		r.Guard, r.Spec = rule.Plain(c.Guard), rule.Spec{}
	case !r.Prevents():
		return r, "", errors.New("pass a guard, or a rule such as " + rule.Examples)
	}
	return r, scope, cmp.Or(err, r.Check(root), rule.CheckScope(scope))
}

// suggestedFor returns the signatures of the failures for which a rule is suggested.
// A shell's set-up cannot be replayed, so nothing else ties it to a call.
func suggestedFor(set *lesson.Set, spec rule.Spec) (signatures []string) {
	for _, r := range set.Sessions.Findings().Recurring {
		if r.Suggested != nil && r.Suggested.Equal(spec) {
			signatures = append(signatures, r.Signatures...)
		}
	}
	return signatures
}

func addOtherProjects(ws workspace.Workspace, logs []store.Past) ([]store.Past, error) {
	for _, other := range otherProjects(ws) {
		digests, err := other.Digests()
		if err != nil {
			return nil, err
		}
		more, err := readPast(other, digests, true)
		if err != nil {
			return nil, err
		}
		logs = append(logs, slices.DeleteFunc(more, func(past store.Past) bool {
			return slices.ContainsFunc(logs, func(have store.Past) bool { return have.Log == past.Log })
		})...)
	}
	return logs, nil
}
