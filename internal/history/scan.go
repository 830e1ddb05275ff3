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
	Retired   []Digest             `json:"-"` // the sessions among those of which only a digest is left
	Survey
}

// Scan ranks the recurring failures in scope, and writes nothing. If each is
// set, it is given every session with its friction.
func (h History) Scan(ctx context.Context, scope Scope, each func(Session, friction.Report)) (found Findings, err error) {
	rankings := map[string]*friction.Ranking{}
	transcripts := map[store.ID]string{}
	add := func(id store.ID, root string, tally session.Tally, incidents []friction.Incident) {
		if rankings[root] == nil {
			rankings[root] = new(friction.Ranking)
		}
		rankings[root].Add(string(id), incidents)
		found.count(tally, incidents)
	}
	h.skim = each == nil
	found.Survey, err = h.Walk(ctx, scope, func(s Session) error {
		work := session.Work(s.Steps, 0)
		var report friction.Report
		if each == nil {
			report.Incidents = friction.Incidents(work)
		} else {
			report = friction.Find(work, h.Instructions(s.Project, s.Dir, work))
			each(s, report)
		}
		transcripts[s.ID] = s.Transcript
		add(s.ID, s.Project, session.Count(work), report.Incidents)
		return nil
	})
	lines, _, _ := h.Store.DigestLines(0) // Walk has reported a folder that cannot be read
	for _, d := range joinRetired(parseRetired(lines, scope.covers), nil) {
		if _, walked := transcripts[d.ID]; !walked {
			found.Retired = append(found.Retired, d)
			add(d.ID, d.Project, session.Tally{Calls: d.Calls, Failures: d.Failures}, d.Incidents)
		}
	}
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

func (f *Findings) count(tally session.Tally, incidents []friction.Incident) {
	f.Sessions++
	f.ToolCalls += tally.Calls
	f.Failures += tally.Failures
	for _, in := range incidents {
		if in.Masked {
			f.Masked++
		}
	}
}
