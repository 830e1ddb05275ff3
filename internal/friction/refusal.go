package friction

import (
	"slices"
	"strings"

	"retro/internal/session"
)

// refusals finds calls that the person stopped, with what they said about it.
// Calls that were stopped together are one refusal.
func refusals(steps []step) (signals []Signal) {
	for i := 0; i < len(steps); i++ {
		if !steps[i].RefusedByPerson() {
			continue
		}
		first := &steps[i]
		for i+1 < len(steps) && steps[i+1].RefusedByPerson() && steps[i+1].Out == steps[i].Out {
			i++
		}
		signal := Signal{Kind: Refusal, From: first.N, To: steps[i].N, Summary: first.quoted() + " was " + first.Outcome.Why()}
		var words []string
		if first.Outcome == session.Denied && first.Out != "" {
			words = append(words, session.Brief(first.Out, 200))
		}
		if prompt := promptAfter(steps[i+1:]); prompt != nil {
			signal.To, words = prompt.N, append(words, session.Brief(prompt.Text, 200))
		}
		if len(words) > 0 {
			signal.Summary += `; the person said: "` + strings.Join(slices.Compact(words), `", then "`) + `"`
		}
		signals = append(signals, signal)
	}
	return signals
}

// promptAfter returns the next typed prompt, unless the agent went on working first.
func promptAfter(steps []step) *step {
	for i := range steps {
		switch s := &steps[i]; {
		case s.Kind == session.Prompt:
			return s
		case s.Kind == session.Call && s.Agent == "" && s.Outcome != session.Unknown && !s.Outcome.IsRefusal():
			return nil
		}
	}
	return nil
}
