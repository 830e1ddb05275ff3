package rule

import (
	"cmp"
	"strconv"
)

// The verdicts of a Decision.
const (
	Accept = "accept"
	Reject = "reject"
	Later  = "later"
)

// A Decision is a person's verdict on a lesson, as the agent puts it to them.
type Decision struct {
	ID       string  `json:"id"`
	Decision string  `json:"decision" jsonschema:"enum=accept,enum=reject,enum=later" jsonschema_description:"reject is for good. later keeps it open, or leaves an accepted lesson from git off on this machine"`
	Advice   string  `json:"advice,omitempty" jsonschema_description:"What an agent is told just after this failure, in about 300 characters. By default the change"`
	Guard    *string `json:"guard,omitempty" jsonschema_description:"A program and words that follow it in order, such as: git commit --no-verify. An empty string removes the guard"`
	Target   string  `json:"target,omitempty" jsonschema_description:"The fix's home, if not the one proposed"`
	Change   string  `json:"change,omitempty" jsonschema_description:"The fix, if not the one proposed"`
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
	Sessions   int      `json:"sessions"`
	InForce    bool     `json:"in_force,omitempty"` // it was accepted, and not rejected since
}

// Plain returns the summary with all its words made [Plain].
func (s Summary) Plain() Summary {
	for _, text := range [...]*string{&s.Statement, &s.Target, &s.Change, &s.Advice, &s.Guard} {
		*text = Plain(*text)
	}
	return s
}

// After returns the summary with an acceptance's own wording.
func (s Summary) After(d Decision) Summary {
	if d.Decision != Accept {
		return s
	}
	s.Target = cmp.Or(Plain(d.Target), s.Target)
	s.Change = cmp.Or(Plain(d.Change), s.Change)
	s.Advice = cmp.Or(Plain(d.Advice), s.Advice)
	if d.Guard != nil {
		s.Guard = Plain(*d.Guard)
	}
	return s
}

// Rule is what the lesson would say and do.
func (s Summary) Rule() Rule {
	return New(s.ID, cmp.Or(Plain(s.Advice), s.Change), s.Guard, s.Signatures)
}

// Seen says how widely a problem was seen, so that one incident never reads as a pattern.
func Seen(sessions int) string {
	if sessions <= 1 {
		return "one incident"
	}
	return "seen in " + strconv.Itoa(sessions) + " sessions"
}
