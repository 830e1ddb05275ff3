package retro

import (
	"slices"

	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/view"
)

// RecentPrompts is what the person has typed in the project lately.
type RecentPrompts struct {
	Notice  string        `json:"notice"`
	Lessons []KnownLesson `json:"lessons" jsonschema_description:"The project's lessons, so that their ids are reused"`
	Prompts []TypedPrompt `json:"prompts" jsonschema_description:"Newest first"`
	Omitted int           `json:"omitted" jsonschema_description:"Older prompts that were left out"`
}

// A TypedPrompt is one prompt, and where it is.
type TypedPrompt struct {
	Session string `json:"session"`
	Step    int    `json:"step"`
	Text    string `json:"text"`
}

// RecentPrompts returns as many of the latest prompts as max_input allows.
func (s *Service) RecentPrompts() (RecentPrompts, error) {
	digests, err := s.History().Digests(s.root)
	if err != nil {
		return RecentPrompts{}, err
	}
	settings := s.settings()
	budget := min(settings.MaxInput, maxResult)
	total, _ := countPrompts(digests)
	recent := RecentPrompts{Notice: dataNotice, Prompts: []TypedPrompt{}, Omitted: total}
	recent.Lessons = s.knownLessons(settings, budget/6)
	room := budget - view.Size(recent)
	for i := len(digests) - 1; i >= 0 && room > 0; i-- {
		steps, _ := s.store.Steps(digests[i].ID) // what cannot be read counts as omitted
		for _, step := range slices.Backward(session.Work(steps, 0)) {
			if step.Kind != session.Prompt {
				continue
			}
			typed := TypedPrompt{string(digests[i].ID), step.N, session.Brief(step.Text, 400)}
			if room -= view.Size(typed) + 1; room >= 0 {
				recent.Prompts, recent.Omitted = append(recent.Prompts, typed), max(recent.Omitted-1, 0)
			}
		}
	}
	return recent, s.store.Record(store.Analysed, store.Entry{Time: s.now(), ID: promptsID, Project: s.root, Upto: total, Event: store.Recorded})
}
