package retro

import (
	"context"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/view"
)

// fewLogs is the number of logged sessions below which an import is worth offering.
const fewLogs = 10

// Root is the project's root.
func (s *Service) Root() string { return s.root }

// History is the past sessions that the service can reach.
func (s *Service) History() history.History { return history.History{Env: s.env, Store: s.store} }

// Import imports the project's transcripts, and names only the first of what it skipped.
func (s *Service) Import(ctx context.Context) (history.Imported, error) {
	done, err := s.History().Import(ctx, history.Scope{Root: s.root}, s.now())
	done.Skipped = first(done.Skipped, 20)
	return done, err
}

// importable is how many transcripts an import would add to a project with few logs.
func (s *Service) importable(digests []history.Digest) int {
	if len(digests) >= fewLogs {
		return 0
	}
	return s.History().Importable(s.root)
}

// worst returns the first of the recurring failures, within a budget.
func worst(recurring []friction.Recurring, n, budget int) []friction.Recurring {
	kept := []friction.Recurring{}
	for _, r := range first(recurring, n) {
		r.Evidence = first(r.Evidence, 3)
		if budget -= view.Size(r); budget < 0 {
			break
		}
		kept = append(kept, r)
	}
	return kept
}
