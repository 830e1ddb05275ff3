package stress

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/lessons"
)

const lintBeforeCommit = `,"rule":{"require":{"run":"make lint","before":"git commit"}}`

func lint(sessionID, id string) []sim.Payload {
	return callEvents(sessionID, "", id, "Bash", sim.Input{Command: "make lint"}, "")
}

// isHeld starts a commit in session "s", and reports whether the rule holds it back.
func (w *world) isHeld(id string) bool {
	reply := w.send(commit("s", id)[0])
	return reply.Decision == "deny" && strings.Contains(reply.Reason, "make lint")
}

func TestParallelCallsAreHeldOnceForTheirEdits(t *testing.T) {
	w := newWorld(t)
	simtest.Learn(t, w.Host, lintBeforeCommit)
	for _, round := range numbered("round-", size(3, 50)) {
		var calls sync.WaitGroup
		for _, id := range numbered(round+"-edit-", 4) {
			calls.Go(func() { w.send(edit("s", id)...) })
		}
		calls.Wait()
		var held atomic.Int32
		for _, id := range numbered(round+"-commit-", 4) {
			calls.Go(func() {
				if w.isHeld(id) {
					held.Add(1)
				}
			})
		}
		calls.Wait()
		if gaveUp := w.gaveUp(); held.Load() > 1 || held.Load() == 0 && gaveUp == 0 {
			t.Errorf("%d commits were held, and %d hooks gave up on a lock", held.Load(), gaveUp)
		}
		w.send(lint("s", round+"-lint")...)
		simtest.Equal(t, w.isHeld(round+"-after"), false)
	}
}

func TestAKilledHookNeitherEndsARuleNorWedgesIt(t *testing.T) {
	for name, victim := range map[string]sim.Payload{"an edit": edit("s", "killed")[1], "a hold": commit("s", "killed")[0], "the run": lint("s", "killed")[1]} {
		t.Run(name, func(t *testing.T) {
			killRounds(t, func(w *world, k *killer) bool {
				simtest.Learn(w.t, w.Host, lintBeforeCommit)
				w.send(prompt("s"))
				if name != "an edit" {
					w.send(edit("s", "first")...)
				}
				hook := w.command("retro-hook", strings.NewReader(encode(victim)))
				killed := k.run(w, hook)

				wasTold := strings.Contains(hook.stdout.String(), "deny")
				if held := w.isHeld("next"); held && wasTold || !killed && held != (name == "an edit") {
					w.t.Errorf("the next commit is held: %v, after the hook said %q", held, &hook.stdout)
				}
				simtest.Equal(w.t, w.isHeld("repeated"), false)
				w.send(edit("s", "later")...)
				simtest.Equal(w.t, w.isHeld("last"), true)
				return killed
			})
		})
	}
}

// acceptForUser returns decide_lessons' arguments for a lesson that guards its own id as a command, in every project.
func acceptForUser(id string) string {
	return `{"decisions":[{"id":"` + id + `","decision":"accept","scope":"user","guard":"` + id + `"}]}`
}

func (w *world) isGuarded(command string) bool {
	return w.send(callEvents("guarded", "", command, "Bash", sim.Input{Command: command}, "")[0]).Decision == "deny"
}

func TestAKilledUserDecisionLosesNoLessonAndCanBeRepeated(t *testing.T) {
	killRounds(t, func(w *world, k *killer) bool {
		simtest.Stumble(w.Host, "first", "second")
		s := w.serve("retro")
		use[any](s, "record_lessons", simtest.Report("first", "earlier", `,"statement":"Avoid earlier."`))
		use[any](s, "decide_lessons", acceptForUser("earlier"))
		use[any](s, "record_lessons", simtest.Report("second", "check", ""))

		acknowledged := k.call(s, "decide_lessons", acceptForUser("check"))

		s = w.serve("retro")
		if listed := use[lessons.Lessons](s, "list_lessons", `{"status":"all"}`); listed.Total != 2 {
			w.t.Errorf("%d lessons are left, with problems %q", listed.Total, listed.Problems)
		}
		if !acknowledged {
			use[any](s, "decide_lessons", acceptForUser("check"))
		}
		if listed := use[lessons.Lessons](s, "list_lessons", `{"status":"all"}`); listed.Total != 2 || len(listed.Problems) > 0 {
			w.t.Errorf("%d lessons in the end, with problems %q", listed.Total, listed.Problems)
		}
		w.enter("elsewhere")
		simtest.Equal(w.t, w.isGuarded("earlier"), true)
		simtest.Equal(w.t, w.isGuarded("check"), true)
		return !acknowledged
	})
}

func TestUserDecisionsFromSeveralProjectsAtOnceAllHold(t *testing.T) {
	w := newWorld(t)
	ids := numbered("lesson", size(3, 8))
	var decisions []func()
	for _, id := range ids {
		w.enter(filepath.Join(id, "app"))
		simtest.Stumble(w.Host, id)
		s := w.serve("retro-" + id)
		use[any](s, "record_lessons", simtest.Report(id, id, `,"statement":"Avoid `+id+`."`))
		args, err := s.gate("decide_lessons", acceptForUser(id))
		simtest.Must(t, err)
		decisions = append(decisions, func() {
			if _, err := s.call("decide_lessons", args); err != nil {
				t.Errorf("%s: %v", id, err)
			}
		})
	}
	var servers sync.WaitGroup
	for _, decide := range decisions {
		servers.Go(decide)
	}
	servers.Wait()
	w.enter("elsewhere")
	for _, id := range ids {
		simtest.Equal(t, w.isGuarded(id), true)
	}
}
