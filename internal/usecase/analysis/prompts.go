package analysis

import (
	"slices"

	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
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

// ReadPrompts returns as many of the latest prompts as max_input allows.
func ReadPrompts(ws workspace.Workspace) (RecentPrompts, error) {
	digests, err := ws.Digests()
	if err != nil {
		return RecentPrompts{}, err
	}
	budget := min(ws.Settings.MaxInput, view.MaxResult)
	total, _ := countPrompts(digests)
	recent := RecentPrompts{Notice: dataNotice, Prompts: []TypedPrompt{}, Omitted: total}
	recent.Lessons = knownLessons(ws, budget/6)
	room := budget - view.Size(recent)
	for i := len(digests) - 1; i >= 0 && room > 0; i-- {
		steps, _ := ws.Store.Session(store.ID(digests[i].ID)).Steps() // what cannot be read counts as omitted
		for _, step := range slices.Backward(session.Work(steps, 0)) {
			if step.Kind != session.Prompt {
				continue
			}
			typed := TypedPrompt{digests[i].ID, step.N, session.Brief(step.Text, 400)}
			room -= view.Size(typed) + 1
			if room >= 0 {
				recent.Prompts, recent.Omitted = append(recent.Prompts, typed), max(recent.Omitted-1, 0)
			}
		}
	}
	return recent, nil
}
