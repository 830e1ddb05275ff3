package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/capture"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

func prompt(text string) session.Step {
	return capture.Text(session.RawText{Kind: session.Prompt, Text: text})
}

func TestATornLineKeepsItsNumberAndSparesTheNext(t *testing.T) {
	st := store.Open(t.TempDir())
	simtest.Write(t, filepath.Join(st.Dir(), "events-s.jsonl"), prompt("one").Line()+"\n"+`{"ts":"20`)
	simtest.Must(t, st.Session("s").Append(prompt("three")))
	steps, err := st.Session("s").Steps()
	if err != nil || len(steps) != 3 || steps[1].Kind != session.Unreadable || steps[2].N != 3 || steps[2].Text != "three" {
		t.Errorf("got %+v, %v", steps, err)
	}
}

func TestConcurrentAppendsStayWhole(t *testing.T) {
	const writers, each = 16, 50
	st := store.Open(filepath.Join(t.TempDir(), "not", "made"))
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if err := st.Session("s").Append(prompt(fmt.Sprint(w, i, strings.Repeat(" x", 1500)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	steps, _ := st.Session("s").Steps()
	texts := map[string]bool{}
	for _, s := range steps {
		texts[s.Text] = true
	}
	if len(steps) != writers*each || len(texts) != len(steps) {
		t.Errorf("%d lines, %d distinct, want %d", len(steps), len(texts), writers*each)
	}
}

func TestParseID(t *testing.T) {
	for id, valid := range map[string]bool{"7c1e-a_B.2": true, "": false, "..": false, "a/b": false, `a\b`: false, "a b": false, "é": false, strings.Repeat("a", 129): false} {
		if _, err := store.ParseID(id); (err == nil) != valid {
			t.Errorf("%q: %v", id, err)
		}
	}
}

func TestLockGivesUpAndNamesItself(t *testing.T) {
	st := store.Open(t.TempDir())
	unlock, err := st.Lock(store.QueueLock, 0)
	simtest.Must(t, err)
	if _, err := st.Lock(store.QueueLock, 0); err == nil || !strings.Contains(err.Error(), "retro.lock") {
		t.Errorf("second lock: %v", err)
	}
	unlock()
	unlock, err = st.Lock(store.QueueLock, 0)
	simtest.Must(t, err)
	unlock()
}

func TestPluginLogIsBounded(t *testing.T) {
	st := store.Open(t.TempDir())
	for range 2000 {
		st.NoteFault(time.Now(), "Stop", errors.New(strings.Repeat("long\n", 200)))
	}
	var total int64
	entries, _ := os.ReadDir(st.Dir())
	for _, entry := range entries {
		info, _ := entry.Info()
		total += info.Size()
	}
	if len(entries) != 2 || total > 520<<10 {
		t.Errorf("%d files of %d bytes", len(entries), total)
	}
}

func TestASignatureIsMatchedWhole(t *testing.T) {
	project := store.Open(t.TempDir()).Project("/p")
	simtest.Must(t, project.SaveRules([]rule.Rule{
		{Lesson: "a", Advice: "x: failed", Signatures: []string{"x: failed badly"}},
		{Lesson: "b", Advice: "B", Signatures: []string{"y", "x: failed"}},
	}))
	for signature, want := range map[string]string{"x: failed": "b", "x": ""} {
		found, err := project.RuleFor([]string{signature}, func(rule.When) bool { return true })
		simtest.Must(t, err)
		simtest.Equal(t, found.Lesson, want)
	}
}

func TestUpdatesToASessionDoNotLoseEachOther(t *testing.T) {
	const writers = 20
	files := store.Open(t.TempDir()).Session("s")
	var all sync.WaitGroup
	for range writers {
		all.Go(func() {
			_, err := files.Update(time.Hour, func(info *store.Info) error {
				info.Imported++
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	info, err := files.Info()
	simtest.Must(t, err)
	simtest.Equal(t, info.Imported, writers)
}

func TestOnlyAHeldLockIsBusy(t *testing.T) {
	st := store.Open(t.TempDir())
	unlock, err := st.Lock(store.QueueLock, 0)
	simtest.Must(t, err)
	defer unlock()
	if _, err := st.Lock(store.QueueLock, 0); !errors.Is(err, store.ErrBusy) {
		t.Errorf("a held lock gave %v", err)
	}
	simtest.Must(t, os.Symlink(string(store.HistoryLock), filepath.Join(st.Dir(), string(store.HistoryLock))))
	if _, err := st.Lock(store.HistoryLock, 0); err == nil || errors.Is(err, store.ErrBusy) {
		t.Errorf("a lock that cannot be opened gave %v", err)
	}
}
