package store_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"retro/internal/store"
)

func FuzzLedger(f *testing.F) {
	f.Add(`{"ts":"2026-03-02T12:00:00Z","sid":"a","reasons":"b\"","project":"/p","upto":3}` + "\r\n" + `{"sid":"b","upto":null}` + "\n" + `{"sid":"a","up`)
	st := store.At(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		// With its newline, since an append waits a while for a line that has none.
		if err := os.WriteFile(filepath.Join(st.Dir(), string(store.Worthy)), []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		added := store.Entry{Time: time.Unix(1e9, 0).UTC(), ID: "added", Upto: 7}
		if err := st.Record(store.Worthy, added); err != nil {
			t.Fatal(err)
		}
		all, err := st.Entries(store.Worthy)
		if err != nil || len(all) == 0 || all[len(all)-1] != added {
			t.Fatalf("read %+v, %v; want the added line last", all, err)
		}
		for _, e := range all {
			if _, err := store.ParseID(string(e.ID)); err != nil {
				t.Error(err)
			}
		}
		if own, err := st.EntriesOf(store.Worthy, added.ID); err != nil || !slices.Contains(own, added) {
			t.Errorf("the session's own lines are %+v, %v", own, err)
		}
	})
}

func FuzzBatch(f *testing.F) {
	f.Add(`{"processedSids":["a","../b","c"],"batch":[{"sid":"a","project":"/p","upto":3},7]}`)
	st := store.At(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(st.Dir(), "retro-batch-s.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		batch, err := st.Batch("s")
		if err != nil && len(batch) > 0 {
			t.Errorf("got %+v together with %v", batch, err)
		}
		for _, e := range batch {
			if _, err := store.ParseID(string(e.ID)); err != nil {
				t.Error(err)
			}
		}
	})
}
