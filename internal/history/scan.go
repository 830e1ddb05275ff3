package history

import (
	"context"
	"slices"

	"retro/internal/friction"
	"retro/internal/session"
	"retro/internal/store"
)

// Findings is what a scan found.
type Findings struct {
	Sessions  int                  `json:"sessions"`
	ToolCalls int                  `json:"tool_calls"`
	Failures  int                  `json:"failures"`
	Masked    int                  `json:"masked_failures"`
	Recurring []friction.Recurring `json:"recurring"`
	Survey
}

// Scan ranks the recurring failures in scope, and writes nothing. If each is
// set, it is given every session with its friction.
func (h History) Scan(ctx context.Context, scope Scope, each func(Session, friction.Report)) (found Findings, err error) {
	rankings := map[string]*friction.Ranking{}
	transcripts := map[store.ID]string{}
	h.skim = each == nil
	found.Survey, err = h.Walk(ctx, scope, func(s Session) error {
		work := session.Work(s.Steps, 0)
		var report friction.Report
		if each == nil {
			report.Incidents = friction.Incidents(work)
		} else {
			report = friction.Find(work, h.Instructions(s.Project, work))
			each(s, report)
		}
		if rankings[s.Project] == nil {
			rankings[s.Project] = new(friction.Ranking)
		}
		rankings[s.Project].Add(string(s.ID), report.Incidents)
		transcripts[s.ID] = s.Transcript
		found.count(work, report.Incidents)
		return nil
	})
	found.Recurring = []friction.Recurring{}
	for root, ranking := range rankings {
		for _, r := range ranking.Recurring() {
			if r.Transcript = transcripts[store.ID(r.Evidence[0].Session)]; scope.All {
				r.Project = root
			}
			found.Recurring = append(found.Recurring, r)
		}
	}
	slices.SortFunc(found.Recurring, friction.Worse)
	return found, err
}

func (f *Findings) count(work []session.Step, incidents []friction.Incident) {
	tally := session.Count(work)
	f.Sessions++
	f.ToolCalls += tally.Calls
	f.Failures += tally.Failures
	for _, in := range incidents {
		if in.Masked {
			f.Masked++
		}
	}
}
