package retention_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/history"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/retention"
	"retro/internal/usecase/review"
)

// sweepAfter makes every log so many days old, sweeps, and returns those that are left.
func sweepAfter(t *testing.T, h *sim.Host, days int) []store.ID {
	t.Helper()
	logs, _ := filepath.Glob(filepath.Join(h.Store().Dir(), "events-*"))
	for _, log := range logs {
		simtest.Must(t, os.Chtimes(log, h.Now, h.Now.AddDate(0, 0, -days)))
	}
	simtest.Must(t, retention.Sweep(t.Context(), simtest.Workspace(t, h)))
	ids, err := h.Store().Logs()
	simtest.Must(t, err)
	return slices.Sorted(slices.Values(ids))
}

func TestWhatRetentionKeeps(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "waiting")
	simtest.Stumble(h, "analysed", "cited", "signals")
	s := h.Start("plain")
	s.Compact()
	simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"analysed"}`)
	simtest.Use[lessons.Recorded](t, s, "record_lessons", `{"session":"analysed","lessons":[]}`)
	simtest.Use[lessons.Recorded](t, s, "record_lessons", simtest.Report("cited", "check", ""))
	here := h.Project
	h.Project = t.TempDir()
	simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"keep_sessions":true}`)
	simtest.Stumble(h, "kept")
	h.Project = here

	simtest.Equal(t, len(sweepAfter(t, h, 29)), 6)
	simtest.Equal(t, sweepAfter(t, h, 31), []store.ID{"cited", "kept", "signals", "waiting"})
	simtest.Equal(t, sweepAfter(t, h, 91), []store.ID{"cited", "kept", "waiting"})
	simtest.Equal(t, sweepAfter(t, h, 179), []store.ID{"cited", "kept", "waiting"})
	simtest.Equal(t, sweepAfter(t, h, 181), []store.ID{"cited", "kept"})
	for name := range simtest.Files(t, h.Store().Dir()) {
		if strings.Contains(name, "plain") && name != "session-plain.json" {
			t.Errorf("%s is left", name)
		}
	}
}

func TestRecurrenceOutlivesTheLogs(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	simtest.Must(t, h.Transcript("a").Prompt("Test it.").Shell("make check", simtest.NoTarget).Save())
	simtest.Equal(t, sweepAfter(t, h, 100), nil)
	past, scope := h.History(), history.Scope{Root: h.Project}
	done, err := past.Import(t.Context(), scope, h.Now)
	simtest.Must(t, err)
	found, err := past.Scan(t.Context(), scope, nil)
	simtest.Must(t, err)
	simtest.Equal(t, done.Swept, 1)
	simtest.Equal(t, done.Sessions, 0)
	simtest.Equal(t, found.Recurring[0].Sessions, 2)

	simtest.Stumble(h, "a") // resumed: its old step numbers stay taken
	s := h.Start("now")
	r := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`).Recurring[0]
	simtest.Equal(t, r.Sessions, 2)
	simtest.Equal(t, r.Count, 3)
	simtest.Equal(t, len(simtest.Steps(t, h, "a")), 10)
	simtest.Refused(t, s, "get_session_steps", `{"session":"b"}`, "older than retention_days")
}

func TestASweepThatCannotLockSaysSo(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "old")
	h.Now = time.Now().Add(400 * simtest.Day)
	simtest.Must(t, os.Symlink("history.lock", filepath.Join(h.Store().Dir(), "history.lock")))
	if err := retention.Sweep(t.Context(), simtest.Workspace(t, h)); err == nil || !strings.Contains(err.Error(), "history.lock") {
		t.Errorf("got %v, want an error that names the lock", err)
	}
}

func TestThePersonsWordsGoWithTheirLog(t *testing.T) {
	const words = "Rotate the marmalade keys"
	h := simtest.Host(t)
	s := h.Start("old")
	s.Prompt(words)
	s.Shell("ls").Succeed("cart.py")
	s.End()
	_, err := simtest.Workspace(t, h).Digests()
	simtest.Must(t, err)
	holders := func() (files []string) {
		simtest.Must(t, filepath.WalkDir(simtest.Workspace(t, h).Store.Dir(), func(path string, entry fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(words)) { // a folder reads as nothing
				files = append(files, entry.Name())
			}
			return err
		}))
		return files
	}
	simtest.Equal(t, len(holders()), 2) // the log and the cache
	simtest.Equal(t, sweepAfter(t, h, 100), nil)
	simtest.Equal(t, holders(), nil)
}

func TestALogThatWaitedTooLongLeavesTheQueue(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	simtest.WorthySessions(h, "a", "b")
	early := h.Start("early")
	simtest.Use[review.Snapshot](t, early, "get_batch_snapshot", `{}`)
	sweepAfter(t, h, 181)
	simtest.Equal(t, h.Store().Session("a").HasLog(), false)
	stamps, err := simtest.Workspace(t, h).Project().Stamps()
	simtest.Must(t, err)
	simtest.Equal(t, stamps.Retro.IsZero(), true)

	s := h.Start("now")
	simtest.Equal(t, simtest.Use[review.Unprocessed](t, s, "list_unprocessed_sessions", `{}`).Total, 0)
	snap := simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
	simtest.Equal(t, len(snap.Sessions), 1) // the caller's
	simtest.Equal(t, snap.Warnings, []string{})
	simtest.Equal(t, snap.Recurring[0].Sessions, 2)

	simtest.WorthySessions(h, "a") // resumed: only its new work waits
	snap = simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`)
	simtest.Equal(t, len(snap.Sessions), 2)
	resumed := snap.Sessions[slices.IndexFunc(snap.Sessions, func(r review.SessionReport) bool { return r.ID == "a" })]
	simtest.Equal(t, resumed.Edits, 3)
	simtest.Equal(t, resumed.Failures, 0)
	done := simtest.Use[review.Done](t, early, "mark_retro_done", `{}`) // whose snapshot had both logs
	simtest.Equal(t, done.Remaining, 1)
}

func TestSmallFilesDoNotPileUp(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "swept", "transcribed", "chronicled")
	simtest.Use[json.RawMessage](t, h.Start("chronicled"), "log_chronicle", `{"tag":"DECISION","text":"Keep the old name."}`)
	transcripts := t.TempDir()
	simtest.Write(t, filepath.Join(transcripts, "transcribed"), "")
	for _, id := range []store.ID{"swept", "transcribed", "chronicled"} {
		_, err := h.Store().Session(id).Update(time.Second, func(info *store.Info) error {
			info.Transcript = filepath.Join(transcripts, string(id))
			return nil
		})
		simtest.Must(t, err)
	}
	h.Start("empty").End()
	for _, id := range []store.ID{"swept", "transcribed", "empty", "stray"} {
		_, err := h.Store().Session(id).ClaimGuard("check")
		simtest.Must(t, err)
	}
	sweepAfter(t, h, 181)
	left := func(days int) (names []string) {
		h.Now = time.Now().AddDate(0, 0, days)
		simtest.Must(t, retention.Sweep(t.Context(), simtest.Workspace(t, h)))
		for _, pattern := range []string{"session-*", "segment-*", "advised/*", "cache/tally-*"} {
			paths, _ := filepath.Glob(filepath.Join(h.Store().Dir(), pattern))
			for _, path := range paths {
				names = append(names, filepath.Base(path))
			}
		}
		return names
	}
	for _, name := range []string{"session-swept.json", "session-empty.json", "stray"} {
		simtest.Equal(t, slices.Contains(left(179), name), true)
	}
	simtest.Equal(t, left(181), []string{"session-chronicled.json", "session-transcribed.json"})
	digests, err := simtest.Workspace(t, h).Digests()
	simtest.Must(t, err)
	simtest.Equal(t, len(digests), 3)
}
