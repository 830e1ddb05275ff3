package approval

import (
	"cmp"
	"errors"
	"strings"

	"retro/internal/rule"
	"retro/internal/store"
)

// An entry is one lesson in the dialog, as its decision would leave it.
type entry struct {
	rule.Summary
	verdict string
	file    NewFile
	past    func() ([]store.Past, error)
}

func (e entry) check(project store.Project) error {
	switch {
	case e.verdict == rule.Later, e.verdict == rule.Reject:
		return nil
	case e.verdict != rule.Accept:
		return errors.New("the decision must be accept, reject or later")
	case e.file.Text != "":
		source, err := project.Source()
		if _, fileErr := e.file.place(cmp.Or(source.Checkout, project.Root)); err != nil || fileErr != nil {
			return cmp.Or(err, fileErr)
		}
	}
	return e.Rule().Check(project.Root)
}

// inFull says all that the decision does.
func (e entry) inFull() (string, error) {
	lines := []string{"[" + strings.ToUpper(e.verdict) + "] " + e.Statement + " (" + rule.Seen(e.Sessions) + ")"}
	if e.Change != "" {
		lines = append(lines, strings.TrimSpace("Fix "+rule.FixPlace(e.Target))+": "+e.Change)
	}
	var err error
	if e.verdict == rule.Accept {
		var effects []string
		effects, err = e.effects()
		lines = append(lines, effects...)
	} else {
		lines = append(lines, e.withoutAcceptance())
	}
	return strings.Join(lines, "\n  ") + "\n", err
}

func (e entry) withoutAcceptance() string {
	switch isOn := e.Status == "accepted"; {
	case e.verdict == rule.Reject && e.InForce:
		return "It is switched off, and not proposed again."
	case e.verdict == rule.Reject:
		return "Nothing changes, and it is not proposed again."
	case isOn && e.Scope == rule.UserScope:
		return "It is kept, and switched off."
	case isOn:
		return "It stays accepted in the repository, and off on this machine."
	}
	return "Nothing changes, and it stays open."
}

// effects says what an accepted lesson will say and do, and what that would have come to.
func (e entry) effects() (lines []string, err error) {
	r := e.Rule()
	if isSpoken := len(r.Signatures) > 0 || r.Guard != "" || r.Spec.Require.Run != "" || r.Spec.Protect.Files != ""; r.Acts() && isSpoken {
		advice := r.Advice
		if advice == e.Statement {
			advice = "the problem, as worded above."
		}
		lines = append(lines, "Advice to the agent: "+advice)
	}
	for i, signature := range r.Signatures {
		if i < len(e.Errors) && e.Errors[i] != "" {
			lines = append(lines, "Given after an error like: "+e.Errors[i])
		} else {
			lines = append(lines, "Given after an error about “"+rule.Plain(signature)+"”, which you have not had yet")
		}
	}
	if r.When != (rule.When{}) {
		lines = append(lines, "Given only for: "+r.When.String())
	}
	try := func(part rule.Rule) string {
		var logs []store.Past
		logs, err = e.past()
		return "In recent sessions it " + Try(part, logs).String() + "."
	}
	if r.Guard != "" {
		lines = append(lines, "Guard: `"+r.Guard+"` is stopped once a session.", try(rule.Rule{Advice: r.Advice, Guard: r.Guard}))
		if rule.HasWildcard(r.Guard) {
			lines = append(lines, "Its * is no wildcard, and matches only a *. Without it, the guard would stop every such command.")
		}
	}
	switch {
	case !r.Spec.Shell.IsZero():
		lines = append(lines, "Rule, from the next session on: "+r.Spec.String()+".", try(r))
	case !r.Spec.IsZero():
		lines = append(lines, "Rule: "+r.Spec.String()+".", try(r))
	}
	if e.Scope == rule.UserScope {
		lines = append(lines, "It acts in all of your projects, and is kept out of their repositories.")
	}
	return append(lines, e.file.lines()...), err
}

// inShort names the lesson, and what a yes switches on.
func (e entry) inShort() (change string, details []string) {
	switch e.verdict {
	case rule.Reject:
		return "Reject: " + e.Statement, []string{e.withoutAcceptance()}
	case rule.Later:
		return "Put off: " + e.Statement, []string{e.withoutAcceptance()}
	}
	var on []string
	add := func(when bool, effect string) {
		if when {
			on = append(on, effect)
		}
	}
	r := e.Rule()
	add(!r.Spec.IsZero(), r.Spec.Short())
	add(r.Guard != "", "stop `"+r.Guard+"` once a session")
	add(r.Acts() && len(r.Signatures) > 0, "advice after this error")
	switch {
	case len(on) == 0:
		on = []string{"Switches nothing on"}
	case e.Scope == rule.UserScope:
		on[0] = "Switches on in all projects: " + on[0]
	default:
		on[0] = "Switches on: " + on[0]
	}
	add(e.file.Text != "", "retro creates "+e.file.Path)
	add(e.file.Text == "" && e.Change != "" && rule.FixPlace(e.Target) == "in "+e.Target, "the agent edits "+e.Target)
	return "Accept: " + e.Statement, on
}
