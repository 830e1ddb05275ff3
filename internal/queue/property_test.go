package queue_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"retro/internal/host/claude"
	"retro/internal/queue"
	"retro/internal/session"
	"retro/internal/sim/simtest"
	"retro/internal/store"
)

// A model is what the ledgers should say of one session.
type model struct {
	steps, lastCommit, covered int
	waits                      bool
}

func (m *model) judge() { m.waits = m.lastCommit > m.covered }

func TestASessionWaitsExactlyWhileItHasWorthyWorkThatNoRetroCovered(t *testing.T) {
	simtest.FixSeed(t)
	ids := []store.ID{"a", "b", "c"}
	rapid.Check(t, func(rt *rapid.T) {
		must := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		st := store.Open(t.TempDir(), claude.Dialect{})
		q, err := queue.Open(st, time.Second)
		must(err)
		models := map[store.ID]*model{"a": {}, "b": {}, "c": {}}
		snapshots := map[store.ID][]store.Entry{}
		anyTime := func(rt *rapid.T) time.Time { return time.Unix(rapid.Int64Range(1e9, 2e9).Draw(rt, "time"), 0) }
		retros := rapid.SampledFrom([]store.ID{"retro-1", "retro-2"})

		rt.Repeat(map[string]func(*rapid.T){
			"turn": func(rt *rapid.T) {
				id, commits := rapid.SampledFrom(ids).Draw(rt, "session"), rapid.Bool().Draw(rt, "commits")
				m := models[id]
				must(st.Session(id).Append(session.Step{Kind: session.Call, Tool: "Bash", Input: "{}", Outcome: session.Succeeded, Committed: commits}))
				m.steps++
				if commits {
					m.lastCommit = m.steps
				}
				must(q.Judge(id, "/p", anyTime(rt)))
				m.judge()
			},
			"snapshot": func(rt *rapid.T) {
				var batch []store.Entry
				for _, id := range ids {
					if models[id].waits {
						batch = append(batch, store.Entry{ID: id, Project: "/p", Upto: models[id].steps})
					}
				}
				retro := retros.Draw(rt, "retro")
				snapshots[retro] = batch
				must(st.Session(retro).OpenBatch(store.Batch{Opened: anyTime(rt), Sessions: batch, Since: st.LedgerEnds()}))
			},
			"finish": func(rt *rapid.T) {
				retro := retros.Draw(rt, "retro")
				done, err := q.Finish(retro, "/p", false, anyTime(rt))
				must(err)
				for _, e := range snapshots[retro] {
					if m := models[e.ID]; e.Upto > m.covered {
						m.covered = e.Upto
						m.judge()
					}
				}
				delete(snapshots, retro)
				waiting, err := q.Count("/p")
				must(err)
				if done.Remaining != waiting {
					rt.Fatalf("%d remain, but %d wait", done.Remaining, waiting)
				}
			},
			"delete the caches": func(*rapid.T) { must(os.RemoveAll(filepath.Join(st.Dir(), "cache"))) },
			"": func(rt *rapid.T) {
				table, err := q.Table("/p")
				must(err)
				for id, m := range models {
					p := table.Of(id)
					listed := slices.ContainsFunc(table.Waiting(), func(p *queue.Progress) bool { return p.Worthy.ID == id })
					if p.Waits != m.waits || listed != m.waits || p.Reviewed != m.covered {
						rt.Fatalf("%s should be %+v, but is %+v, listed: %t", id, *m, p, listed)
					}
				}
			},
		})
	})
}
