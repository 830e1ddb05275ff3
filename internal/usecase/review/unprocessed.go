package review

import (
	"cmp"
	"slices"

	"retro/internal/usecase/analysis"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Unprocessed is the sessions that wait for a retro.
type Unprocessed struct {
	Sessions []WaitingSession `json:"sessions" jsonschema_description:"Newest first"`
	Total    int              `json:"total" jsonschema_description:"How many wait, listed or not"`
	analysis.Backlog
}

// A WaitingSession is a session that waits for a retro.
type WaitingSession struct {
	ID      string `json:"id"`
	Project string `json:"project" jsonschema_description:"Empty if unknown; such a session is offered in every project"`
	Started string `json:"started"`
	Reasons string `json:"reasons"`
}

// List lists at most limit of the sessions that wait.
func List(ws workspace.Workspace, allProjects bool, limit int) (Unprocessed, error) {
	progress, digests, err := progressAndDigests(ws, "")
	if err != nil {
		return Unprocessed{}, err
	}
	waiting := progress.Waiting()
	if !allProjects {
		waiting = progress.WaitingIn(ws.Root)
	}
	list := Unprocessed{Sessions: []WaitingSession{}, Total: len(waiting), Backlog: analysis.Waiting(ws.Settings, progress, digests)}
	room := view.MaxResult - view.Size(list)
	for _, p := range slices.Backward(waiting) {
		line := p.Worthy
		started := cmp.Or(ws.Store.Session(line.ID).Started(), line.Time)
		item := WaitingSession{ID: string(line.ID), Project: line.Project, Started: view.Time(started), Reasons: line.Reasons}
		room -= view.Size(item) + 1
		if room < 0 || len(list.Sessions) == limit {
			break
		}
		list.Sessions = append(list.Sessions, item)
	}
	return list, nil
}
