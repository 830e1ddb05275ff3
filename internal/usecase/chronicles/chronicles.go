// Package chronicles reads and writes the chronicle of the session that calls a tool.
package chronicles

import (
	"errors"
	"io/fs"

	"retro/internal/chronicle"
	"retro/internal/redact"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
)

// An Entry is an event, or the summary.
type Entry struct{ Tag, Text, Detail, Summary string }

// Log writes to the caller's chronicle, and returns its path.
func Log(ws workspace.Workspace, sessionID string, entry Entry) (string, error) {
	id, err := ws.Caller(sessionID)
	if err != nil {
		return "", err
	}
	if isEvent := entry.Tag+entry.Text+entry.Detail != ""; isEvent == (entry.Summary != "") {
		return "", errors.New("pass either tag and text, or summary")
	}
	if !ws.Settings.Enabled || !ws.Settings.Chronicle {
		return "", errors.New("the chronicle is switched off here, so there is no need to log anything")
	}
	unlock, err := ws.Store.Lock(store.ChroniclesLock, workspace.LockWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	c, err := open(ws, id)
	if err != nil {
		return "", err
	}
	if entry.Summary != "" {
		return c.Path, c.SetSummary(entry.Summary)
	}
	return c.Path, c.Add(ws.Now(), entry.Tag, entry.Text, entry.Detail)
}

// open makes a chronicle if the session has none, as when it began before the hook was built.
func open(ws workspace.Workspace, id store.ID) (*chronicle.Chronicle, error) {
	info, err := ws.Store.Session(id).Update(workspace.LockWait, func(info *store.Info) (err error) {
		info.Chronicle, err = chronicle.Ensure(info.Chronicle, ws.Host.ChronicleDir(ws.Root), ws.WorkDir, string(id), ws.Now())
		return err
	})
	if err != nil {
		return nil, err
	}
	return chronicle.Read(info.Chronicle, string(id))
}

// A Chronicle is what a session's chronicle holds.
type Chronicle struct {
	Path    string            `json:"path" jsonschema_description:"Empty if the session has none"`
	Events  []chronicle.Event `json:"events"`
	Omitted int               `json:"omitted" jsonschema_description:"Earlier events that were left out"`
	Summary string            `json:"summary"`
}

// Read reads the caller's chronicle.
func Read(ws workspace.Workspace, sessionID string) (Chronicle, error) {
	id, err := ws.Caller(sessionID)
	if err != nil {
		return Chronicle{}, err
	}
	info, err := ws.Store.Session(id).Info()
	if err != nil {
		return Chronicle{}, err
	}
	c, err := chronicle.Read(info.Chronicle, string(id))
	if errors.Is(err, fs.ErrNotExist) {
		return Chronicle{Events: []chronicle.Event{}}, nil
	} else if err != nil {
		return Chronicle{}, err
	}
	result := Chronicle{Path: c.Path}
	result.Summary, _ = redact.Excerpt(c.Summary(), 4000)
	events := c.Events()
	result.Events = Latest(events, view.MaxResult-view.Size(result))
	result.Omitted = len(events) - len(result.Events)
	return result, nil
}

// Events returns a session's chronicled events: none if they cannot be read.
func Events(id store.ID, info store.Info) []chronicle.Event {
	c, err := chronicle.Read(info.Chronicle, string(id))
	if err != nil {
		return nil
	}
	return c.Events()
}

// Latest returns as many of the last events as fit a budget.
func Latest(events []chronicle.Event, budget int) []chronicle.Event {
	from := len(events)
	for ; from > 0; from-- {
		budget -= view.Size(events[from-1]) + 1
		if budget < 0 {
			break
		}
	}
	return append([]chronicle.Event{}, events[from:]...)
}
