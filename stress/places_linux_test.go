package stress

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/project"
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

// enter makes a folder in the home the project.
func (w *world) enter(dir string) {
	w.Project = filepath.Join(w.Home, dir)
	w.Vars["CLAUDE_PROJECT_DIR"] = w.Project
	simtest.Must(w.t, os.MkdirAll(w.Project, 0o700))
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
	w.enter("a_b/app")
	simtest.Learn(t, w.Host, "")
	simtest.Contains(t, w.send(failedCheck("here", "call")).Context, "Run make test.")

	w.enter("a-b/app")
	simtest.Equal(t, use[lessons.Lessons](w.serve("other"), "list_lessons", `{"status":"all"}`).Total, 0)
	simtest.Equal(t, w.send(failedCheck("there", "call")).Context, "")
}

func TestAMoveWhoseFirstHookIsKilledKeepsTheProject(t *testing.T) {
	if project.Born(t.TempDir()).IsZero() {
		t.Skip("this file system keeps no time of birth")
	}
	killRounds(t, func(w *world, k *killer) bool {
		w.enter("work/app")
		simtest.Learn(w.t, w.Host, `,"guard":"walrus"`)
		simtest.WorthySessions(w.Host, "a", "b")
		s := w.serve("before")
		waiting := s.waiting()
		s.stop()
		simtest.Must(w.t, os.Rename(filepath.Join(w.Home, "work"), filepath.Join(w.Home, "code")))
		w.enter("code/app")

		killed := k.run(w, w.command("retro-hook", strings.NewReader(encode(event(claude.SessionStart, "killed")))))

		simtest.Equal(w.t, w.isGuarded("walrus"), true)
		simtest.Equal(w.t, w.serve("after").waiting(), waiting)
		return killed
	})
}
