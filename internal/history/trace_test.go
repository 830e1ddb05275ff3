package history_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/sim/simtest"
)

func TestASourceIsWhatTheSessionLoadedAsTheFileStandsNow(t *testing.T) {
	const line = "Run `make check` before every commit."
	for name, c := range map[string]struct {
		loaded, today string
		want          *friction.Source
	}{
		"unchanged":           {line, line, &friction.Source{File: "CLAUDE.md", Line: 1, Text: line}},
		"moved down":          {line, "# Shop\n\n" + line, &friction.Source{File: "CLAUDE.md", Line: 3, Text: line}},
		"mended":              {line, "Run `make test`.", &friction.Source{File: "CLAUDE.md", Line: 1, Text: line, Mended: true}},
		"not on this machine": {line, "", &friction.Source{File: "CLAUDE.md", Line: 1, Text: line}},
		"written afterwards":  {"# Shop", line, nil},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			path := filepath.Join(h.Project, "CLAUDE.md")
			if c.today != "" {
				simtest.Must(t, os.WriteFile(path, []byte(c.today), 0o600))
			}
			for _, id := range []string{"monday", "tuesday"} {
				transcript := h.Transcript(id)
				transcript.Lines = []string{fmt.Sprintf(
					`{"type":"attachment","attachment":{"type":"instructions","files":[{"path":%q,"content":%q}]}}`, path, c.loaded)}
				stumble(t, transcript)
			}
			simtest.Equal(t, scan(t, h, history.Scope{Root: h.Project}).Recurring[0].Source, c.want)
		})
	}
}

func TestASkillIsASourceOnceTwoOfTheSessionsUsedIt(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, ".claude", "skills", "ship", "SKILL.md"), "First run `make check`.")
	useSkill := func(id string) {
		stumble(t, h.Transcript(id).Call("Skill", struct {
			Skill string `json:"skill"`
		}{"ship"}, "Launching skill: ship", false))
	}
	source := func() *friction.Source { return scan(t, h, history.Scope{Root: h.Project}).Recurring[0].Source }
	stumble(t, h.Transcript("monday"))
	useSkill("tuesday")
	simtest.Equal(t, source(), nil)
	useSkill("wednesday")
	simtest.Equal(t, source(), &friction.Source{File: ".claude/skills/ship/SKILL.md", Line: 1, Text: "First run `make check`."})
}
