package retention

import (
	"errors"
	"maps"
	"strconv"

	"retro/internal/config"
	"retro/internal/store"
	"retro/internal/workspace"
)

// variables are the settings that bear on retention and came from the environment, by key.
// A process cannot tell whether its own are set for every project or only for the one it runs in.
type variables map[string]string

const keepKey, daysKey, dirKey = "keep_sessions", "retention_days", "dir"

func variablesOf(s config.Settings) variables {
	v := variables{}
	for _, key := range [...]string{keepKey, daysKey, dirKey} {
		if origin := s.Origin(key); origin.Layer == config.Variable {
			v[key] = origin.Value
		}
	}
	return v
}

func (v variables) keep() bool { return v[keepKey] == "true" }

func (v variables) days() int {
	days, _ := strconv.Atoi(v[daysKey]) // 0 if it is not set
	return days
}

// sharedWith returns those that have the same value in other.
func (v variables) sharedWith(other variables) variables {
	shared := maps.Clone(v)
	maps.DeleteFunc(shared, func(key, value string) bool { return other[key] != value })
	return shared
}

// noteVariables saves the process's variables as its project's. One that protects
// logs stays until it gets another value, since the next host or terminal may just lack it.
func noteVariables(ws workspace.Workspace) error {
	files := ws.Project()
	saved, err := files.Variables()
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return err
	}
	next := variables{}
	maps.Copy(next, saved)
	if !next.keep() {
		delete(next, keepKey)
	}
	if next.days() <= ws.Settings.RetentionDays {
		delete(next, daysKey)
	}
	maps.Copy(next, variablesOf(ws.Settings))
	if err == nil && maps.Equal(next, saved) || !ws.Settings.Enabled && !files.HasFiles() {
		return nil
	}
	return errors.Join(ws.Register(), files.SaveVariables(next))
}
