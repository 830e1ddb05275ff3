package stress

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/review"
)

// damages are what a clean-up, a power cut or a bad disk leaves of a file. nil removes it.
func damages() map[string]func([]byte) []byte {
	random := newRand()
	return map[string]func([]byte) []byte{
		"deleted": func([]byte) []byte { return nil },
		"emptied": func([]byte) []byte { return []byte{} },
		"halved":  func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":  func(b []byte) []byte { return make([]byte, len(b)) },
		"noise": func(b []byte) []byte {
			for i := range b {
				b[i] = byte(random.Uint32())
			}
			return b
		},
	}
}

// damage changes the files of the data folder that match the patterns. Each must match some.
func (w *world) damage(change func([]byte) []byte, patterns ...string) {
	w.t.Helper()
	for _, pattern := range patterns {
		paths := w.glob(pattern)
		if len(paths) == 0 {
			w.t.Fatalf("there is no %s to damage", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			simtest.Must(w.t, err)
			data = change(data)
			if data == nil {
				simtest.Must(w.t, os.Remove(path))
			} else {
				simtest.Must(w.t, os.WriteFile(path, data, 0o600))
			}
		}
	}
}

func TestDamagedCachesChangeNoAnswer(t *testing.T) {
	for name, change := range damages() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.Vars["RETRO_INTERVAL_MS"] = "86400000"
			simtest.Stumble(w.Host, "first", "second")
			simtest.WorthySessions(w.Host, "a", "b")
			s := w.serve("retro")
			use[any](s, "record_lessons", simtest.Report("second", "check", `,"signatures":["`+simtest.NoTargetSignature+`"]`))
			use[any](s, "decide_lessons", `{"decisions":[{"id":"check","decision":"accept","guard":"make check"}]}`)
			answers := func() []any {
				return []any{use[any](s, "list_unprocessed_sessions", `{}`), use[any](s, "list_lessons", `{"status":"all"}`), w.run("scan", "--json")}
			}
			want := answers()
			s.stop()
			spoil := func() {
				w.damage(change, "cache/*", "lessons/*/advice.jsonl", "lessons/*/guards.txt", "lessons/*/dialog.jsonl", "lessons/*/past.txt")
			}

			spoil()
			s = w.serve("retro")
			simtest.Equal(t, answers(), want)
			s.stop()
			check := failedCheck("next", "guarded")
			check.Event = claude.PreToolUse
			simtest.Contains(t, w.send(check).Reason, "Run make test.")

			spoil()
			w.damage(change, "segment-*")
			w.send(event(claude.Stop, "a")) // which may bring one check-in early
			w.send(everyEvent("a")...)
			ids, _ := w.logged("a")
			simtest.Equal(t, ids[3:], []string{"failed", "commit"})
			simtest.Equal(t, w.checkStretches("a", true), 1)
		})
	}
}

func TestASessionWhoseInfoIsDamagedIsStillOfferedAndRecorded(t *testing.T) {
	for name, change := range damages() {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			simtest.WorthySessions(w.Host, "ended", "resumed")
			w.damage(change, "session-*")

			w.send(everyEvent("resumed")...)
			simtest.Equal(t, simtest.Info(t, w.Host, "resumed").Project, w.Project)
			s := w.serve("retro")
			edits := map[string]int{}
			for _, report := range use[review.Snapshot](s, "get_batch_snapshot", `{}`).Sessions {
				edits[report.ID] = report.Edits
			}
			simtest.Equal(t, []int{edits["ended"], edits["resumed"]}, []int{3, 3})
			simtest.Equal(t, use[review.Done](s, "mark_retro_done", `{}`).Remaining, 0)
			w.run("report")
			if faults := simtest.TakeFaults(w.Host); change([]byte("{}")) != nil {
				simtest.Contains(t, faults, "session-resumed.json: the file is damaged")
			}
		})
	}
}

func TestAClockSetBackHidesNoWorkAndRemovesNone(t *testing.T) {
	w := newWorld(t)
	w.Vars["RETRO_INTERVAL_MS"] = "86400000"
	w.Now = time.Now().Add(400 * simtest.Day)
	history := w.writePast(2, 2)
	simtest.WorthySessions(w.Host, "covered")
	simtest.Retro(t, w.Start("then"))
	w.Now = w.Now.Add(10 * simtest.Day)
	simtest.WorthySessions(w.Host, "a", "b", "c")
	simtest.Contains(t, w.Start("nudged").Prompt("Hello."), "waiting for a retro")
	w.walk(w.Home, func(path string, _ bool) error { return os.Chtimes(path, w.Now, w.Now) })
	logs := w.glob("events-*")

	simtest.Contains(t, w.send(prompt("now")).Context, "3 sessions")
	simtest.Equal(t, w.send(prompt("now")).Context, "")
	w.send(everyEvent("covered")...)
	w.run("import")
	w.wantImported(history)
	s := w.serve("retro")
	simtest.Equal(t, sorted(s.retro()), []string{"a", "b", "c", "covered", "retro"})
	simtest.Equal(t, s.waiting(), nil)
	w.run("report")
	s.stop()
	left := w.glob("events-*")
	if lost := slices.DeleteFunc(logs, func(log string) bool { return slices.Contains(left, log) }); len(lost) > 0 {
		t.Errorf("removed %s", strings.Join(lost, ", "))
	}
}
