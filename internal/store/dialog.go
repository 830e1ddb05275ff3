package store

import (
	"encoding/json"
	"errors"
	"strings"

	"retro/internal/rule"
)

// What the server prepares for the dialog on a project's lessons.
const (
	summariesFile = "dialog.jsonl"
	changedFile   = "changed.txt"
	sourceFile    = "dialog-source.json"
)

// Summaries returns what SaveSummaries kept.
func (p Project) Summaries() (summaries []rule.Summary, err error) {
	text, err := readFrom(p.lessonsPath(summariesFile), 0)
	for line := range strings.Lines(text) {
		var s rule.Summary
		lineErr := json.Unmarshal([]byte(line), &s)
		if lineErr == nil && s.ID != "" { // a lesson that is lost here is refused by name
			summaries = append(summaries, s)
		}
	}
	return summaries, err
}

// SaveSummaries replaces the summaries of the project's lessons.
func (p Project) SaveSummaries(summaries []rule.Summary) error {
	var text strings.Builder
	lines := json.NewEncoder(&text)
	for _, s := range summaries {
		if err := lines.Encode(s); err != nil {
			return err
		}
	}
	return p.saveIfChanged(summariesFile, text.String())
}

// Changed returns what the person is to be told of approved lessons whose files have changed, or "".
func (p Project) Changed() (string, error) { return readText(p.lessonsPath(changedFile)) }

// SaveChanged replaces that.
func (p Project) SaveChanged(text string) error { return p.saveIfChanged(changedFile, text) }

// ClaimNotice reports true the first time that it is called for a text in the session.
func (s Session) ClaimNotice(text string) (bool, error) {
	return s.store.create(s.advisedPath("notice-"+key(text)), "")
}

// A Source says which lesson files the summaries were made from.
type Source struct {
	Checkout string   `json:"checkout"`
	Folders  []string `json:"folders"`
	Files    int      `json:"files"`
	Stamp    string   `json:"stamp"` // changes with any file in the folders
}

// Source returns what SaveSource kept. It is zero if that is missing or damaged.
func (p Project) Source() (Source, error) {
	var source Source
	_, err := readJSON(p.lessonsPath(sourceFile), &source)
	if errors.Is(err, ErrDamaged) {
		return Source{}, nil
	}
	return source, err
}

// SaveSource replaces the Source. Save the summaries first.
func (p Project) SaveSource(source Source) error {
	data, err := json.Marshal(source)
	if err != nil {
		return err
	}
	return p.saveIfChanged(sourceFile, string(data)+"\n")
}

func (p Project) refreshPath(checkout string) string {
	return p.lessonsPath("refresh-" + key(checkout) + ".flag")
}

// AskRefresh asks a server that runs in the checkout to save the summaries again.
func (p Project) AskRefresh(checkout string) error {
	_, err := p.store.create(p.refreshPath(checkout), "")
	return err
}

// TakeRefresh takes that request away, and reports whether it was there.
func (p Project) TakeRefresh(checkout string) (bool, error) {
	path := p.refreshPath(checkout)
	if !exists(path) {
		return false, nil
	}
	return p.store.remove(path)
}
