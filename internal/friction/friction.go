// Package friction finds, by rules alone, where a session lost its way, and
// which failures come back across sessions. It does no I/O.
package friction

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/suggest"
)

// The kinds of Signal.
const (
	Refusal       = "refusal"
	Correction    = "correction"
	DeadEnd       = "dead_end"
	Bypass        = "bypass"
	UndoneEdit    = "undone_edit"
	DroppedTask   = "dropped_task"
	Repeat        = "repeat"
	MaskedFailure = "masked_failure" // a failure hidden behind a pipe or the like
	Workaround    = "workaround"
)

// byInterest orders the kinds, starting with those that are most worth asking the person about.
var byInterest = []string{Refusal, Correction, DeadEnd, Bypass, UndoneEdit, DroppedTask, Repeat, MaskedFailure, Workaround}

// A Signal is a sign of friction, with the steps that show it.
type Signal struct {
	Kind      string `json:"kind" jsonschema_description:"refusal, correction, dead_end, bypass, undone_edit, dropped_task, repeat, masked_failure or workaround"`
	From      int    `json:"from"`
	To        int    `json:"to"`
	Summary   string `json:"summary"`
	Signature string `json:"signature,omitempty" jsonschema_description:"The cause, if a call failed"`
}

// A Report is the friction in one session.
type Report struct {
	Signals   []Signal // in the order of their steps
	Incidents []Incident
}

// Find reads a session's work. Without instructions it finds no dead ends.
func Find(work []session.Step, instructions []Instruction) Report {
	steps := read(work)
	for i := range steps {
		steps[i].parse()
	}
	fixes := recoveries(steps)
	signals := slices.Concat(
		refusals(steps), corrections(steps), deadEnds(steps, instructions), bypasses(steps), undoneEdits(steps),
		droppedTasks(steps), repeats(steps), hiddenFailures(steps), workarounds(steps, fixes))
	slices.SortStableFunc(signals, func(a, b Signal) int { return a.From - b.From })
	return Report{Signals: signals, Incidents: incidents(work, steps, fixes)}
}

// Incidents returns the same incidents as Find, without the cost of finding signals.
func Incidents(work []session.Step) []Incident {
	steps := read(work)
	return incidents(work, steps, recoveries(steps))
}

// Strongest returns at most n of the signals, in the order of their steps. It
// takes one of each kind before a second of any.
func Strongest(signals []Signal, n int) []Signal {
	type ranked struct {
		Signal
		round int // how many signals of its kind came before it
	}
	all, seen := make([]ranked, len(signals)), map[string]int{}
	for i, s := range signals {
		all[i] = ranked{Signal: s, round: seen[s.Kind]}
		seen[s.Kind]++
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(a.round-b.round, slices.Index(byInterest, a.Kind)-slices.Index(byInterest, b.Kind))
	})
	kept := []Signal{}
	for _, r := range all[:min(n, len(all))] {
		kept = append(kept, r.Signal)
	}
	slices.SortStableFunc(kept, func(a, b Signal) int { return a.From - b.From })
	return kept
}

// A step is a session's step with what every rule wants to know of it.
type step struct {
	*session.Step
	script shell.Script
	work   shell.Script   // the script without commands such as cd and echo
	cause  *failure.Cause // never nil
	failed bool           // openly, or hidden behind a pipe or the like
}

func read(work []session.Step) []step {
	steps := make([]step, len(work))
	none := new(failure.Cause) // shared, since a cause is large and most steps have none
	for i := range work {
		steps[i] = step{Step: &work[i], cause: none}
		if cause, failed := failure.Of(work[i]); failed {
			steps[i].cause, steps[i].failed = new(cause), true
		}
	}
	return steps
}

// parse fills in script and work. It is separate from read because Incidents
// needs them only for the steps around a failure.
func (s *step) parse() *step {
	if s.Op == session.Shell && s.script == nil {
		s.script = suggest.Parse(s.Command)
		s.work = s.script
		if slices.ContainsFunc(s.script, shell.Command.IsGlue) { // or else a copy would only take memory
			s.work = s.script.Work()
		}
	}
	return s
}

// worked reports whether the call succeeded, and hid no failure.
func (s *step) worked() bool { return s.Outcome == session.Succeeded && !s.failed }

// actor tells apart the agents whose calls are interleaved in one log.
func (s *step) actor() string { return cmp.Or(s.AgentID, s.Agent) }

// quoted is the call for a summary.
func (s *step) quoted() string { return "`" + s.Describe(100) + "`" }

func (s *step) errorText() string {
	// Without a line that shows the cause, the start of the output may be only a banner.
	status, _, _ := strings.Cut(s.Err, "\n")
	if s.Op == session.Shell && !strings.HasPrefix(status, session.ExitLead) {
		status = ""
	}
	return session.Brief(cmp.Or(s.cause.Line, status, "no message"), 160)
}

// hiddenFailures finds calls that reported success although a part of them failed.
func hiddenFailures(steps []step) (signals []Signal) {
	for i := range steps {
		if s := &steps[i]; s.cause.Hidden {
			summary := fmt.Sprintf("%s passed for a success, but printed: %s", s.quoted(), s.errorText())
			signals = append(signals, Signal{Kind: MaskedFailure, From: s.N, To: s.N, Summary: summary, Signature: s.cause.Signature})
		}
	}
	return signals
}
