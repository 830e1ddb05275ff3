package stress

import (
	"strings"
	"sync"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim/simtest"
)

// wantNowhere checks that no file of retro's has any of the words in its name or its text.
func (w *world) wantNowhere(words ...string) {
	w.t.Helper()
	for _, dir := range []string{w.data(), claude.Env(w.Env()).ChronicleDir(w.Project)} {
		for name, text := range simtest.Files(w.t, dir) {
			for _, word := range words {
				if strings.Contains(name+"\n"+text, word) {
					w.t.Errorf("%s still has %q:\n%s", name, word, text)
				}
			}
		}
	}
}

func TestAKilledForgetIsFinishedByTheNext(t *testing.T) {
	for _, what := range []string{"session", "project"} {
		t.Run(what, func(t *testing.T) {
			killRounds(t, func(w *world, k *killer) bool {
				simtest.WorthySessions(w.Host, "other")
				s := w.Start("private")
				simtest.Work(s)
				simtest.Retro(w.t, s)
				s.Shell("cat zebrafish")
				simtest.Must(w.t, w.Transcript("private").Shell("ls zebrafish", "").Save())
				args, words := []string{"forget", "private"}, []string{"private", "zebrafish"}
				if what == "project" {
					args, words = []string{"forget", "--project", w.Project}, append(words, "other", w.Project)
				}
				killed := k.run(w, w.command("retro-mcp", nil, args...))
				w.run(args...)
				w.run("import")
				w.wantNowhere(words...)
				return killed
			})
		})
	}
}

func TestForgettingASessionAtWorkSparesTheOthers(t *testing.T) {
	w := newWorld(t)
	calls := numbered("edit-", 30)
	w.send(event(claude.SessionStart, "private"))
	var sessions sync.WaitGroup
	for _, id := range []string{"private", "s"} {
		sessions.Go(func() {
			for i, call := range calls {
				if id == "s" && i == len(calls)/3 {
					sessions.Go(func() { w.run("forget", "private") })
				}
				w.send(edit(id, call)...)
				w.send(event(claude.Stop, id))
			}
		})
	}
	sessions.Wait()
	w.send(event(claude.SessionEnd, "private"))
	w.wantNowhere("private")
	logged, _ := w.logged("s")
	simtest.Equal(t, logged, calls)
	w.wantWaitingOnce()
}
