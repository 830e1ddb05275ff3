// Package waste finds loss with no error: long output, reruns, waits and chores.
// [Of] finds it in one session, and a [Ranking] keeps what comes back in several.
//
// The hook links the package, so it does no I/O and uses no regular expressions.
package waste

import (
	"cmp"
	"math"
	"slices"
	"time"

	"retro/internal/clip"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/shell"
)

// A Kind is a way to lose time or tokens without an error.
type Kind string

// The kinds of waste.
const (
	LongOutput Kind = "long_output" // a command prints thousands of characters when it passes
	Rerun      Kind = "rerun"       // a suite or a check runs again, only to be filtered another way
	Wait       Kind = "wait"        // the agent sleeps or polls
	Chore      Kind = "chore"       // similar calls that a script or a skill should make
)

const (
	maxLosses  = 16 // of one session
	maxExample = 100
	maxName    = 60
	// maxGap is how far apart two steps may be and still share one range of evidence.
	maxGap = 3
)

// A Loss is all that one habit wasted in one session. Its texts are redacted.
type Loss struct {
	Kind    Kind         `json:"kind"`
	Key     string       `json:"key"`            // with Kind, the same wherever the habit comes back
	Name    string       `json:"name,omitempty"` // of LongOutput and Rerun: the command without its arguments
	Example string       `json:"example"`
	Count   int          `json:"count"`          // calls
	Size    int          `json:"size,omitempty"` // of LongOutput: the bytes of all those calls, if recorded
	Cost    session.Cost `json:"cost,omitzero"`  // in whole seconds, so that sums do not depend on their order
	Time    time.Time    `json:"ts"`             // of the last call
	From    int          `json:"from"`
	To      int          `json:"to"` // the steps at which it first shows
}

// A habit is what losses are folded by.
type habit struct {
	kind Kind
	key  string
}

// A call is a step with what the rules need to know of it.
type call struct {
	*session.Step
	cost   session.Cost
	line   string       // of a shell call: the command, redacted
	script shell.Script // the commands of line, without their wrappers
}

// from returns the call's line from one of its commands on.
func (c *call) from(command shell.Command) string {
	if place, ok := command.Place(0); ok {
		return c.line[place.Start:]
	}
	return c.line
}

// A finding is one wasteful call, and the part of its cost that was lost.
type finding struct {
	habit
	call  *call
	shown string // its line from the command that matters; "" if it is no shell call, or a poor example
	name  string
	lost  session.Cost
	size  int
	since *call // the earlier call that makes this one a waste, if there is one
}

// Of returns the losses in a session's work, the most frequent first. The steps
// may be skimmed, and may lack sizes, times and tokens.
func Of(work []session.Step) []Loss {
	calls := callsOf(work)
	// A call counts once, under the first of these that it fits.
	found := slices.Concat(reruns(calls), waits(calls), longOutputs(calls), chores(calls))
	return fold(found)
}

// callsOf returns the calls that ran, and the steps in which a person had a turn.
func callsOf(work []session.Step) []call {
	calls := make([]call, 0, len(work))
	for i, cost := range session.Costs(work) {
		s := &work[i]
		if !s.Outcome.Ran() && s.Kind != session.Prompt && s.Kind != session.Context {
			continue
		}
		c := call{Step: s, cost: cost}
		if s.Op == session.Shell {
			// A skimmed command is not redacted, and keys are made of its words.
			c.line = redact.Text(s.Command)
			c.script = shell.Parse(c.line)
			for j := range c.script {
				c.script[j] = launched(c.script[j])
			}
		}
		calls = append(calls, c)
	}
	return calls
}

// fold sums the findings up by habit. Those of one habit must be in the order of their steps.
func fold(found []finding) []Loss {
	var losses []Loss
	var examples []finding // for each loss, the finding with the shortest command
	index, counted := map[habit]int{}, map[*call]bool{}
	for _, f := range found {
		if counted[f.call] {
			continue
		}
		counted[f.call] = true
		i, known := index[f.habit]
		if !known {
			i = len(losses)
			index[f.habit] = i
			losses = append(losses, Loss{Kind: f.kind, Key: f.key, From: cmp.Or(f.since, f.call).N, To: f.call.N})
			examples = append(examples, f)
		}
		losses[i].add(f)
		if f.shown != "" && (examples[i].shown == "" || len(f.shown) < len(examples[i].shown)) {
			examples[i] = f
		}
	}
	for i, f := range examples {
		l := &losses[i]
		l.Name, l.Example = session.Brief(f.name, maxName), f.example()
		l.Cost.Seconds = math.Round(l.Cost.Seconds)
	}
	return mostFrequent(losses)
}

func mostFrequent(losses []Loss) []Loss {
	slices.SortStableFunc(losses, func(a, b Loss) int { return b.Count - a.Count })
	return losses[:min(len(losses), maxLosses)]
}

// Join returns the losses of two runs of one session's work, with each habit once.
func Join(earlier, later []Loss) []Loss {
	losses := slices.Clone(earlier)
	for _, more := range later {
		i := slices.IndexFunc(losses, func(l Loss) bool { return l.Kind == more.Kind && l.Key == more.Key })
		if i < 0 {
			losses = append(losses, more)
			continue
		}
		l := &losses[i]
		l.Count, l.Size, l.Cost, l.Time = l.Count+more.Count, l.Size+more.Size, l.Cost.Plus(more.Cost), more.Time
	}
	return mostFrequent(losses)
}

func (f finding) example() string {
	if f.shown == "" {
		return f.call.Describe(maxExample)
	}
	// The start of a long command says most. Its end is a message or a script.
	return clip.Chars(session.Brief(clip.Start(f.shown, 4*maxExample), 4*maxExample), maxExample)
}

func (l *Loss) add(f finding) {
	l.Count++
	l.Size += f.size
	l.Cost = l.Cost.Plus(f.lost)
	if f.call.Time.After(l.Time) {
		l.Time = f.call.Time
	}
	if f.call.N-l.To <= maxGap {
		l.To = f.call.N
	}
}
