package tools_test

import (
	"path/filepath"
	"testing"

	"retro/internal/history"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/review"
)

func TestTheSnapshotOffersAnImportAndThenShowsWhatRecurs(t *testing.T) {
	h := simtest.Host(t)
	simtest.Write(t, filepath.Join(h.Project, "CLAUDE.md"), "Run `make check`.\n")
	simtest.Must(t, h.Transcript("old").Prompt("Test.").Shell("make check", simtest.NoTarget).Shell("make test", "OK").Save())
	s := h.Start("now")
	s.Shell("make check").Fail(simtest.NoTarget)
	s.Prompt("/retro")

	before := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
	simtest.Equal(t, []int{before.Importable, len(before.Recurring)}, []int{1, 0})
	simtest.Equal(t, before.Sessions[0].Signals[0].Kind, "dead_end")

	simtest.Equal(t, simtest.Use[history.Imported](t, s, "import_history", `{}`).Sessions, 1)
	after := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
	simtest.Equal(t, []int{after.Importable, len(after.Sessions), after.Recurring[0].Sessions}, []int{0, 1, 2})
	simtest.Equal(t, []string{after.Recurring[0].WorkedNext, after.Past[0].Task}, []string{"make test", "Test."})
}

func TestADeadEndInTheInstructionsOfASubfolder(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	h.Project = filepath.Join(h.Project, "api")
	simtest.Write(t, filepath.Join(h.Project, "CLAUDE.md"), "Run `make check`.\n")
	simtest.Stumble(h, "s")
	simtest.Contains(t, handOut(t, inRetro(h, "now"), "s").Signals[0].Summary, "api/CLAUDE.md says to run")
}
