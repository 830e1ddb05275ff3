package approval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"retro/internal/rule"
	"retro/internal/store"
)

// Lessons is the Change that decides on lessons.
type Lessons struct {
	Decisions []rule.Decision `json:"decisions"`
}

// Text implements [Change].
func (l Lessons) Text(st store.Store, root string) (string, error) {
	if len(l.Decisions) == 0 {
		return "", errors.New("decisions is empty: pass a decision for each lesson")
	}
	project := st.Project(root)
	summaries, err := project.Summaries()
	if err != nil {
		return "", err
	}
	here, everywhere := sync.OnceValues(project.Past), sync.OnceValues(st.Past) // only a rule or a guard needs them
	parts := make([]string, len(l.Decisions))
	for i, decision := range l.Decisions {
		if slices.ContainsFunc(l.Decisions[:i], func(earlier rule.Decision) bool { return strings.EqualFold(earlier.ID, decision.ID) }) {
			return "", fmt.Errorf("lesson %s has two decisions", decision.ID)
		}
		s, err := decidedOn(summaries, decision)
		if err != nil {
			return "", err
		}
		past := here
		if s.Scope == rule.UserScope {
			past = everywhere
		}
		parts[i], err = describe(s, decision.Decision, past)
		if err != nil {
			return "", fmt.Errorf("lesson %s: %w", decision.ID, err)
		}
	}
	return strings.Join(parts, "\n"), nil
}

// decidedOn returns the lesson as the decision would leave it, or make it.
func decidedOn(summaries []rule.Summary, d rule.Decision) (rule.Summary, error) {
	s := rule.Summary{ID: d.ID}
	err := rule.CheckScope(d.Scope)
	if d.Rule != nil && err == nil {
		err = d.Rule.Plain().Check()
	}
	switch at := slices.IndexFunc(summaries, func(s rule.Summary) bool { return s.ID == d.ID }); {
	case err != nil:
		return s, fmt.Errorf("lesson %s: %w", d.ID, err)
	case at >= 0:
		s = summaries[at]
	case !d.Makes():
		return s, fmt.Errorf("there is no lesson %q: call list_lessons, and use an id from it. To make one, accept it with a statement and a rule or guard", d.ID)
	case slices.ContainsFunc(summaries, func(s rule.Summary) bool { return strings.EqualFold(s.ID, d.ID) }):
		return s, fmt.Errorf("the id %q is taken, in other capitals: choose another", d.ID)
	default:
		err = rule.CheckID(d.ID)
	}
	return s.After(d), err
}

func describe(s rule.Summary, verdict string, past func() ([]store.Past, error)) (string, error) {
	text := "[" + strings.ToUpper(verdict) + "] " + s.ID + " (" + rule.Seen(s.Sessions) + ")\n  Problem: " + s.Statement + "\n"
	if s.Change != "" {
		text += "  Fix in " + cmp.Or(s.Target, "unplaced") + ": " + s.Change + "\n"
	}
	switch {
	case verdict == rule.Later && s.Status == "accepted" && s.Scope == rule.UserScope:
		return text + "  It is kept, and switched off.\n", nil
	case verdict == rule.Later && s.Status == "accepted":
		return text + "  It stays accepted in the repository, and off on this machine.\n", nil
	case verdict == rule.Later:
		return text + "  Nothing changes, and it stays open.\n", nil
	case verdict == rule.Reject && s.InForce:
		return text + "  All that it says and does is switched off, and it is not proposed again.\n", nil
	case verdict == rule.Reject:
		return text + "  Nothing changes, and it is not proposed again.\n", nil
	case verdict != rule.Accept:
		return "", errors.New("the decision must be accept, reject or later")
	}
	effects, err := describeRule(s.Rule(), past)
	if s.Scope == rule.UserScope {
		effects += "  It acts in all of your projects, and is kept out of their repositories.\n"
	}
	return text + effects, err
}

// describeRule says all that an accepted lesson will say and do, and what that would have come to.
func describeRule(r rule.Rule, past func() ([]store.Past, error)) (text string, err error) {
	if err := r.Check(); err != nil {
		return "", err
	}
	isSpoken := len(r.Signatures) > 0 || r.Guard != "" || r.Spec.Require.Run != "" || r.Spec.Protect.Files != ""
	if r.Acts() && isSpoken {
		text += "  Advice to the agent: " + r.Advice + "\n"
	}
	for _, signature := range r.Signatures {
		text += "  Given after a failure like: " + rule.Plain(signature) + "\n"
	}
	if r.When != (rule.When{}) {
		text += "  Given only for: " + r.When.String() + "\n"
	}
	try := func(part rule.Rule) string {
		var logs []store.Past
		logs, err = past()
		return "  In recent sessions it " + Try(part, logs).String() + ".\n"
	}
	if r.Guard != "" {
		text += "  Guard: `" + r.Guard + "` is stopped once a session.\n" + try(rule.Rule{Advice: r.Advice, Guard: r.Guard})
	}
	switch {
	case !r.Spec.Shell.IsZero():
		text += "  Rule, from the next session on: " + r.Spec.String() + ".\n" + try(r)
	case !r.Spec.IsZero():
		text += "  Rule: " + r.Spec.String() + ".\n" + try(r)
	}
	return text, err
}

// Try replays a rule over logs.
func Try(r rule.Rule, logs []store.Past) *rule.Trial {
	trial := rule.NewTrial(r)
	for _, log := range logs {
		trial.Replay(string(log.Log), log.Steps())
	}
	return trial
}
