package claude

import (
	"errors"
	"io/fs"
	"strings"

	"retro/internal/host"
	"retro/internal/rawjson"
	"retro/internal/session"
)

// TypedWithYes returns what the person typed as they allowed a call, given the
// text beside its result and the record's permissionDecision, which early
// versions lack. The host puts notes of its own there too.
func TypedWithYes(text string, decision rawjson.Value) string {
	if decision != "" && !decidedByPerson(decision) || text == "Tool loaded." {
		return ""
	}
	if kind, words := (Message{Text: text}).Read(); kind == session.Prompt {
		return words
	}
	return ""
}

// TypedSince implements [host.Overhearer].
func (Hooks) TypedSince(transcript string, offset int64) (typed []string, next int64, err error) {
	text, err := readPart(transcript, offset, host.MaxRecord)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, offset, nil // a session need not be stored
	}
	text = text[:strings.LastIndexByte(text, '\n')+1]
	for line := range strings.Lines(text) {
		if !strings.Contains(line, `"permissionDecision"`) {
			continue
		}
		record := rawjson.Value(line)
		decision := record.Get("permissionDecision")
		if !decidedByPerson(decision) {
			continue
		}
		var beside []string
		for block := range record.Get("message").Get("content").Items() {
			if block.Get("type").Text() == "text" {
				beside = append(beside, block.Get("text").Text())
			}
		}
		if words := TypedWithYes(strings.Join(beside, "\n"), decision); words != "" {
			typed = append(typed, words)
		}
	}
	return typed, offset + int64(len(text)), err
}
