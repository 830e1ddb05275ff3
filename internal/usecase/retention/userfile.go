package retention

import (
	"errors"

	"retro/internal/config"
	"retro/internal/store"
	"retro/internal/workspace"
)

// recallUserFile returns what the person's own settings file protects, and whether
// that differs from what was saved. A file that is broken or out of sight protects
// what it last did, and another file in its place changes only what it sets.
func recallUserFile(ws workspace.Workspace) (now store.Protection, changed bool, err error) {
	saved, _, err := ws.Store.User().Protection()
	if err != nil && !errors.Is(err, store.ErrDamaged) { // a damaged one is as good as none
		return now, false, err
	}
	source := ws.Config.WithVariables(nil)
	seen := source.Load()
	now = protectionOf(seen, seen.UserFile)
	if seen.UserFile != saved.File || len(seen.Problems) > 0 {
		held := source.Assuming(saved.Keep, saved.Days).Load()
		if held.KeepSessions != seen.KeepSessions || held.RetentionDays != seen.RetentionDays {
			now = protectionOf(held, saved.File)
		}
	}
	return now, now.Keep != saved.Keep || now.Days != saved.Days || now.File != saved.File, nil
}

// protectionOf is zero for settings that keep no more than the defaults.
func protectionOf(s config.Settings, file string) store.Protection {
	if !s.KeepSessions && s.RetentionDays <= config.DefaultRetentionDays {
		return store.Protection{}
	}
	return store.Protection{Keep: s.KeepSessions, Days: s.RetentionDays, File: file}
}
