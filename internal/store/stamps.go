package store

import (
	"os"
	"time"

	"retro/internal/rawjson"
	"retro/internal/session"
)

const (
	lastRetroFile = "last-retro.txt"
	lastNudgeFile = "last-batch-nudge.txt"
	stampsDir     = "projects"
)

// Stamps is when a project last had a retro and a nudge.
type Stamps struct {
	Retro   time.Time
	Nudge   time.Time
	Ignored int // nudges since the last retro
}

func (s Store) stampsPath(project string) string { return s.path(stampsDir, key(project)+".json") }

// Stamps returns the project's stamps. In a folder where no project has any
// yet, the last retro of any project stands in.
func (s Store) Stamps(project string) Stamps {
	v := rawjson.Value(readSmall(s.stampsPath(project)))
	if v == "" && !exists(s.path(stampsDir)) {
		return Stamps{Retro: readTime(s.path(lastRetroFile))}
	}
	return Stamps{session.ParseTime(v.Get("lastRetro").Text()), session.ParseTime(v.Get("lastNudge").Text()), v.Get("ignored").Int()}
}

// LastNudge is when any project was last nudged.
func (s Store) LastNudge() time.Time { return readTime(s.path(lastNudgeFile)) }

// StampNudge records a batch nudge. Hold the Lock.
func (s Store) StampNudge(project string, at time.Time) error {
	stamps := s.Stamps(project)
	stamps.Nudge = at
	stamps.Ignored++
	if err := s.setStamps(project, stamps); err != nil {
		return err
	}
	return replace(s.path(lastNudgeFile), session.FormatTime(at))
}

// StampRetro records that a session ran the project's retro. Hold the Lock.
func (s Store) StampRetro(project string, id ID, at time.Time) error {
	if err := s.setStamps(project, Stamps{Retro: at}); err != nil {
		return err
	}
	if err := replace(s.firedPath(id), session.FormatTime(at)); err != nil {
		return err
	}
	return replace(s.path(lastRetroFile), session.FormatTime(at))
}

func (s Store) setStamps(project string, stamps Stamps) error {
	var o rawjson.Object
	o.Text("project", project)
	if !stamps.Retro.IsZero() {
		o.Text("lastRetro", session.FormatTime(stamps.Retro))
	}
	if !stamps.Nudge.IsZero() {
		o.Text("lastNudge", session.FormatTime(stamps.Nudge)).Int("ignored", stamps.Ignored)
	}
	return replace(s.stampsPath(project), string(o.Value())+"\n")
}

// CompactImminent is the text of the flag that a compaction leaves.
const CompactImminent = "compact imminent"

func (s Store) flagPath(id ID) string  { return s.path("retro-nudge-" + string(id) + ".flag") }
func (s Store) firedPath(id ID) string { return s.path("retro-fired-" + string(id) + ".flag") }

func (s Store) compactedPath(id ID) string { return s.path("retro-compacted-" + string(id) + ".flag") }

// Flag returns the text of the session's nudge flag: CompactImminent, the
// reasons that session-retro's Stop left there, or "".
func (s Store) Flag(id ID) string { return readSmall(s.flagPath(id)) }

// FlagCompaction sets the session's nudge flag to CompactImminent.
func (s Store) FlagCompaction(id ID) error { return replace(s.flagPath(id), CompactImminent) }

// ClearFlag removes the session's nudge flag.
func (s Store) ClearFlag(id ID) error { return unlessMissing(os.Remove(s.flagPath(id))) }

// ClaimCompactNudge reports true the first time it is called for a session.
func (s Store) ClaimCompactNudge(id ID, at time.Time) (bool, error) {
	return create(s.compactedPath(id), session.FormatTime(at))
}

// RanRetro reports whether the session has run a retro.
func (s Store) RanRetro(id ID) bool { return exists(s.firedPath(id)) }
