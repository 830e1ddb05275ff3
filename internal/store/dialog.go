package store

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"retro/internal/rule"
)

// What the server prepares for the dialog on a project's lessons.
const (
	summariesFile = "dialog.jsonl"
	sourceFile    = "dialog-source.json"
	commandsFile  = "commands.txt"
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

// A Source says which lesson files the summaries were made from.
type Source struct {
	Checkout string   `json:"checkout"`
	Folders  []string `json:"folders"`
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

// Commands are the shell calls in one log, on which a guard can be tried.
type Commands struct {
	Log      ID
	Size     int64  // of the log, when it was read
	Outlines string // the [rule.Outline] of each call, and a newline
}

// Commands returns what SaveCommands kept, less any part that is damaged.
func (p Project) Commands() (all []Commands, err error) {
	text, err := readFrom(p.lessonsPath(commandsFile), 0)
	for block := range strings.SplitAfterSeq(text, "\n\n") {
		head, outlines, _ := strings.Cut(block, "\n")
		log, size, _ := strings.Cut(head, " ")
		n, sizeErr := strconv.ParseInt(size, 10, 64)
		if sizeErr == nil && strings.HasSuffix(block, "\n\n") {
			all = append(all, Commands{Log: ID(log), Size: n, Outlines: strings.TrimSuffix(outlines, "\n")})
		}
	}
	return all, err
}

// SaveCommands replaces the project's Commands.
func (p Project) SaveCommands(all []Commands) error {
	if len(all) == 0 {
		return p.store.discard(p.lessonsPath(commandsFile))
	}
	var text strings.Builder
	for _, c := range all {
		text.WriteString(string(c.Log) + " " + strconv.FormatInt(c.Size, 10) + "\n" + c.Outlines + "\n")
	}
	return p.store.replace(p.lessonsPath(commandsFile), text.String())
}
