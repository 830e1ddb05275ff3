package history

import (
	"context"
	"slices"

	"retro/internal/digest"
	"retro/internal/friction"
	"retro/internal/host"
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
	Retired   []digest.Digest      `json:"-"` // the work among that of which only a digest is left
	Coverage
}

// Scan ranks the recurring failures in scope, and writes nothing. If each is
// set, it is given every session with its friction.
func (h History) Scan(ctx context.Context, scope Scope, each func(Session, friction.Report)) (found Findings, err error) {
	rankings := map[string]*friction.Ranking{}
	transcripts := map[store.ID]string{}
	add := func(id store.ID, root string, counts session.Counts, incidents []friction.Incident) {
		if rankings[root] == nil {
			rankings[root] = new(friction.Ranking)
		}
		rankings[root].Add(string(id), incidents)
		found.count(counts, incidents)
	}
	retired, _, retiredErr := h.Store.Digests(0)
	retired = digest.Join(scope.among(retired), nil)
	swept := make(map[store.ID]digest.Digest, len(retired))
	for _, d := range retired {
		swept[store.ID(d.ID)] = d
	}
	h.skim = each == nil
	found.Coverage, err = h.Walk(ctx, scope, func(s Session) error {
		work := session.Work(s.Steps, 0)
		if d, ok := swept[s.ID]; ok && (len(work) == 0 || work[0].N > d.LastWork) { // and otherwise its steps are all there
			s.Earlier = d
			found.Retired = append(found.Retired, d)
		}
		var report friction.Report
		if each == nil {
			report.Incidents = friction.Incidents(work)
		} else {
			report = friction.Find(work, h.Instructions(s.Project, s.Dir, s.Transcript, work))
			each(s, report)
		}
		transcripts[s.ID] = s.Transcript
		add(s.ID, s.Project, s.Earlier.Plus(session.Count(work).Counts), slices.Concat(s.Earlier.Incidents, report.Incidents))
		return nil
	})
	if retiredErr != nil {
		found.Skipped = append(found.Skipped, host.SkipFile("the digests of swept sessions", retiredErr))
	}
	for _, d := range retired {
		if _, walked := transcripts[store.ID(d.ID)]; !walked {
			found.Retired = append(found.Retired, d)
			add(store.ID(d.ID), d.Project, d.Counts, d.Incidents)
		}
	}
	found.Recurring = []friction.Recurring{}
	for root, ranking := range rankings {
		for _, r := range ranking.Recurring() {
			r.Transcript = transcripts[store.ID(r.Evidence[0].Session)]
			if scope.All {
				r.Project = root
			}
			found.Recurring = append(found.Recurring, r)
		}
	}
	slices.SortFunc(found.Recurring, friction.Worse)
	return found, err
}

func (f *Findings) count(counts session.Counts, incidents []friction.Incident) {
	f.Sessions++
	f.ToolCalls += counts.Calls
	f.Failures += counts.Failures
	for _, in := range incidents {
		if in.Masked {
			f.Masked++
		}
	}
}
