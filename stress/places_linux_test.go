package stress

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

// install puts the programs in a new plugin folder, from which children then run.
func (w *world) install(version string) (root string) {
	root = filepath.Join(w.Home, "plügin "+version)
	w.bin, w.Vars["CLAUDE_PLUGIN_ROOT"] = filepath.Join(root, "bin"), root
	simtest.Must(w.t, os.CopyFS(w.bin, os.DirFS(binDir)))
	return root
}

func TestNoStateIsInThePluginsFolder(t *testing.T) {
	w := newWorld(t)
	old := w.install("1")
	simtest.Stumble(w.Host, "first", "second")
	w.send(everyEvent("s")...)
	s := w.serve("retro")
	use[any](s, "record_lessons", simtest.Report("second", "check", `,"signatures":["`+simtest.NoTargetSignature+`"]`))
	use[any](s, "decide_lessons", `{"decisions":[{"id":"check","decision":"accept"}]}`)
	proposed, waiting := s.propose("pnpm"), s.waiting()
	s.stop()
	simtest.Equal(t, slices.Sorted(maps.Keys(simtest.Files(t, old))), []string{"bin/retro-hook", "bin/retro-mcp"})

	simtest.Must(t, os.RemoveAll(old))
	w.install("2")
	s = w.serve("retro")
	simtest.Equal(t, s.waiting(), waiting)
	use[any](s, "apply_memory", proposed)
	simtest.Contains(t, w.send(failedCheck("next", "call")).Context, "Run make test.")
}

func TestProjectsOfOneNameOrSlugKeepTheirOwnLessons(t *testing.T) {
	w := newWorld(t)
	enter := func(parent string) {
		w.Project = filepath.Join(w.Home, parent, "app")
		w.Vars["CLAUDE_PROJECT_DIR"] = w.Project
		simtest.Must(t, os.MkdirAll(w.Project, 0o700))
	}
	enter("a_b")
	simtest.Learn(t, w.Host, "")
	simtest.Contains(t, w.send(failedCheck("here", "call")).Context, "Run make test.")

	enter("a-b")
	simtest.Equal(t, use[lessons.Lessons](w.serve("other"), "list_lessons", `{"status":"all"}`).Total, 0)
	simtest.Equal(t, w.send(failedCheck("there", "call")).Context, "")
}
