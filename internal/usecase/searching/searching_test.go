package searching_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"retro/internal/history"
	"retro/internal/search"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/forget"
	"retro/internal/usecase/searching"
	"retro/internal/view"
)

const noTarget = "Exit code 2\nmake: *** No rule to make target 'check'.  Stop."

func run(t *testing.T, h *sim.Host, r searching.Request) searching.Result {
	t.Helper()
	ws := simtest.Workspace(t, h)
	r.Scope.Root = ws.Root
	found, err := searching.Search(t.Context(), ws, ws.History(), r)
	simtest.Must(t, err)
	return found
}

// places lists a query's hits as "kind session:step", sorted.
func places(t *testing.T, h *sim.Host, r searching.Request) (all []string) {
	t.Helper()
	for _, hit := range run(t, h, r).Hits {
		all = append(all, fmt.Sprintf("%s %s:%d", hit.Kind, hit.Session, hit.Step))
	}
	slices.Sort(all)
	return all
}

func query(words string) searching.Request { return searching.Request{Query: words} }

func open(t *testing.T, h *sim.Host, hit searching.Hit) view.Step {
	t.Helper()
	read, err := analysis.Read(t.Context(), simtest.Workspace(t, h), hit.Session, hit.Step, hit.Step, false)
	simtest.Must(t, err)
	return read.Steps[0]
}

func importAll(t *testing.T, h *sim.Host) {
	t.Helper()
	_, err := h.History().Import(t.Context(), history.Scope{Root: h.Project}, h.Now.Add(simtest.Day))
	simtest.Must(t, err)
}

func TestATranscriptIsSearchedAndOpenedWithoutAWrite(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript("old").Prompt("Check the walrus.").
		Call("Read", sim.Input{FilePath: "zoo.go"}, "a walrus in a file", false).
		Say("First the walrus tests.").Shell("make check", noTarget).Shell("make test", "ok walrus").
		Call("Read", sim.Input{FilePath: "walrus.go"}, "No walrus: the file does not exist.", true).
		Shell("feed walrus", "").Say("The walrus is fine.").Save())
	before := simtest.Files(t, h.Home)
	want := []string{"command old:6", "error old:5", "prompt old:1", "reply old:3", "reply old:7"}
	simtest.Equal(t, places(t, h, query("walrus")), want)

	hit := run(t, h, query("have I hit no rule to make target before, and what fixed it?")).Hits[0]
	simtest.Equal(t, hit.WorkedNext, "make test")
	simtest.Equal(t, open(t, h, hit).Input, "make check")
	_, err := analysis.Read(t.Context(), simtest.Workspace(t, h), "old", 0, 0, true)
	simtest.Contains(t, fmt.Sprint(err), "never imported", "1 to 7")
	simtest.Equal(t, simtest.Files(t, h.Home), before)

	importAll(t, h)
	simtest.Equal(t, places(t, h, query("walrus")), want)
	simtest.Equal(t, run(t, h, query("walrus")).Hits[0].Count, 1)
}

func TestStepsSinceAnImportCanBeOpened(t *testing.T) {
	h := simtest.Host(t)
	old := h.Transcript("old").Prompt("Begin.").Shell("ls", "a")
	simtest.Must(t, old.Save())
	importAll(t, h)
	simtest.Must(t, old.Prompt("Now the walrus.").Save())
	simtest.Equal(t, open(t, h, run(t, h, query("walrus")).Hits[0]).Text, "Now the walrus.")
}

func TestAForkCountsOnceAndKeepsItsNumbers(t *testing.T) {
	h := simtest.Host(t)
	parent := h.Transcript("parent").Prompt("Feed the walrus.").Shell("ls", "a").Say("Done.")
	simtest.Must(t, parent.Save())
	fork := h.Transcript("fork")
	fork.Lines = slices.Clone(parent.Lines)
	simtest.Must(t, fork.Prompt("Now the narwhal.").Save())
	for range 2 {
		simtest.Equal(t, places(t, h, query("walrus")), []string{"prompt parent:1"})
		simtest.Equal(t, run(t, h, query("walrus")).Hits[0].Count, 1)
		simtest.Equal(t, places(t, h, query("narwhal")), []string{"prompt fork:1"}) // though the parent has no such word
		simtest.Equal(t, open(t, h, run(t, h, query("narwhal")).Hits[0]).Text, "Now the narwhal.")
		importAll(t, h)
	}
}

func TestALoggedSessionCountsOnce(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("live")
	s.Prompt("Feed the walrus.")
	s.Stop("Done.")
	own := h.Transcript("live").Prompt("Feed the walrus.").Say("Done.")
	simtest.Must(t, own.Save())
	fork := h.Transcript("fork")
	fork.Lines = slices.Clone(own.Lines)
	simtest.Must(t, fork.Prompt("Go on.").Save())
	found := run(t, h, query("walrus"))
	simtest.Equal(t, places(t, h, query("walrus")), []string{"prompt live:1"})
	simtest.Equal(t, found.Hits[0].Count, 1)
	simtest.Equal(t, found.Searched.Sessions, 2)
}

func TestWhatMustNotAppear(t *testing.T) {
	for name, hide := range map[string]func(*testing.T, *sim.Host){
		"forgotten": func(t *testing.T, h *sim.Host) {
			t.Helper()
			for _, id := range []string{"old", "live"} {
				_, err := forget.Session(t.Context(), simtest.Workspace(t, h), id)
				simtest.Must(t, err)
			}
		},
		"switched off": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"enabled": false}`)
		},
		"swept": func(t *testing.T, h *sim.Host) {
			t.Helper()
			importAll(t, h)
			logs, err := h.Store().ListLogs()
			simtest.Must(t, err)
			for _, log := range logs {
				simtest.Must(t, h.History().Retire(log, simtest.Info(t, h, string(log.ID))))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			old := h.Transcript("old").Prompt("Feed the walrus.").Shell("ls", "a")
			simtest.Must(t, old.Save())
			fork := h.Transcript("fork")
			fork.Lines = slices.Clone(old.Lines)
			simtest.Must(t, fork.Prompt("Go on.").Save())
			h.Start("live").Prompt("Wash the walrus.")
			simtest.Equal(t, run(t, h, query("walrus")).Total, 2)
			hide(t, h)
			simtest.Equal(t, places(t, h, searching.Request{Query: "walrus", Scope: history.Scope{All: true}}), nil)
			for _, id := range []string{"old", "live"} {
				if _, err := analysis.Read(t.Context(), simtest.Workspace(t, h), id, 1, 1, false); err == nil && !h.Store().Session(store.ID(id)).HasLog() {
					t.Errorf("%s can be opened", id)
				}
			}
		})
	}
}

func TestOtherProjectsOnlyOnRequest(t *testing.T) {
	h := simtest.Host(t)
	other := h.Transcript("other")
	other.Cwd = filepath.Join(h.Home, "zoo")
	simtest.Must(t, os.Mkdir(other.Cwd, 0o700))
	simtest.Must(t, other.Prompt("Feed the walrus.").Save())
	simtest.Equal(t, run(t, h, query("walrus")).Total, 0)
	hit := run(t, h, searching.Request{Query: "walrus", Scope: history.Scope{All: true}}).Hits[0]
	simtest.Equal(t, hit.Project, other.Cwd)
	simtest.Equal(t, open(t, h, hit).Text, "Feed the walrus.")
}

func TestAMovedProjectKeepsItsHistory(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript("old").Prompt("Feed the walrus.").Save())
	h.Start("live").Prompt("Wash the walrus.")
	simtest.Must(t, os.Rename(h.Project, h.Project+"2"))
	h.Project += "2"
	h.Start("next")
	simtest.Equal(t, places(t, h, query("walrus")), []string{"prompt live:1", "prompt old:1"})
}

func TestSecretsAreNeitherFoundNorShown(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript("old").Prompt("Deploy with DB_PASSWORD=swordfish77").
		Shell("cat .env && deploy", "Exit code 1\nREGION=narwhal\ndeploy: error: no region").
		Shell("mysql --password=swordfish77 deploy", "").Save())
	// session-retro redacted nothing.
	h.Start("legacy").Prompt("Begin.")
	log, err := os.OpenFile(filepath.Join(h.Store().Dir(), "events-legacy.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
	simtest.Must(t, err)
	_, err = log.WriteString(`{"ts":"2026-03-02T09:10:00Z","tool":"Bash","input":{"command":"API_TOKEN=swordfish77 deploy"}}` + "\n")
	simtest.Must(t, errors.Join(err, log.Close()))

	simtest.Equal(t, run(t, h, query("swordfish77")).Total, 0)
	simtest.Equal(t, run(t, h, query("narwhal")).Total, 0)
	found := run(t, h, query("deploy"))
	simtest.Equal(t, found.Total, 4)
	if shown, _ := json.Marshal(found); strings.Contains(string(shown), "swordfish") || strings.Contains(string(shown), "narwhal") {
		t.Errorf("%s", shown)
	}
}

func TestSearchesAndRetrosAreNoHits(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("asker")
	s.Prompt("Feed the walrus.")
	s.Shell("retro-mcp search walrus | head").Succeed("Nothing has walrus.")
	s.Edit("a.go", "1", "2")
	s.Stop("Fed.")
	s.Prompt("/retro")
	simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
	s.Shell("echo walrus").Succeed("walrus")
	simtest.Use[json.RawMessage](t, s, "mark_retro_done", `{}`)
	s.Stop("The walrus taught us nothing.")
	for range 2 {
		s.Prompt("What did we decide about the walrus?")
		found := simtest.Use[searching.Result](t, s, "search_history", `{"query":"walrus"}`)
		simtest.Equal(t, found.Total, 1)
		simtest.Equal(t, found.Hits[0].Text, "Feed the walrus.")
		s.Stop("We decided to feed the walrus.")
	}
}

func TestWorkedNextOnlyWhenSure(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("live")
	s.Shell("go test ./...").Fail("Exit code 1\n--- FAIL: TestWalrus (0.00s)\nFAIL")
	s.Edit("walrus.go", "1", "2")
	s.Shell("go test ./...").Succeed("ok")
	s.Shell("make check 2>&1 | tail -3").Succeed("make: *** No rule to make target 'check'.  Stop.")
	s.Shell("ls").Succeed("Makefile")
	mended := run(t, h, query("TestWalrus")).Hits[0]
	simtest.Equal(t, mended.WorkedNext, "")
	simtest.Equal(t, mended.PassedAt, 3)
	hidden := run(t, h, query("no rule to make target")).Hits[0]
	simtest.Equal(t, hidden.Kind, search.Error)
	simtest.Equal(t, hidden.WorkedNext, "")
	simtest.Equal(t, hidden.PassedAt, 0)
}

func TestOfRepeatsTheOneThatWasFixedIsShown(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript("fixed").Shell("make check", noTarget).Shell("make test", "ok").Save())
	simtest.Must(t, h.Transcript("unfixed").Shell("make check", noTarget).Save())
	hit := run(t, h, query("no rule to make target")).Hits[0]
	simtest.Equal(t, hit.Session, "fixed")
	simtest.Equal(t, hit.Sessions, 2)
}

func TestSinceAndThePeriod(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript("old").Prompt("Feed the walrus.").Save())
	h.Now = h.Now.Add(10 * simtest.Day)
	simtest.Must(t, h.Transcript("new").Prompt("Wash the walrus.").Say("Done.").Save())
	simtest.Equal(t, run(t, h, query("narwhal")).Searched,
		searching.Searched{Words: []string{"narwhal"}, Needed: 1, Sessions: 2, From: "2026-03-02T09:00:01Z", To: "2026-03-12T09:00:03Z"})
	for _, since := range []string{"1w", "48h", "2026-03-05", "2026-03-05T10:00:00+02:00"} {
		r := searching.Request{Query: "walrus", Since: since}
		simtest.Equal(t, places(t, h, r), []string{"prompt new:1"})
		simtest.Equal(t, run(t, h, r).Searched.Sessions, 1)
	}
}

func TestAResultFits(t *testing.T) {
	h := simtest.Host(t)
	old := h.Transcript("old")
	for i := range 60 {
		old.Prompt("walrus " + strings.Repeat(string(rune('a'+i%26)), 1+i/26) + strings.Repeat(" <&>", 200))
	}
	simtest.Must(t, old.Save())
	found := run(t, h, searching.Request{Query: "walrus", Limit: searching.MaxLimit})
	if size := view.Size(found); size > view.MaxResult || found.Total != 60 || len(found.Hits) < 10 {
		t.Errorf("%d of %d hits take %d bytes", len(found.Hits), found.Total, size)
	}
}

func TestRequestErrors(t *testing.T) {
	s := simtest.Host(t).Start("asker")
	for args, want := range map[string]string{
		`{}`:                                 "query",
		`{"query":" ? "}`:                    "has no words",
		`{"query":"a","kind":"file"}`:        "kind",
		`{"query":"a","since":"last week"}`:  "such as 2026-03-01",
		`{"query":"a","since":"-3d"}`:        "such as 2026-03-01",
		`{"query":"a","since":"2031-01-01"}`: "in the future",
		`{"query":"a","limit":-1}`:           "from 1 to 50",
		`{"query":"a","limit":51}`:           "from 1 to 50",
	} {
		simtest.Refused(t, s, "search_history", args, want)
	}
}

// The shortcuts, from the sieve to the lines that are not parsed, must lose no hit.
func TestASearchFindsWhatAFullReadingDoes(t *testing.T) {
	for name, dir := range map[string]func(*testing.T) string{
		"recordings": func(*testing.T) string { return simtest.Recording("") },
		"public": func(t *testing.T) string {
			t.Helper()
			return simtest.Shared(t, "transcripts")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h, scope, totals := simtest.Host(t), history.Scope{Transcripts: dir(t)}, 0
			scope.Root = h.Project
			compare := func(scope history.Scope) {
				for _, words := range []string{"the", "file", "error", "exit code", "does not exist"} {
					r := searching.Request{Query: words, Scope: scope}
					want, err := searching.TotalOfAWalk(t.Context(), simtest.Workspace(t, h), r)
					simtest.Must(t, err)
					found := run(t, h, r)
					if totals += want; found.Total != want || slices.ContainsFunc(found.Hits, func(hit searching.Hit) bool { return hit.Step == 0 }) {
						t.Errorf("%q has %d hits, want %d, each with a step: %+v", words, found.Total, want, found.Hits)
					}
				}
			}
			compare(scope)
			_, err := h.History().Import(t.Context(), scope, h.Now)
			simtest.Must(t, err)
			compare(history.Scope{Root: h.Project})
			if totals == 0 {
				t.Error("nothing was found to compare")
			}
		})
	}
}

func TestWordsTypedWithAYesToAnEditAreFound(t *testing.T) {
	h := simtest.Host(t)
	old := h.Transcript("old").Call("Edit", sim.Input{FilePath: "a.go"}, "Edited.", false)
	old.Lines[1] = strings.Replace(old.Lines[1], `"Edited."}`, `"Edited."},{"type":"text","text":"and spare the walrus"}`, 1)
	simtest.Must(t, old.Save())
	simtest.Equal(t, places(t, h, query("walrus")), []string{"prompt old:2"})
}

func TestEveryHostsSessionsAreSearched(t *testing.T) {
	h := simtest.Host(t)
	other := simtest.AddOtherHost(t, h)
	simtest.Must(t, h.Transcript("monday").Shell("make check", noTarget).Save())
	other.Fail(t, "tuesday", h.Project, "make check", noTarget)
	other.Fail(t, "wednesday", h.Project, "ls nowhere", "Exit code 2\nls: nowhere: No such file or directory")
	other.Fail(t, "elsewhere", t.TempDir(), "make check", noTarget)
	for range 2 { // before and after an import
		hits := run(t, h, query("rule target")).Hits
		if len(hits) != 1 || hits[0].Sessions != 2 || hits[0].Session != "tuesday" {
			t.Fatalf("found %+v, want one error of two sessions, from the later", hits)
		}
		simtest.Contains(t, fmt.Sprint(open(t, h, hits[0])), "make check")
		importAll(t, h)
	}
}
