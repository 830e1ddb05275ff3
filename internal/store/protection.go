package store

import (
	"time"
)

// Protection is what kept a project's logs from the sweep when it was last seen.
// That of [Store.User] is what the person's own settings file kept.
type Protection struct {
	Keep  bool `json:"keep_sessions,omitempty"`
	Days  int  `json:"retention_days"`
	Filed bool `json:"from_file,omitempty"` // the project had a settings file
	Cited []ID `json:"cited,omitempty"`     // by open lessons
	// Branches is set if it had unmerged branches, which may protect more.
	Branches bool `json:"branches,omitempty"`
	// File is the person's own settings file, in their Protection only.
	File string `json:"file,omitempty"`
}

func (p Project) protectionPath() string { return p.lessonsPath("protection.json") }

// Protection returns what SaveProtection kept and when, or the zero time.
func (p Project) Protection() (saved Protection, at time.Time, err error) {
	found, err := readJSON(p.protectionPath(), &saved)
	if !found || err != nil {
		return Protection{}, time.Time{}, err
	}
	return saved, modified(p.protectionPath()), nil
}

// SaveProtection replaces the project's Protection. Hold the HistoryLock if it may cite sessions.
func (p Project) SaveProtection(protection Protection) error {
	return p.store.replaceJSONDurably(p.protectionPath(), protection)
}

func (p Project) variablesPath() string { return p.lessonsPath("variables.json") }

// Variables returns what SaveVariables kept.
func (p Project) Variables() (values map[string]string, err error) {
	if _, err := readJSON(p.variablesPath(), &values); err != nil {
		return nil, err
	}
	return values, nil
}

// SaveVariables keeps, by key, the settings that the project's servers had from their environment.
// They are no part of the Protection, so that they can be saved before there is a log, and without its lock.
func (p Project) SaveVariables(values map[string]string) error {
	return p.store.replaceJSONDurably(p.variablesPath(), values)
}
