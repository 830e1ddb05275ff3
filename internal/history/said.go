package history

import (
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

// RecoverSaid fills in what the agent wrote before each call of a live log,
// which only the session's transcript knows. Without one it does nothing.
func (h History) RecoverSaid(info store.Info, steps []session.Step) {
	archive := h.hostOf(info.Host)
	if info.Origin != store.Live || info.Transcript == "" || archive == nil {
		return
	}
	said := map[string]string{}
	for _, step := range archive.Read(archive.Open(info.Transcript), host.Depth{}).Steps {
		said[step.ID] = step.Said
	}
	for i := range steps {
		if steps[i].Kind == session.Call && steps[i].Said == "" {
			steps[i].Said = said[steps[i].ID]
		}
	}
}

// copyTokens gives the calls of a live log their tokens, which no hook is told.
func copyTokens(logged, transcribed []session.Step) {
	tokens := make(map[string]int, len(transcribed))
	for i := range transcribed {
		tokens[transcribed[i].ID] = transcribed[i].Tokens
	}
	for i := range logged {
		if logged[i].ID != "" {
			logged[i].Tokens = tokens[logged[i].ID]
		}
	}
}
