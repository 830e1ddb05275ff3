package retro

import (
	"cmp"
	"slices"

	"retro/internal/queue"
	"retro/internal/view"
)

// Unprocessed is the sessions that wait for a retro.
type Unprocessed struct {
	Sessions []WaitingSession `json:"sessions" jsonschema_description:"Newest first"`
	Total    int              `json:"total" jsonschema_description:"How many wait, listed or not"`
	Backlog
}

// A WaitingSession is a session that waits for a retro.
type WaitingSession struct {
	ID      string `json:"id"`
	Project string `json:"project" jsonschema_description:"Empty if unknown; such a session is offered in every project"`
	Started string `json:"started"`
	Reasons string `json:"reasons"`
}

// Unprocessed lists at most limit of the sessions that wait.
func (s *Service) Unprocessed(allProjects bool, limit int) (Unprocessed, error) {
	waiting, digests, err := s.withDigests(func() ([]queue.Session, error) {
		q, err := s.queue("")
		if err != nil {
			return nil, err
		}
		return q.Waiting()
	})
	if err != nil {
		return Unprocessed{}, err
	}
	waiting = slices.DeleteFunc(waiting, func(w queue.Session) bool { return !allProjects && !w.In(s.root) })
	slices.Reverse(waiting)

	list := Unprocessed{Sessions: []WaitingSession{}, Total: len(waiting)}
	if list.Backlog, err = s.backlog(s.settings(), digests); err != nil {
		return Unprocessed{}, err
	}
	room := maxResult - view.Size(list)
	for _, w := range first(waiting, limit) {
		item := WaitingSession{string(w.ID), w.Project, cmp.Or(timeText(s.store.Started(w.ID)), timeText(w.Time)), w.Reasons}
		if room -= view.Size(item) + 1; room < 0 {
			break
		}
		list.Sessions = append(list.Sessions, item)
	}
	return list, nil
}
