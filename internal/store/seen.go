package store

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"retro/internal/rule"
)

const seenFile = "seen.json"

// Seen is what this machine knows of a project's lessons beyond their files.
type Seen struct {
	Lessons   map[string]SeenLesson `json:"lessons,omitempty"`
	Worktrees []string              `json:"worktrees,omitempty"` // the linked ones in which sessions have run
}

// SeenLesson is that for one lesson.
type SeenLesson struct {
	Evidence []Sighting     `json:"evidence,omitempty"`
	Changes  []StatusChange `json:"changes,omitempty"`
	// Cited is the sessions that the lesson cited when its file was last read, if
	// it was open. The file may be on another branch when logs are swept.
	Cited []string `json:"cited,omitempty"`
}

func (l SeenLesson) without(forgotten Forgotten) SeenLesson {
	isForgotten := func(id string) bool { return forgotten.Has(ID(id)) }
	l.Evidence = slices.DeleteFunc(slices.Clone(l.Evidence), func(s Sighting) bool { return isForgotten(s.Session) })
	l.Cited = slices.DeleteFunc(slices.Clone(l.Cited), isForgotten)
	for _, change := range l.Changes {
		forgotten.dropFrom(change.Upto)
	}
	return l
}

// A Sighting is a range of a session's steps that shows a lesson's problem.
type Sighting struct {
	Session string    `json:"session"`
	Steps   [2]int    `json:"steps"`
	At      time.Time `json:"at"`
}

// A StatusChange is a status that a lesson got on this machine only.
type StatusChange struct {
	rule.Moment
	Status string `json:"status"`
	Note   string `json:"note,omitempty"`
	// Basis is where the lesson's file stood. The change lapses when the file moves on.
	Basis string `json:"basis"`
}

// Seen returns what SaveSeen kept. After an error it is empty.
func (p Project) Seen() (Seen, error) {
	var seen Seen
	if _, err := readJSON(p.lessonsPath(seenFile), &seen); err != nil {
		return Seen{}, err
	}
	return seen, nil
}

// SaveSeen replaces the project's Seen, less the forgotten sessions, which
// lesson files may go on citing. Hold the LessonsLock.
func (p Project) SaveSeen(seen Seen) error {
	forgotten, err := p.store.Forgotten()
	if err != nil {
		return err
	}
	seen.Lessons = maps.Clone(seen.Lessons)
	for id, l := range seen.Lessons {
		seen.Lessons[id] = l.without(forgotten)
	}
	if len(seen.Lessons)+len(seen.Worktrees) == 0 {
		return p.saveIfChanged(seenFile, "")
	}
	data, err := json.Marshal(seen)
	if err != nil {
		return err
	}
	return p.saveIfChanged(seenFile, string(data)+"\n")
}
