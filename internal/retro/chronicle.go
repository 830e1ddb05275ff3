package retro

import (
	"errors"
	"io/fs"

	"retro/internal/chronicle"
	"retro/internal/redact"
	"retro/internal/store"
	"retro/internal/view"
)

// A ChronicleEntry is an event, or the summary.
type ChronicleEntry struct{ Tag, Text, Detail, Summary string }

// LogChronicle writes to the caller's chronicle, and returns its path.
func (s *Service) LogChronicle(sessionID string, entry ChronicleEntry) (string, error) {
	id, err := s.caller(sessionID)
	if err != nil {
		return "", err
	}
	if isEvent := entry.Tag+entry.Text+entry.Detail != ""; isEvent == (entry.Summary != "") {
		return "", errors.New("pass either tag and text, or summary")
	}
	if settings := s.settings(); !settings.Enabled || !settings.Chronicle {
		return "", errors.New("the chronicle is switched off here, so there is no need to log anything")
	}
	unlock, err := s.store.LockChronicles(lockWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	c, err := s.openChronicle(id)
	if err != nil {
		return "", err
	}
	if entry.Summary != "" {
		return c.Path, c.SetSummary(entry.Summary)
	}
	return c.Path, c.Add(s.now(), entry.Tag, entry.Text, entry.Detail)
}

// openChronicle makes one if the session has none, as when it began before the hook was built.
func (s *Service) openChronicle(id store.ID) (*chronicle.Chronicle, error) {
	info := s.store.Info(id)
	c, err := chronicle.Read(info.Chronicle, string(id))
	if !errors.Is(err, fs.ErrNotExist) {
		return c, err
	}
	if info.Chronicle, err = chronicle.Create(s.host.ChronicleDir(s.root), s.workDir, string(id), s.now()); err != nil {
		return nil, err
	}
	if err := s.store.SetInfo(id, info); err != nil {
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

// Chronicle reads the caller's chronicle.
func (s *Service) Chronicle(sessionID string) (Chronicle, error) {
	id, err := s.caller(sessionID)
	if err != nil {
		return Chronicle{}, err
	}
	c, err := chronicle.Read(s.store.Info(id).Chronicle, string(id))
	if errors.Is(err, fs.ErrNotExist) {
		return Chronicle{Events: []chronicle.Event{}}, nil
	} else if err != nil {
		return Chronicle{}, err
	}
	result := Chronicle{Path: c.Path}
	result.Summary, _ = redact.Excerpt(c.Summary(), 4000)
	events := c.Events()
	result.Events = latestEvents(events, maxResult-view.Size(result))
	result.Omitted = len(events) - len(result.Events)
	return result, nil
}

// events returns a session's chronicled events: none if they cannot be read.
func (s *Service) events(id store.ID) []chronicle.Event {
	c, err := chronicle.Read(s.store.Info(id).Chronicle, string(id))
	if err != nil {
		return nil
	}
	return c.Events()
}

// latestEvents returns as many of the last events as fit a budget.
func latestEvents(events []chronicle.Event, budget int) []chronicle.Event {
	from := len(events)
	for ; from > 0; from-- {
		if budget -= view.Size(events[from-1]) + 1; budget < 0 {
			break
		}
	}
	return append([]chronicle.Event{}, events[from:]...)
}
