package history

import (
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

// Said is what the agent wrote before each call of a live log, by the call's id.
type Said map[string]string

// RecoverSaid reads that from the session's transcript, which alone knows it. Without one it is empty.
func (h History) RecoverSaid(info store.Info) Said {
	archive := h.hostOf(info.Host)
	if info.Origin != store.Live || info.Transcript == "" || archive == nil {
		return nil
	}
	said := Said{}
	for _, step := range archive.Read(archive.Open(info.Transcript), host.Depth{}).Steps {
		said[step.ID] = step.Said
	}
	return said
}

// CopyTo fills in the calls that lack it.
func (said Said) CopyTo(logged []session.Step) {
	for i := range logged {
		if logged[i].Kind == session.Call && logged[i].Said == "" {
			logged[i].Said = said[logged[i].ID]
		}
	}
}

// callTokens has the tokens of each call, which no hook is told, by the call's id.
type callTokens map[string]int

func tokensOf(transcribed []session.Step) callTokens {
	tokens := make(callTokens, len(transcribed))
	for i := range transcribed {
		tokens[transcribed[i].ID] = transcribed[i].Tokens
	}
	return tokens
}

func (tokens callTokens) copyTo(logged []session.Step) {
	for i := range logged {
		if n, ok := tokens[logged[i].ID]; ok && logged[i].ID != "" {
			logged[i].Tokens = n
		}
	}
}
