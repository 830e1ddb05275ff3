package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/config"
	"retro/internal/sim/simtest"
	"retro/internal/textfile"
)

func TestLayers(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Home, ".claude", "retro", config.FileName), `{"max_output":1,"batch_min_days":1,"batch_min_sessions":1}`)
	simtest.Write(t, filepath.Join(h.Project, config.FileName), `{"batch_min_days":2,"batch_min_sessions":2}`)
	h.Vars["RETRO_BATCH_MIN_SESSIONS"] = "9"
	h.Vars["RETRO_BATCH_MAX_SESSIONS"] = "many"
	s := h.Config().Load(h.Project)
	if s.MaxOutput != 1 || s.BatchMinDays != 2 || s.BatchMinSessions != 9 || s.BatchMaxSessions != 12 {
		t.Errorf("got %+v", s)
	}
	if len(s.Problems) != 1 || !strings.HasPrefix(s.Problems[0], `RETRO_BATCH_MAX_SESSIONS: batch_max_sessions is "many"`) {
		t.Errorf("problems: %q", s.Problems)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `{"max_output": 7}`
	for text, problem := range map[string]string{
		"\uFEFF" + clean:                         "",
		string(textfile.UTF16LE.Encode(clean)):   "",
		"{\r\n// why\r\n\"max_output\": 7,\r\n}": "",
		`{"maxOutput": " 7", "$schema": "x"}`:    "",
		`{"MAX_OUTPUT": 7.0, "enabled": null}`:   "",
		`{"max_output": 7, "enabled": "Yes"}`:    "",

		`{"max_output": -7}`:               "must be a whole number",
		`{"recall": "maybe"}`:              "must be true or false",
		`{"max_ouptut": 7}`:                `"max_ouptut" is not a setting`,
		`{"max_output": 7`:                 "cut off",
		"":                                 "is empty",
		"// " + clean + "\n":               "is empty",
		`{max_output: 7}`:                  "not a JSON object",
		clean + "}":                        "after the closing brace",
		clean + strings.Repeat(" ", 1<<20): "larger than 1 MiB",
	} {
		h := simtest.Host(t)
		path := filepath.Join(h.Project, config.FileName)
		simtest.Write(t, path, text)
		s := h.Config().Load(h.Project)
		got := strings.Join(s.Problems, "\n")
		if problem == "" && (got != "" || s.MaxOutput != 7 || !s.Enabled) {
			t.Errorf("%q gave %+v", text, s)
		}
		if problem != "" && (!strings.Contains(got, problem) || !strings.Contains(got, path) || s.MaxOutput != 2000 || !s.Enabled) {
			t.Errorf("%.40q gave %+v, want the defaults and %q", text, s, problem)
		}
	}
}

func TestABrokenFileThatMaySwitchRetroOff(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		enabled bool
	}{
		"a comma is missing":        {text: `{"enabled": false "max_output": 7}`},
		"it is cut off":             {text: `{"Enabled": `},
		"it is YAML":                {text: "enabled: no\n"},
		"it has single quotes":      {text: `{'enabled': false}`},
		"it is UTF-16":              {text: string(textfile.UTF16LE.Encode(`{"enabled": false`))},
		"it is too large to read":   {text: `{"enabled": false}` + strings.Repeat(" ", 1<<20)},
		"the value is misspelt":     {text: `{"enabled": flase}`},
		"the value is another word": {text: `{"enabled": "disabled"}`},
		"the value is a list":       {text: `{"enabled": [false]}`},
		"it switches retro on":      {text: `{"enabled": true "max_output": 7}`, enabled: true},
		"it is about other things":  {text: `{"recall": false "max_output": 7}`, enabled: true},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			path := filepath.Join(h.Project, config.FileName)
			simtest.Write(t, path, c.text)
			s := h.Config().Load(h.Project)
			simtest.Equal(t, s.Enabled, c.enabled)
			simtest.Equal(t, strings.Contains(s.Doubt, path), !c.enabled)
			simtest.Contains(t, strings.Join(s.Problems, "\n"), path)
		})
	}
}

func TestTheStrongestLayerSettlesADoubt(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_ENABLED"] = "disabled"
	s := h.Config().Load(h.Project)
	simtest.Equal(t, s.Enabled, false)
	simtest.Contains(t, s.Doubt, "RETRO_ENABLED")

	simtest.Write(t, filepath.Join(h.Project, config.FileName), `{"enabled": flase}`)
	h.Vars["RETRO_ENABLED"] = "1"
	s = h.Config().Load(h.Project)
	simtest.Equal(t, s.Enabled, true)
	simtest.Equal(t, s.Doubt, "")
}
