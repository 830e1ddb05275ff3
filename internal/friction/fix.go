package friction

import (
	"slices"

	"retro/internal/session"
	"retro/internal/shell"
	"retro/internal/suggest"
)

// fixFor returns the rule that turns the shell call which failed at steps[from]
// into the first of the agent's next tries to go through, or nil.
func fixFor(steps []step, from int) *suggest.Fix {
	failed := steps[from].parse()
	if failed.Op != session.Shell {
		return nil
	}
	pair, calls := suggest.Pair{Cause: *failed.cause, Failed: failed.parse().script}, 0
	for i := from + 1; i < min(len(steps), from+maxSpan) && calls < lookAhead && steps[i].Kind != session.Prompt; i++ {
		s := &steps[i]
		if !isEffort(failed, s) {
			continue
		}
		calls++
		if s.parse(); s.Op == session.Shell && (s.worked() || reachesTheCode(failed, s)) {
			pair.Worked, pair.InSubfolder = s.script, failed.Dir != "" || s.Dir != ""
			if fix := pair.Fix(); fix != nil && !evades(s) {
				return fix
			}
			if len(failed.cause.Command.Words) > 0 && includes(s.script, failed.cause.Command) {
				return nil // it works as it was
			}
		}
		pair.Changed = pair.Changed || s.ChangedFile() || s.worked() && prepares(failed, s) || slices.ContainsFunc(s.script, shell.Command.EditsInPlace)
	}
	return nil
}

// suggest gives a failure the rule that would have ended it, if there is one.
func (r *Ranking) suggest(g *group, entry *Recurring) {
	var cases []suggest.Case
	for _, s := range g.sightings() {
		cases = append(cases, suggest.Case{Session: s.ordinal, Signature: s.of.signature, Words: s.words, Fix: s.fix})
	}
	if fix := suggest.Choose(cases, r.passed); fix != nil {
		entry.Suggested, entry.SuggestedScope = &fix.Rule, fix.Scope()
	}
}
