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
	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

func prompt(text string) session.Step {
	return capture.Text(session.RawText{Kind: session.Prompt, Text: text})
}

func TestATornLineKeepsItsNumberAndSparesTheNext(t *testing.T) {
	st := store.At(t.TempDir())
	simtest.Write(t, filepath.Join(st.Dir(), "events-s.jsonl"), prompt("one").Line()+"\n"+`{"ts":"20`)
	simtest.Must(t, st.Append("s", prompt("three")))
	steps, err := st.Steps("s")
	if err != nil || len(steps) != 3 || steps[1].Kind != session.Unreadable || steps[2].N != 3 || steps[2].Text != "three" {
		t.Errorf("got %+v, %v", steps, err)
	}
}

func TestConcurrentAppendsStayWhole(t *testing.T) {
	const writers, each = 16, 50
	st := store.At(filepath.Join(t.TempDir(), "not", "made"))
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				if err := st.Append("s", prompt(fmt.Sprint(w, i, strings.Repeat(" x", 1500)))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	steps, _ := st.Steps("s")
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
	st := store.At(t.TempDir())
	unlock, err := st.Lock(0)
	simtest.Must(t, err)
	if _, err := st.Lock(0); err == nil || !strings.Contains(err.Error(), "retro.lock") {
		t.Errorf("second lock: %v", err)
	}
	unlock()
	unlock, err = st.Lock(0)
	simtest.Must(t, err)
	unlock()
}

func TestPluginLogIsBounded(t *testing.T) {
	st := store.At(t.TempDir())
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
