package store

import (
	"errors"
	"time"

	"retro/internal/session"
)

// compactImminent is the text of the nudge flag that a compaction leaves. Any
// other text is the reasons for a retro, which session-retro's Stop left there.
const compactImminent = "compact imminent"

func (s Session) flagPath() string      { return s.path("retro-nudge-", ".flag") }
func (s Session) firedPath() string     { return s.path("retro-fired-", ".flag") }
func (s Session) compactedPath() string { return s.path("retro-compacted-", ".flag") }

// FlagCompaction notes that the session is being compacted.
func (s Session) FlagCompaction(wait time.Duration) error {
	_, err := s.foldFlagIfOld(wait)
	return errors.Join(err, s.store.replace(s.flagPath(), compactImminent))
}

// TakeCompaction takes that note away, and reports whether it was there.
func (s Session) TakeCompaction(wait time.Duration) (bool, error) {
	compacted, err := s.foldFlagIfOld(wait)
	if !compacted {
		return false, err
	}
	return true, s.store.discard(s.flagPath())
}

// ClaimCompactNudge reports true the first time it is called for a session.
func (s Session) ClaimCompactNudge(at time.Time) (bool, error) {
	return s.store.create(s.compactedPath(), session.FormatTime(at))
}

// RanRetro returns when the session last ran a retro, and whether it has.
func (s Session) RanRetro() (at time.Time, ran bool) {
	if !exists(s.firedPath()) {
		return time.Time{}, false
	}
	return readTime(s.firedPath()), true
}

// MarkRetro records that the session ran a retro.
func (s Session) MarkRetro(at time.Time) error {
	return s.store.replace(s.firedPath(), session.FormatTime(at))
}
