package failure

import (
	"slices"
	"strings"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// Signatures returns the cause's signature, and then its former ones.
func (c *Cause) Signatures() []string { return append([]string{c.Signature}, c.Former...) }

// revise gives the cause a better signature, and remembers the one that it had.
// To rename, merge or split signatures, leave the rule that gave the old one as
// it is, and call this after it.
func (c *Cause) revise(signature string) {
	if was := storable(c.Signature); was != storable(signature) && !slices.Contains(c.Former, was) {
		c.Former = append(c.Former, was)
	}
	c.Signature = signature
}

// replacedBy returns the better cause, which remembers this one's signatures as its former ones.
func (c *Cause) replacedBy(better Cause) Cause {
	signature := better.Signature
	better.Signature, better.Former = c.Signature, c.Former
	better.revise(signature)
	return better
}

// become revises the cause's signature, and gives it the kind that goes with the new one.
func (c *Cause) become(kind Kind, signature string) {
	c.revise(signature)
	c.Kind = kind
}

// storable is a signature as lessons hold it. It redacts, because the logs of
// session-retro were not redacted.
func storable(signature string) string {
	return strings.TrimSpace(clip.Start(redact.Text(signature), maxSignature))
}

// NoteIn returns the step with the cause written into it, for a log that keeps
// too little output to show it.
func (c *Cause) NoteIn(step session.Step) session.Step {
	step.Cause, step.Former = string(c.Kind)+" "+c.Signature, c.Former
	return step
}

// noted returns the cause that NoteIn left in a step.
func noted(step session.Step) Cause {
	kind, signature, _ := strings.Cut(step.Cause, " ")
	cause := Cause{
		Signature: signature,
		Former:    slices.Clip(step.Former),
		Kind:      Kind(kind),
		Line:      signature,
		Hidden:    step.Outcome == session.Succeeded,
	}
	if step.Op == session.Shell {
		c := shellCall{script: shell.Parse(step.Command), lines: readLines(signature, anyLine), succeeded: cause.Hidden}
		cause.Command = only(c.narrow(c.mayHaveFailed(), cause))
	}
	return cause
}
