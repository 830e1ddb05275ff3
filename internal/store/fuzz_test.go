package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"retro/internal/rule"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

func FuzzLedger(f *testing.F) {
	f.Add(`{"ts":"2026-03-02T12:00:00Z","sid":"a","reasons":"b\"","project":"/p","upto":3}` + "\r\n" + `{"sid":"b","upto":null}` + "\n" + `{"sid":"a","up`)
	st := store.Open(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		// With its newline, since an append waits a while for a line that has none.
		if err := os.WriteFile(filepath.Join(st.Dir(), "retro-worthy.jsonl"), []byte(text+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		added := store.Entry{Time: time.Unix(1e9, 0).UTC(), ID: "added", Upto: 7}
		if err := st.Worthy().Append(added); err != nil {
			t.Fatal(err)
		}
		all, err := st.Worthy().Entries()
		if err != nil || len(all) == 0 || all[len(all)-1] != added {
			t.Fatalf("read %+v, %v; want the added line last", all, err)
		}
		for _, e := range all {
			if _, err := store.ParseID(string(e.ID)); err != nil {
				t.Error(err)
			}
		}
		if own, _, err := st.Worthy().EntriesOf(added.ID, 0); err != nil || !slices.Contains(own, added) {
			t.Errorf("the session's own lines are %+v, %v", own, err)
		}
	})
}

func FuzzBatch(f *testing.F) {
	f.Add(`{"processedSids":["a","../b","c"],"batch":[{"sid":"a","project":"/p","upto":3},7]}`)
	st := store.Open(f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(filepath.Join(st.Dir(), "retro-batch-s.json"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		batch, err := st.Session("s").Batch()
		if err != nil && len(batch.Sessions) > 0 {
			t.Errorf("got %+v together with %v", batch, err)
		}
		for _, e := range batch.Sessions {
			if _, err := store.ParseID(string(e.ID)); err != nil {
				t.Error(err)
			}
		}
	})
}

func FuzzPreparedFiles(f *testing.F) {
	f.Add(`{"id":"a","signatures":["s"],"advice":"x"}` + "\n")
	f.Add("s 12\ngit push -f\n\nt 0\n\n")
	f.Add(`{"log":3,"numbers":[1,2,3,4,5,6,7,8,9]}`)
	st := store.Open(f.TempDir())
	project, files := st.Project("/p"), st.Session("s")
	simtest.Must(f, errors.Join(
		project.SaveRules([]rule.Rule{{Lesson: "a"}}), project.SaveSummaries([]rule.Summary{{ID: "a"}}),
		project.SavePast([]store.Past{{Log: "s"}}), files.SaveCursor(store.Cursor{})))
	paths := simtest.Files(f, st.Dir())
	f.Fuzz(func(t *testing.T, text string) {
		for path := range paths {
			simtest.Write(t, filepath.Join(st.Dir(), path), text)
		}
		if found, _ := project.RuleOf("a"); found.Advice != "" && found.Lesson != "a" {
			t.Errorf("another lesson's rule: %+v", found)
		}
		if _, err := project.Summaries(); err != nil {
			t.Error(err)
		}
		if cursor := files.Cursor(); cursor.Log < 0 || cursor.Processed < 0 {
			t.Errorf("a cursor before the start: %+v", cursor)
		}
		commands, err := project.Past()
		simtest.Must(t, errors.Join(err, project.SavePast(commands)))
		again, err := project.Past()
		simtest.Must(t, err)
		if !slices.Equal(again, commands) {
			t.Errorf("%v came back as %v", commands, again)
		}
		for _, past := range commands {
			rule.NewTrial(rule.Rule{Spec: rule.Spec{Protect: rule.Protect{Files: "gen"}}}).Replay("s", past.Steps())
		}
	})
}
