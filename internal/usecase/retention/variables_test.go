package retention_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

type vars map[string]string

// with runs work with the variables set.
func with(h *sim.Host, set vars, work func()) {
	before := maps.Clone(h.Vars)
	maps.Copy(h.Vars, set)
	work()
	h.Vars = before
}

func TestVariablesCountForTheirOwnProject(t *testing.T) {
	keep, drop := vars{"RETRO_KEEP_SESSIONS": "yes"}, vars{"RETRO_KEEP_SESSIONS": "false"}
	week, year := vars{"RETRO_RETENTION_DAYS": "7"}, vars{"RETRO_RETENTION_DAYS": "365"}
	for name, tt := range map[string]struct {
		file    string
		own     []vars // of the project's servers so far, which all start before the log is written
		sweeper vars
		here    bool // the sweeper runs in the project
		days    int
		kept    bool
	}{
		"another's false against the file":   {file: `{"keep_sessions":true}`, sweeper: drop, days: 100, kept: true},
		"another's week against the file":    {file: `{"retention_days":365}`, sweeper: week, days: 100, kept: true},
		"another's week against defaults":    {sweeper: week, days: 29, kept: true},
		"its keep, which another lacks":      {own: []vars{keep}, days: 100, kept: true},
		"its keep against another's false":   {own: []vars{keep}, sweeper: drop, days: 100, kept: true},
		"its year against its file":          {file: `{"retention_days":7}`, own: []vars{year}, days: 100, kept: true},
		"its keep, which another host lacks": {own: []vars{keep, nil}, here: true, days: 100, kept: true},
		"its year, which another host lacks": {own: []vars{year, nil}, here: true, days: 100, kept: true},
		"a week that it no longer has":       {file: `{"retention_days":365}`, own: []vars{week, nil}, sweeper: week, days: 100, kept: true},
		"a week that it may no longer have":  {file: `{"retention_days":365}`, own: []vars{week}, days: 100, kept: true},
		"a keep that may be for all":         {sweeper: keep, days: 100, kept: true},
		"a misspelt keep":                    {sweeper: vars{"RETRO_KEEP_SESSIONS": "ture"}, days: 100, kept: true},
		"a week for all":                     {own: []vars{week}, sweeper: week, days: 29},
		"its own week against its file":      {file: `{"retention_days":365}`, sweeper: week, here: true, days: 29},
		"keep withdrawn":                     {own: []vars{keep, drop}, days: 100},
		"a year withdrawn":                   {own: []vars{year, {"RETRO_RETENTION_DAYS": "30"}}, days: 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := simtest.Host(t)
			if tt.file != "" {
				simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), tt.file)
			}
			for _, own := range tt.own {
				with(h, own, func() { sweepAfter(t, h, 0) })
			}
			simtest.Stumble(h, "old")
			if !tt.here {
				h.Project = t.TempDir()
			}
			with(h, tt.sweeper, func() { sweepAfter(t, h, tt.days) })
			simtest.Equal(t, h.Store().Session("old").HasLog(), tt.kept)
		})
	}
}

func TestAnothersVariableLeavesNoProtectionBehind(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{}`)
	simtest.Stumble(h, "old")
	shop := h.Project
	h.Project = t.TempDir()
	with(h, vars{"RETRO_KEEP_SESSIONS": "true"}, func() { sweepAfter(t, h, 1) })
	simtest.Must(t, os.RemoveAll(shop))
	simtest.Equal(t, sweepAfter(t, h, 100), nil)
}

func TestLessonsInAFolderThatAVariableNames(t *testing.T) {
	notes := vars{"RETRO_DIR": "notes"}
	for name, tt := range map[string]struct{ own, sweeper vars }{
		"the project's": {own: notes},
		"another's":     {sweeper: notes},
		"everyone's":    {own: notes, sweeper: notes},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			with(h, tt.own, func() {
				sweepAfter(t, h, 0)
				simtest.Stumble(h, "old")
				protections["an open lesson"](t, h)
			})
			h.Project = t.TempDir()
			with(h, tt.sweeper, func() { sweepAfter(t, h, 400) })
			simtest.Equal(t, h.Store().Session("old").HasLog(), true)
		})
	}
}
