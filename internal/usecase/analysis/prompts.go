package analysis

import (
	"slices"

	"retro/internal/ask"
	"retro/internal/digest"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
)

const maxAsks = 30

// RecentPrompts is what the person keeps saying in the project, and what they have typed lately.
type RecentPrompts struct {
	Notice string `json:"notice"`
	Known
	Asks     []ask.Ask     `json:"asks" jsonschema_description:"What the person said in two or more sessions, over the whole history, worst first"`
	MoreAsks int           `json:"more_asks" jsonschema_description:"Lesser asks that were left out"`
	Prompts  []TypedPrompt `json:"prompts" jsonschema_description:"Newest first"`
	Omitted  int           `json:"omitted" jsonschema_description:"Older prompts that were left out"`
}

// A TypedPrompt is one prompt, and where it is.
type TypedPrompt struct {
	Session string `json:"session"`
	Step    int    `json:"step"`
	Text    string `json:"text"`
}

// ReadPrompts returns the asks, in up to half of what max_input allows, and then as many of the latest prompts as fit.
func ReadPrompts(ws workspace.Workspace) (RecentPrompts, error) {
	digests, err := ws.Digests()
	if err != nil {
		return RecentPrompts{}, err
	}
	budget := min(ws.Settings.MaxInput, view.MaxResult)
	total, _ := countPrompts(digests)
	recent := RecentPrompts{Notice: dataNotice, Prompts: []TypedPrompt{}, Omitted: total}
	recent.Known = known(ws, budget)
	asks := digest.Rank(digests).Asks
	recent.Asks = view.Within(view.First(asks, maxAsks), budget/2)
	recent.MoreAsks = len(asks) - len(recent.Asks)
	room := budget - view.Size(recent)
	for i := len(digests) - 1; i >= 0 && room > 0; i-- {
		for _, typed := range slices.Backward(promptsOf(ws.Store.Session(store.ID(digests[i].ID)))) {
			room -= view.Size(typed) + 1
			if room >= 0 {
				recent.Prompts, recent.Omitted = append(recent.Prompts, typed), max(recent.Omitted-1, 0)
			}
		}
	}
	return recent, nil
}

// promptsOf returns the prompts in a session's work. Those that cannot be read count as omitted.
func promptsOf(log store.Session) (typed []TypedPrompt) {
	for part := range log.Parts() {
		for _, step := range session.GatherWork(part.Steps, 0) {
			if step.Kind == session.Prompt {
				typed = append(typed, TypedPrompt{string(log.ID), step.N, session.Brief(step.Text, 400)})
			}
		}
	}
	return typed
}
