package stress

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/lessons"
)

func TestAKilledHookCostsAtMostItsOwnEvent(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		simtest.Must(w.t, os.MkdirAll(w.data(), 0o700))
		calls := numbered("edit-", 4) // still worthy without one
		events := []sim.Payload{event(claude.SessionStart, "s"), prompt("s")}
		for _, id := range calls {
			events = append(events, edit("s", id)...)
		}
		events = append(events, event(claude.Stop, "s"), event(claude.SessionEnd, "s"))
		at := []int{0, 1, 2, 3, len(events) - 2, len(events) - 1}[k.rand.IntN(6)]

		w.send(events[:at]...)
		killed := k.run(w, w.command("retro-hook", strings.NewReader(encode(events[at]))))
		w.send(events[at+1:]...)

		// Even the call whose hook was killed is logged, by the next of its events.
		ids, _ := w.logged("s")
		simtest.Equal(w.t, ids, calls)
		w.wantWaitingOnce()
		return killed
	})
}

func TestASessionWhoseEndWasKilledReachesItsRetro(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		s := w.Start("s")
		s.Shell("git commit -m x").Succeed("")
		s.Shell("sleep 100")
		killed := k.run(w, w.command("retro-hook", strings.NewReader(encode(event(claude.SessionEnd, "s")))))
		w.wantWaitingOnce()
		return killed
	})
}

// wantWaitingOnce checks that only the session "s" waits, by one worthy line.
func (w *world) wantWaitingOnce() {
	w.t.Helper()
	simtest.Equal(w.t, w.serve("retro").waiting(), []string{"s"})
	worthy, err := w.Store().Worthy().Entries()
	simtest.Must(w.t, err)
	simtest.Equal(w.t, len(worthy), 1)
}

func TestAKilledImportIsFinishedByTheNext(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		history := w.writePast(5, 12)
		simtest.Must(w.t, os.MkdirAll(w.data(), 0o700))
		killed := k.run(w, w.command("retro-mcp", nil, "import"))
		w.run("import")
		w.wantImported(history)
		for id := range history {
			simtest.Equal(w.t, w.Store().Session(store.ID(id)).Started().IsZero(), false)
			simtest.Equal(w.t, simtest.Info(w.t, w.Host, id).Imported, len(simtest.Steps(w.t, w.Host, id)))
		}
		simtest.Equal(w.t, w.serve("retro").waiting(), nil)
		return killed
	})
}

func TestAKilledApplyWritesItsSetWholeOrNotAtAll(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		s := w.serve("retro")
		use[any](s, "apply_memory", s.propose("earlier"))
		before := simtest.Files(w.t, w.memoryDir())
		set := s.propose("one", "two", "three")

		acknowledged := k.call(s, "apply_memory", set)
		midway := len(w.glob("journal/*/pending*")) > 0

		s = w.serve("retro")
		recovered := simtest.Files(w.t, w.memoryDir())
		use[any](s, "apply_memory", set)
		whole := simtest.Files(w.t, w.memoryDir())
		simtest.Equal(w.t, slices.Sorted(maps.Keys(whole)), []string{"MEMORY.md", "earlier.md", "one.md", "three.md", "two.md"})
		simtest.Equal(w.t, strings.Count(whole["MEMORY.md"], ".md)"), 4)
		if acknowledged || !maps.Equal(recovered, before) {
			simtest.Equal(w.t, recovered, whole)
		}
		return midway
	})
}

func TestAKilledDecisionLosesNoLessonAndCanBeRepeated(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		simtest.Stumble(w.Host, "first", "second")
		s := w.serve("retro")
		use[any](s, "record_lessons", simtest.Report("second", "check", `,"signatures":["`+simtest.NoTargetSignature+`"]`))
		use[any](s, "record_lessons", simtest.Report("first", "other", `,"steps":[3,3],"statement":"Read the Makefile first."`))
		use[any](s, "record_lessons", simtest.Report("first", "third", `,"steps":[4,4],"statement":"Tests need a database."`))
		const decisions = `{"decisions":[{"id":"check","decision":"accept"},{"id":"other","decision":"reject"},{"id":"third","decision":"later"}]}`
		shelf := filepath.Join(w.Project, ".retro")
		before := simtest.Files(w.t, shelf)

		acknowledged := k.call(s, "decide_lessons", decisions)
		begun := !maps.Equal(before, simtest.Files(w.t, shelf))

		s = w.serve("retro")
		if listed := use[lessons.Lessons](s, "list_lessons", `{"status":"all"}`); listed.Total != 3 || len(listed.Problems) > 0 {
			w.t.Errorf("%d lessons are left, with problems %q", listed.Total, listed.Problems)
		}
		if !acknowledged {
			use[any](s, "decide_lessons", decisions)
		}
		statuses := map[string]string{}
		for _, l := range use[lessons.Lessons](s, "list_lessons", `{"status":"all"}`).Lessons {
			statuses[l.ID] = string(l.Status) + " in " + filepath.Base(filepath.Dir(l.File))
		}
		simtest.Equal(w.t, statuses, map[string]string{"check": "accepted in archive", "other": "rejected in archive", "third": "later in lessons"})
		simtest.Contains(w.t, w.send(failedCheck("next", "call")).Context, "Run make test.")
		return begun && !acknowledged
	})
}

func TestAKilledRetroIsMarkedOnceAndSparesLaterWork(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		simtest.WorthySessions(w.Host, "a", "b", "busy")
		s := w.serve("retro")
		use[any](s, "get_batch_snapshot", `{}`)
		simtest.WorthySessions(w.Host, "busy", "late")

		acknowledged := k.call(s, "mark_retro_done", `{}`)
		begun := len(w.processed()) > 0

		s = w.serve("retro")
		if !acknowledged {
			use[any](s, "mark_retro_done", `{}`)
		}
		simtest.Equal(w.t, w.processed(), []string{"a", "b", "busy", "retro"})
		simtest.Equal(w.t, sorted(s.waiting()), []string{"busy", "late"})
		simtest.Equal(w.t, w.checkStretches("busy", true), 2)
		stamps, err := w.Store().Project(w.Project).Stamps()
		if err != nil || w.Store().Session("retro").HasBatch() || stamps.Retro.IsZero() {
			w.t.Error("the retro is still open, or has no stamp")
		}
		return begun && !acknowledged
	})
}

func (w *world) processed() (ids []string) {
	entries, err := w.Store().Processed().Entries()
	simtest.Must(w.t, err)
	for _, e := range entries {
		ids = append(ids, string(e.ID))
	}
	return sorted(ids)
}
