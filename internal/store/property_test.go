package store_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retro/internal/sim/simtest"
	"retro/internal/store"
)

func TestALedgerKeepsEveryWholeLineWhereverItIsTorn(t *testing.T) {
	simtest.FixSeed(t)
	ids := []store.ID{"a", "aa", "b.a", "sid"} // each is part of another, or of every line
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{`a"`, "\n", `","sid":"aa"}`}))
	entry := rapid.Custom(func(t *rapid.T) store.Entry {
		return store.Entry{
			Time: time.Unix(rapid.Int64Range(1, 4e9).Draw(t, "time"), 0).UTC(), ID: rapid.SampledFrom(ids).Draw(t, "id"),
			Project: text.Draw(t, "project"), Reasons: text.Draw(t, "reasons"),
			Upto: rapid.IntRange(0, store.NoUpto).Draw(t, "upto"), Skipped: rapid.Bool().Draw(t, "skipped"),
		}
	})
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) { // so that waiting for a torn line takes no time
			must := func(err error) {
				if err != nil {
					rt.Fatal(err)
				}
			}
			st := store.Open(t.TempDir())
			path := filepath.Join(st.Dir(), "retro-worthy.jsonl")
			var want []store.Entry
			for _, entries := range rapid.SliceOfN(rapid.SliceOfN(entry, 1, 3), 1, 6).Draw(rt, "appends") {
				must(st.Worthy().Append(entries...))
				want = append(want, entries...)
				if lost := rapid.OneOf(rapid.Just(0), rapid.IntRange(1, 30)).Draw(rt, "bytes lost"); lost > 0 {
					info, err := os.Stat(path)
					must(err)
					if must(os.Truncate(path, info.Size()-int64(lost))); lost > len("\n") {
						want = want[:len(want)-1]
					}
				}
			}
			got, err := st.Worthy().Entries()
			if must(err); !slices.Equal(got, want) {
				rt.Fatalf("got %+v, want %+v", got, want)
			}
			for _, id := range ids {
				got, _, err := st.Worthy().EntriesOf(id, 0)
				if must(err); !slices.Equal(got, slices.DeleteFunc(slices.Clone(want), func(e store.Entry) bool { return e.ID != id })) {
					rt.Fatalf("the lines of %s are %+v, out of %+v", id, got, want)
				}
			}
		})
	})
}
