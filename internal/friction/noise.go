package friction

import (
	"slices"
	"strings"
	"time"

	"retro/internal/failure"
	"retro/internal/session"
	"retro/internal/shell"
)

const (
	// longRecovery is how many steps a missed edit must cost to count as a struggle.
	longRecovery = 4
	// pieceOfWork is about how long the sessions of one task go on.
	pieceOfWork = 48 * time.Hour
	// longHistory is a number of sessions.
	longHistory = 25
	// farAbove is the multiple of its usual rate from which a routine rejection has a cause.
	farAbove = 2.5
)

// isOften reports whether so many sessions are more than chance: three, or two in a short history.
func (r *Ranking) isOften(sessions int) bool {
	return sessions >= 3 || sessions == 2 && len(r.ends) <= 10
}

// isNoise reports whether a group has no single cause to fix.
func (r *Ranking) isNoise(g *group) bool {
	sessions, lead := g.sessions(), g.lead()
	switch signature := lead.signature; {
	case g.tied, signature == failure.Unformatted:
		return false
	case isOptionalFile(signature):
		return true
	case hasSubject(signature):
		return !r.isOften(sessions)
	case failure.IsVague(signature), lead.example.Kind == failure.Test && isBareAssertion(signature):
		return true
	case lead.example.Kind == failure.Test:
		return !r.isOften(sessions) || sessions < 4 && len(r.ends) > 10 && !outlivesTask(g)
	case lead.example.Kind == failure.Other:
		return !r.isOften(sessions)
	case lead.example.Kind != failure.Routine:
		// In a long history two sessions share a mishap by chance, but not a wrong word.
		namesItsFault := lead.example.Kind == failure.Habit && lead.example.Subject != ""
		return sessions == 2 && len(r.ends) > longHistory && !namesItsFault
	}
	return r.isRoutineNoise(g)
}

// isRoutineNoise reports whether a routine failure comes no more than routinely.
func (r *Ranking) isRoutineNoise(g *group) bool {
	sessions, lead := g.sessions(), g.lead()
	switch signature := lead.signature; {
	case failure.IsMissedEdit(signature) && isStruggle(g):
		return false
	case lead.op != session.Shell && !lead.released:
		return !r.isFarAboveUsual(g)
	case lead.detail == "" && strings.HasSuffix(signature, ": no such file or directory"):
		// No path is named, so it is the program that cannot start its work.
		return !r.isOften(sessions) || shell.Command{Words: lead.example.Words}.OnlyLooks()
	case lead.detail != "" && !failure.IsMissedEdit(signature): // the same missing module
		same := g.commonest(func(t *strand) string { return t.detail }).sessions
		return !r.isOften(same) || 2*same <= sessions
	}
	// The same error in the same file, task after task, was there before any of them.
	standing := g.commonest(func(t *strand) string { return t.file })
	return standing.sessions < 3 || !outlivesTask(g.only(func(t *strand) bool { return t.file == standing.value }))
}

// hasSubject reports whether a signature names the one path, rule or hook that it is about.
func hasSubject(signature string) bool {
	return signature == failure.RefusedByGit || strings.HasPrefix(signature, failure.NoSuchPath) ||
		strings.HasPrefix(signature, failure.IsDirectory) || strings.HasPrefix(signature, failure.LintRule)
}

// isOptionalFile reports whether a missing path is one that agents read to see whether it is there.
func isOptionalFile(signature string) bool {
	return slices.Contains([]string{"MEMORY.md", "CLAUDE.md", "AGENTS.md"}, strings.TrimPrefix(signature, failure.NoSuchPath))
}

// isBareAssertion reports whether a test's signature has only the words that any failed assertion prints.
func isBareAssertion(signature string) bool {
	return !strings.HasPrefix(signature, "test failed: ") && (strings.Contains(signature, "expect") || strings.Contains(signature, "assert"))
}

func outlivesTask(g *group) bool {
	first, last := g.span()
	return last.Sub(first) >= pieceOfWork
}

// isStruggle reports whether a fair share of the sessions lost many steps to one miss.
func isStruggle(g *group) bool {
	struggled := g.sessionsWith(func(s sighting) bool { return s.lost >= longRecovery })
	return struggled >= 2 && 3*struggled >= g.sessions()
}

// isFarAboveUsual reports whether a tool rejects calls much more often than it
// does in other projects. The usual rates are typical of six public histories.
func (r *Ranking) isFarAboveUsual(g *group) bool {
	const fewestSessions = 5 // below this a rate is mostly chance
	lead, count := g.lead(), len(g.sightings())
	edits := r.counts.Edits + r.counts.Writes
	calls, usual := r.counts.Calls-edits-r.counts.ShellCalls, 0.002
	if lead.op == session.Edit || lead.op == session.Write {
		calls, usual = edits+count, 0.004
		if strings.Contains(lead.signature, "not been read") {
			usual = 0.009
		}
	}
	return g.sessions() >= fewestSessions && float64(count) >= farAbove*usual*float64(calls)
}
