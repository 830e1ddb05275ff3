package approval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"retro/internal/host"
	"retro/internal/rule"
	"retro/internal/store"
)

// Lessons is the Change that decides on lessons.
type Lessons struct {
	Decisions []rule.Decision `json:"decisions"`
}

// Describe implements [Change].
func (l Lessons) Describe(st store.Store, root string) (host.Approval, error) {
	if len(l.Decisions) == 0 {
		return host.Approval{}, errors.New("decisions is empty: pass a decision for each lesson")
	}
	project := st.Project(root)
	summaries, err := project.Summaries()
	if err != nil {
		return host.Approval{}, err
	}
	here, everywhere := sync.OnceValues(project.Past), sync.OnceValues(st.Past) // only a rule or a guard needs them
	parts := make([]string, len(l.Decisions))
	var short summary
	for i, decision := range l.Decisions {
		if slices.ContainsFunc(l.Decisions[:i], func(earlier rule.Decision) bool { return strings.EqualFold(earlier.ID, decision.ID) }) {
			return host.Approval{}, fmt.Errorf("lesson %s has two decisions", decision.ID)
		}
		s, err := decidedOn(summaries, decision)
		if err != nil {
			return host.Approval{}, err
		}
		entry := entry{Summary: s, verdict: decision.Decision, past: here}
		if s.Scope == rule.UserScope {
			entry.past = everywhere
		}
		if decision.Decision == rule.Accept && decision.Text != "" {
			entry.file = NewFile{Path: s.Target, Text: decision.Text}
		}
		if err := entry.check(project); err != nil {
			return host.Approval{}, fmt.Errorf("lesson %s: %w", decision.ID, err)
		}
		if parts[i], err = entry.inFull(); err != nil {
			return host.Approval{}, err
		}
		short.add(entry.inShort())
	}
	return host.Approval{Text: strings.Join(parts, "\n"), Summary: short.String()}, nil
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

// Try replays a rule over logs.
func Try(r rule.Rule, logs []store.Past) *rule.Trial {
	trial := rule.NewTrial(r)
	for _, log := range logs {
		trial.Replay(string(log.Log), log.Steps())
	}
	return trial
}
