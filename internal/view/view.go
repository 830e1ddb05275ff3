// Package view lays out steps for a model to read, within a budget of bytes.
package view

import (
	"encoding/json"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"
)

// Gap is the kind of a Step that stands for steps which were left out.
const Gap = "gap"

// A Step is a step as a model sees it.
type Step struct {
	N       int    `json:"n"`
	Kind    string `json:"kind" jsonschema_description:"call, prompt, context, reply, compact, unreadable, or gap for steps left out"`
	Text    string `json:"text,omitempty"`
	Agent   string `json:"agent,omitempty" jsonschema_description:"The subagent that took the step"`
	Said    string `json:"said,omitempty" jsonschema_description:"What the agent wrote just before the call"`
	Tool    string `json:"tool,omitempty"`
	Input   string `json:"input,omitempty"`
	OK      *bool  `json:"ok" jsonschema_description:"null when the outcome is unknown or the step is no call"`
	Why     string `json:"why,omitempty" jsonschema_description:"rejected (by the tool itself), denied, interrupted, or guarded (by retro)"`
	Out     string `json:"out,omitempty"`
	By      string `json:"by,omitempty" jsonschema_description:"Who stopped the call: person, rule, hook, mode or sandbox. With any but person, out is not the person's words"`
	Omitted int    `json:"omitted,omitempty" jsonschema_description:"In a gap: how many steps were left out, starting at n"`
}

// A detail is how many bytes each part of a step may take.
type detail struct{ text, reply, input, output, failure int }

var whole = detail{text: session.MaxLine, reply: session.MaxLine, input: session.MaxLine, output: session.MaxLine, failure: session.MaxLine}

func render(s session.Step, d detail) Step {
	v := Step{N: s.N, Kind: string(s.Kind), Agent: s.Agent}
	switch {
	case isTyped(s):
		v.Text = redacted(s.Text)
	case s.Kind == session.Reply:
		v.Text = excerpt(s.Text, d.reply)
	default:
		v.Text = excerpt(s.Text, d.text)
	}
	if s.Kind != session.Call {
		return v
	}
	v.Tool, v.OK, v.Why, v.Said = s.Tool, s.Outcome.OK(), s.Outcome.Why(), excerpt(s.Said, d.failure)
	v.By = string(s.StoppedBy)
	switch {
	case s.Op == session.Plan && s.Detail != "":
		v.Input = excerpt(s.Detail, d.text)
	case s.Op == session.Shell && s.Command != "",
		d != whole && s.Outcome == session.Succeeded && s.Subject != "":
		v.Input = excerpt(s.Subject, d.input)
	default:
		v.Input = excerpt(string(s.Input), d.input)
	}
	switch {
	case isTyped(s):
		v.Out = redacted(s.Out)
	case s.Outcome != session.Succeeded && s.Out == "":
		v.Out = excerpt(s.Err, d.failure)
	case s.Outcome != session.Succeeded:
		v.Out = excerpt(s.Out, d.failure)
	case d == whole || !s.OnlyReads():
		v.Out = excerpt(s.Out, d.output)
	}
	return v
}

// excerpt redacts as well as clips, because session-retro's logs are not redacted.
func excerpt(text string, limit int) string {
	text, _ = redact.Excerpt(text, limit)
	return text
}

// redacted is excerpt with room for all that a log line holds, however much redacting adds to it.
func redacted(text string) string { return excerpt(text, 2*session.MaxLine) }

// Page returns n steps in full, from the first for as long as the budget lasts,
// and then a gap for the rest. Those past the budget need not be in steps.
func Page(steps []session.Step, n, budget int) []Step {
	page := []Step{}
	for i, s := range First(steps, n) {
		v := render(s, whole)
		budget -= Size(v) + len(",")
		if budget < gapSize && i > 0 {
			return append(page, Step{N: s.N, Kind: Gap, Omitted: n - i})
		}
		page = append(page, v)
	}
	return page
}

// Fit clips text in the middle until it takes at most budget bytes as JSON.
func Fit(text string, budget int) string {
	return clip.Fit(text, budget, func(s string) int { return Size(s) })
}

// Size is the length of v as JSON.
func Size(v any) int {
	data, _ := json.Marshal(v) // only plain data is measured
	return len(data)
}
