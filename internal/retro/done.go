package retro

import (
	"context"
	"fmt"

	"retro/internal/queue"
)

// Done is the end of a retro.
type Done struct {
	Processed []string `json:"processed" jsonschema_description:"The sessions that were marked"`
	Remaining int      `json:"remaining" jsonschema_description:"Sessions of this project that still wait"`
	Note      string   `json:"note,omitempty"`
}

// MarkDone marks the sessions of the caller's open snapshot as processed.
func (s *Service) MarkDone(ctx context.Context, sessionID string, skipped bool) (Done, error) {
	const maxListed = 250
	current, err := s.caller(sessionID)
	if err != nil {
		return Done{}, err
	}
	q, err := queue.Open(s.store, lockWait)
	if err != nil {
		return Done{}, err
	}
	batch, err := q.Finish(current, s.root, skipped, s.now())
	if err != nil {
		return Done{}, err
	}
	done := Done{Processed: []string{}}
	for _, e := range first(batch, maxListed) {
		done.Processed = append(done.Processed, string(e.ID))
	}
	switch {
	case len(batch) == 0:
		done.Note = "There is no open snapshot in this session, so nothing was marked. " +
			"Either the retro is already done, or get_batch_snapshot was not called."
	case len(batch) > maxListed:
		done.Note = fmt.Sprintf("%d sessions were marked; the first %d are listed.", len(batch), maxListed)
	}
	if len(batch) > 0 {
		s.NoteFault("mark_retro_done", s.endRetro())
		s.NoteFault("sweep", s.Sweep(ctx))
	}
	done.Remaining, err = q.Count(s.root)
	return done, err
}
