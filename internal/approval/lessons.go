package approval

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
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
	commands := sync.OnceValues(project.Commands) // only a guard needs them
	parts := make([]string, len(l.Decisions))
	for i, decision := range l.Decisions {
		at := slices.IndexFunc(summaries, func(s rule.Summary) bool { return s.ID == decision.ID })
		if at < 0 {
			return "", fmt.Errorf("there is no lesson %q: call list_lessons, and use an id from it", decision.ID)
		}
		if slices.ContainsFunc(l.Decisions[:i], func(earlier rule.Decision) bool { return earlier.ID == decision.ID }) {
			return "", fmt.Errorf("lesson %s has two decisions", decision.ID)
		}
		parts[i], err = describe(summaries[at].After(decision), decision.Decision, commands)
		if err != nil {
			return "", fmt.Errorf("lesson %s: %w", decision.ID, err)
		}
	}
	return strings.Join(parts, "\n"), nil
}

func describe(s rule.Summary, verdict string, commands func() ([]store.Commands, error)) (string, error) {
	text := "[" + strings.ToUpper(verdict) + "] " + s.ID + " (" + rule.Seen(s.Sessions) + ")\n"
	text += "  Problem: " + s.Statement + "\n  Fix in " + cmp.Or(s.Target, "unplaced") + ": " + s.Change + "\n"
	switch {
	case verdict == rule.Later && s.Status == "accepted":
		return text + "  It stays accepted in the repository, and off on this machine.\n", nil
	case verdict == rule.Later:
		return text + "  Nothing changes, and it stays open.\n", nil
	case verdict == rule.Reject && s.InForce:
		return text + "  Its advice and guard are switched off, and it is not proposed again.\n", nil
	case verdict == rule.Reject:
		return text + "  Nothing changes, and it is not proposed again.\n", nil
	case verdict != rule.Accept:
		return "", errors.New("the decision must be accept, reject or later")
	}
	r := s.Rule()
	if r.Acts() {
		text += "  Advice to the agent: " + r.Advice + "\n"
	}
	for _, signature := range r.Signatures {
		text += "  Given after a failure like: " + rule.Plain(signature) + "\n"
	}
	if r.Guard == "" {
		return text, nil
	}
	guard, err := rule.ParseGuard(r.Guard)
	if err != nil {
		return "", err
	}
	logs, err := commands()
	stopped := 0
	for _, log := range logs {
		stopped += guard.Count(log.Outlines)
	}
	text += "  Guard: `" + r.Guard + "` is stopped once a session.\n"
	return text + "  Logged calls that it would have stopped: " + strconv.Itoa(stopped) + "\n", err
}
