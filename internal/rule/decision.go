package rule

import (
	"cmp"
	"errors"
	"strconv"
)

// The verdicts of a Decision.
const (
	Accept = "accept"
	Reject = "reject"
	Later  = "later"
)

// The scopes of a lesson.
const (
	ProjectScope = "project"
	UserScope    = "user"
)

// CheckScope refuses anything but a scope or "".
func CheckScope(scope string) error {
	if scope != "" && scope != ProjectScope && scope != UserScope {
		return errors.New("scope is " + strconv.Quote(scope) + `, but must be "project" or "user"`)
	}
	return nil
}

// A Decision is a person's verdict on a lesson, as the agent puts it to them.
type Decision struct {
	ID        string  `json:"id"`
	Decision  string  `json:"decision" jsonschema:"enum=accept,enum=reject,enum=later" jsonschema_description:"reject is for good. later keeps it open, or leaves an accepted lesson from git off on this machine"`
	Advice    string  `json:"advice,omitempty" jsonschema_description:"What an agent is told just after this failure, in about 300 characters. By default the change"`
	Guard     *string `json:"guard,omitempty" jsonschema_description:"A program and words that follow it in order, such as: git commit --no-verify. An empty string removes the guard"`
	Target    string  `json:"target,omitempty" jsonschema_description:"The fix's home, if not the one proposed"`
	Change    string  `json:"change,omitempty" jsonschema_description:"The fix, if not the one proposed"`
	Rule      *Spec   `json:"rule,omitempty" jsonschema_description:"Ends the mistake before it happens. Exactly one key. Try it with try_rule first"`
	Scope     string  `json:"scope,omitempty" jsonschema:"enum=project,enum=user" jsonschema_description:"project by default. user acts in all of this person's projects and is kept out of the repository: for their shell or machine"`
	When      *When   `json:"when,omitempty" jsonschema_description:"Gives the advice only after such a call. {} lifts that"`
	Statement string  `json:"statement,omitempty" jsonschema_description:"The problem, in one sentence. With a new id and a rule or guard, it makes the lesson"`
	Text      string  `json:"text,omitempty" jsonschema_description:"All of a new skill or script, if that is the fix. The dialog shows it, and retro writes it to target"`
}

// Makes reports whether the decision has all that a new lesson needs.
func (d Decision) Makes() bool {
	return d.Decision == Accept && Plain(d.Statement) != "" && (d.Rule != nil || d.Guard != nil && Plain(*d.Guard) != "")
}

// A Summary is as much of a lesson as a person needs to decide on it.
type Summary struct {
	ID         string   `json:"id"`
	Status     string   `json:"status"`
	Statement  string   `json:"statement"`
	Target     string   `json:"target"`
	Change     string   `json:"change"`
	Advice     string   `json:"advice,omitempty"`
	Guard      string   `json:"guard,omitempty"`
	Signatures []string `json:"signatures"`
	Errors     []string `json:"errors,omitempty"` // for each signature, an error that has it, or "" if this machine has seen none
	When       When     `json:"when,omitzero"`
	Spec       Spec     `json:"rule,omitzero"`
	Scope      string   `json:"scope,omitempty"`
	Sessions   int      `json:"sessions"`
	InForce    bool     `json:"in_force,omitempty"` // it was accepted, and not rejected since
}

// Plain returns the summary with all its words made [Plain].
func (s Summary) Plain() Summary {
	for _, text := range [...]*string{&s.Statement, &s.Target, &s.Change, &s.Advice, &s.Guard} {
		*text = Plain(*text)
	}
	s.When, s.Spec = s.When.Plain(), s.Spec.Plain()
	return s
}

// After returns the summary with an acceptance's own wording.
func (s Summary) After(d Decision) Summary {
	if d.Decision != Accept {
		return s
	}
	s.Statement, s.Scope = cmp.Or(Plain(d.Statement), s.Statement), cmp.Or(d.Scope, s.Scope)
	s.Target = cmp.Or(Plain(d.Target), s.Target)
	s.Change = cmp.Or(Plain(d.Change), s.Change)
	s.Advice = cmp.Or(Plain(d.Advice), s.Advice)
	if d.Guard != nil {
		s.Guard = Plain(*d.Guard)
	}
	if d.Rule != nil {
		s.Spec = d.Rule.Plain()
	}
	if d.When != nil {
		s.When = d.When.Plain()
	}
	return s
}

// Rule is what the lesson would say and do.
func (s Summary) Rule() Rule {
	r := Rule{Lesson: s.ID, Guard: Plain(s.Guard), Signatures: s.Signatures, When: s.When.Plain(), Spec: s.Spec.Plain()}
	r.Advice = fitAdvice(s.ID, cmp.Or(Plain(s.Advice), s.Change))
	if r.Advice == "" && r.Prevents() {
		r.Advice = fitAdvice(s.ID, s.Statement)
	}
	return r
}

// Seen says how widely a problem was seen, so that one incident never reads as a pattern.
func Seen(sessions int) string {
	switch sessions {
	case 0:
		return "asked for"
	case 1:
		return "one incident"
	}
	return "seen in " + strconv.Itoa(sessions) + " sessions"
}

// FixPlace says in a person's words where a fix with this target goes, or is "" if it has no place yet.
func FixPlace(target string) string {
	switch target {
	case "", "unplaced":
		return ""
	case "memory":
		return "as a memory"
	case "global":
		return "in your own set-up"
	case "tool":
		return "with a tool that is missing"
	case "done":
		return "made already"
	}
	return "in " + target
}
