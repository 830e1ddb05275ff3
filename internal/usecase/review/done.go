package review

import (
	"fmt"

	"retro/internal/queue"
	"retro/internal/usecase/lessons"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Done is the end of a retro.
type Done struct {
	Processed []string `json:"processed" jsonschema_description:"The sessions that were marked"`
	Remaining int      `json:"remaining" jsonschema_description:"Sessions of this project that still wait"`
	Note      string   `json:"note,omitempty"`
}

// MarkDone marks the sessions of the caller's open snapshot as processed.
func MarkDone(ws workspace.Workspace, sessionID string, skipped bool) (Done, error) {
	const maxListed = 250
	current, err := ws.Caller(sessionID)
	if err != nil {
		return Done{}, err
	}
	q, err := queue.Open(ws.Store, workspace.LockWait)
	if err != nil {
		return Done{}, err
	}
	finished, err := q.Finish(current, ws.Root, skipped, ws.Now())
	if err != nil {
		return Done{}, err
	}
	batch := finished.Processed
	done := Done{Processed: []string{}, Remaining: finished.Remaining}
	for _, e := range view.First(batch, maxListed) {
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
		ws.NoteFault("mark_retro_done", lessons.EndRetro(ws))
	}
	return done, nil
}
