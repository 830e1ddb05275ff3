package forget_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/history"
	"retro/internal/host/claude"
	"retro/internal/project"
	"retro/internal/selfcheck"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/forget"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/memories"
	"retro/internal/usecase/reporting"
	"retro/internal/usecase/retention"
	"retro/internal/usecase/review"
	"retro/internal/usecase/status"
)

const (
	private = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	marker  = "zebrafish"
)

func forgetSession(t *testing.T, h *sim.Host, id string) forget.Erased {
	t.Helper()
	erased, err := forget.Session(t.Context(), simtest.Workspace(t, h), id)
	simtest.Must(t, err)
	return erased
}

func forgetProject(t *testing.T, h *sim.Host, dir string) forget.Erased {
	t.Helper()
	erased, err := forget.Project(t.Context(), simtest.Workspace(t, h), dir)
	simtest.Must(t, err)
	return erased
}

// holding returns the files of the data folder, and the chronicles, whose name or text has a word.
func holding(t *testing.T, h *sim.Host, word string) (found []string) {
	t.Helper()
	for name, text := range simtest.Files(t, h.Home) {
		isRetros := strings.HasPrefix(filepath.Join(h.Home, name), h.Store().Dir()) || strings.Contains(name, "/chronicle/")
		if isRetros && strings.Contains(name+"\n"+text, word) {
			found = append(found, name)
		}
	}
	return found
}

func wantGone(t *testing.T, h *sim.Host, words ...string) {
	t.Helper()
	for _, word := range words {
		if found := holding(t, h, word); len(found) > 0 {
			t.Errorf("%q is still in %q", word, found)
		}
	}
}

func importAll(t *testing.T, h *sim.Host) history.Imported {
	t.Helper()
	done, err := h.History().Import(t.Context(), history.Scope{Root: h.Project, All: true}, h.Now.Add(simtest.Day))
	simtest.Must(t, err)
	return done
}

func scan(t *testing.T, h *sim.Host) history.Findings {
	t.Helper()
	found, err := h.History().Scan(t.Context(), history.Scope{Root: h.Project, All: true}, nil)
	simtest.Must(t, err)
	return found
}

// derive makes all that a server and the commands work out from the logs.
func derive(t *testing.T, h *sim.Host) {
	t.Helper()
	ws := simtest.Workspace(t, h)
	digests, err := ws.Digests()
	simtest.Must(t, err)
	_, err = lessons.Review(ws, digests)
	simtest.Must(t, err)
	simtest.Must(t, retention.Sweep(t.Context(), ws))
	_, _, err = reporting.Write(t.Context(), ws, ws.History(), history.Scope{Root: ws.Root}, "")
	simtest.Must(t, err)
	simtest.Must(t, ws.Store.SaveSelfCheck(status.Doctor(t.Context(), ws).Markdown()))
}

// leaveTraces plays a session that is in as many files as one can be, and is killed.
func leaveTraces(t *testing.T, h *sim.Host) *sim.Session {
	t.Helper()
	simtest.Learn(t, h, `,"advice":"Run make test."`)
	s := h.Start(private)
	s.Prompt("Feed the " + marker + ".")
	s.Shell("make check").Fail(simtest.NoTarget)
	s.Shell(marker + " --feed").Fail("Exit code 127\nbash: " + marker + ": command not found")
	simtest.Work(s)
	simtest.Use[json.RawMessage](t, s, "log_chronicle", `{"tag":"DECISION","text":"Keep the `+marker+`."}`)
	simtest.Retro(t, s)
	simtest.Work(s)
	simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
	s.Compact()
	s.Shell("make check").Fail(simtest.NoTarget)
	s.Shell("sleep 9 # " + marker).Detach("task1")
	s.Shell("cat " + marker)
	simtest.Must(t, h.Store().Session(private).AddScheduled([]string{marker}))
	simtest.Must(t, h.Transcript(private).Prompt("Feed the "+marker+".").Shell(marker+" --feed", "OK").Save())

	other := h.Start("other")
	simtest.Work(other)
	simtest.Use[json.RawMessage](t, other, "get_batch_snapshot", `{}`)
	simtest.Use[json.RawMessage](t, other, "get_session_steps", `{"session":"`+private+`"}`)
	simtest.Use[json.RawMessage](t, other, "record_lessons", simtest.Report(private, "cites-it", `,"statement":"Another problem."`))
	proposed := simtest.Use[memories.Proposed](t, other, "propose_memory",
		`{"action":"new","name":"feeding","type":"project","description":"When to feed","body":"Daily.","evidence":"`+marker+` in `+private+`"}`)
	simtest.Use[json.RawMessage](t, other, "apply_memory", `{"proposal_ids":["`+proposed.ProposalID+`"]}`)
	other.End()
	// The calls of "other" name the session too, and are that session's own words.
	simtest.Must(t, os.Remove(filepath.Join(h.Store().Dir(), "events-other.jsonl")))

	derive(t, h)
	h.Store().NoteFault(h.Now, "test", errors.New("cannot read events-"+private+".jsonl"))
	simtest.Write(t, filepath.Join(h.Store().Dir(), ".retro-tmp-1"), marker)
	simtest.Write(t, filepath.Join(h.Store().Dir(), "session-"+private+".json.damaged"), `{"project":`)
	return s
}

func theirs(t *testing.T, h *sim.Host) map[string]string {
	t.Helper()
	files := simtest.Files(t, h.Home)
	for name := range files {
		if strings.HasPrefix(filepath.Join(h.Home, name), h.Store().Dir()) || strings.Contains(name, "/chronicle/") {
			delete(files, name)
		}
	}
	return files
}

func TestNothingOfASessionIsLeftOrComesBack(t *testing.T) {
	h := simtest.Host(t)
	s := leaveTraces(t, h)
	simtest.Contains(t, strings.Join(holding(t, h, private), " "), "retro-batch-other", "retro-worthy", "retro-processed", "retro-analysed",
		"seen.json", "protection.json", "past.txt", "report.html", "advised/", "running/", "chronicle/", "journal/", "proposals/", "cache/")
	before := theirs(t, h)
	h.Store().NoteFault(h.Now, "test", errors.New("another fault"))

	erased := forgetSession(t, h, private)
	simtest.Equal(t, erased, forget.Erased{Root: h.Project, Sessions: 1, HasJournal: true, Citing: []string{filepath.Join(h.Project, ".retro", "lessons", "cites-it.md")}})
	wantGone(t, h, private, marker)
	simtest.Equal(t, simtest.Files(t, filepath.Join(h.Store().Dir(), "calls")), nil)
	simtest.Equal(t, theirs(t, h), before)
	simtest.Equal(t, len(h.Store().Faults(5)), 1)
	simtest.Contains(t, simtest.TakeFaults(h), "another fault")

	simtest.Work(s)
	simtest.Refused(t, s, "log_chronicle", `{"tag":"DECISION","text":"`+marker+`"}`, "erased with retro-mcp forget")
	simtest.Refused(t, s, "get_batch_snapshot", `{}`, "erased with retro-mcp forget")
	simtest.Equal(t, simtest.Use[selfcheck.Status](t, s, "get_status", `{}`).Capture.Verdict, selfcheck.Unknown)
	s.End()
	simtest.Contains(t, h.Pipe(`{"hook_event_name":"SessionStart","source":"resume","session_id":"`+private+`"}`), "retro is off in this session")
	simtest.Equal(t, importAll(t, h).Sessions, 0)
	derive(t, h)
	simtest.Must(t, os.Remove(h.Store().ReportPath())) // it shows the lesson's file, which cites the session
	wantGone(t, h, private, marker)

	simtest.Equal(t, forgetSession(t, h, private).Sessions, 0)
	simtest.Contains(t, h.Start("next").Shell("make check").Fail(simtest.NoTarget), "Run make test.")
}

func TestNothingOfAProjectIsLeft(t *testing.T) {
	for name, change := range map[string]func(*testing.T, *sim.Host) (dir string){
		"in place": func(_ *testing.T, h *sim.Host) string { return h.Project },
		"gone": func(t *testing.T, h *sim.Host) string {
			t.Helper()
			simtest.Must(t, os.RemoveAll(h.Project))
			return h.Project
		},
		"moved": func(t *testing.T, h *sim.Host) string {
			t.Helper()
			simtest.Must(t, os.Rename(h.Project, h.Project+"-moved"))
			return h.Project + "-moved"
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			leaveTraces(t, h)
			simtest.Must(t, h.Transcript("never-imported").Prompt(marker).Shell("ls", marker).Save())
			root, dir := h.Project, change(t, h)
			h.Project = t.TempDir()
			before := theirs(t, h)

			simtest.Equal(t, forgetProject(t, h, dir).Sessions, 6)
			simtest.Equal(t, importAll(t, h).Sessions, 0)
			simtest.Equal(t, scan(t, h).Sessions, 0)
			wantGone(t, h, private, marker, root, "make", "feeding", "lastRetro")
			simtest.Equal(t, strings.TrimSpace(simtest.TakeFaults(h)), "")
			simtest.Equal(t, theirs(t, h), before)
			simtest.Equal(t, forgetProject(t, h, dir).Sessions, 0)

			h.Project = dir
			simtest.Must(t, os.MkdirAll(dir, 0o700))
			simtest.Equal(t, h.Start("new").Shell("make check").Fail(simtest.NoTarget), "")
			simtest.Equal(t, len(simtest.Steps(t, h, "new")), 1)
		})
	}
}

func propose(t *testing.T, s *sim.Session, name, more string) string {
	t.Helper()
	return simtest.Use[memories.Proposed](t, s, "propose_memory",
		`{"action":"new","name":"`+name+`","type":"user","description":"About `+name+`","body":"Daily."`+more+`}`).ProposalID
}

func TestASessionsProposalsGoWithIt(t *testing.T) {
	h := simtest.Host(t)
	h.Start("killed").Begin(claude.ToolPrefix+"propose_memory", json.RawMessage(`{}`))
	h.Now = h.Now.Add(time.Hour)
	s, other := h.Start(private), h.Start("other")
	h.Vars["CLAUDE_CODE_SESSION_ID"] = "other" // stale, as after /clear
	applied := propose(t, s, "feeding", `,"evidence":"They keep a `+marker+`."`)
	simtest.Use[json.RawMessage](t, s, "apply_memory", `{"proposal_ids":["`+applied+`"]}`)
	propose(t, s, marker, "")
	stays := propose(t, other, "watering", "")

	simtest.Equal(t, forgetSession(t, h, private), forget.Erased{Root: h.Project, Sessions: 1, HasJournal: true})
	wantGone(t, h, private, marker)
	pending, err := h.Store().Proposals().Pending()
	simtest.Must(t, err)
	simtest.Equal(t, pending, []store.ID{store.ID(stays)})
	simtest.Use[json.RawMessage](t, other, "propose_memory", `{"action":"revert","name":"feeding"}`)
}

func TestAProposalOfNoKnownSessionIsNamed(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start(private)
	h.Start("other").Begin(claude.ToolPrefix+"propose_memory", json.RawMessage(`{}`)) // at the same time
	id := propose(t, s, "feeding", "")
	h.Project = t.TempDir()
	propose(t, h.Start("elsewhere"), "watering", "")
	simtest.Equal(t, forgetSession(t, h, private).Proposals, []string{filepath.Join(h.Store().Dir(), "proposals", id+".json")})
}

func TestASweptSession(t *testing.T) {
	h := simtest.Host(t)
	for _, id := range []string{private, "stays"} {
		h.Start(id).Shell("run-" + id).Fail("Exit code 127\nbash: run-" + id + ": command not found")
	}
	h.Now = time.Now().Add(400 * simtest.Day)
	derive(t, h)
	derive(t, h)
	simtest.Contains(t, strings.Join(holding(t, h, private), " "), "retro-digests.jsonl", "cache/digests")
	caches := simtest.Files(t, filepath.Join(h.Store().Dir(), "cache"))
	forgetSession(t, h, private)
	wantGone(t, h, private)

	for name, text := range caches { // as a server may, that read them before
		simtest.Write(t, filepath.Join(h.Store().Dir(), "cache", name), text)
	}
	digests, err := simtest.Workspace(t, h).Digests()
	simtest.Must(t, err)
	simtest.Equal(t, len(digests), 1)
	wantGone(t, h, private)
}

// forked saves a transcript with two calls, and a fork of it with one more.
func forked(t *testing.T, h *sim.Host) (parent *sim.Transcript) {
	t.Helper()
	parent = h.Transcript(private).Prompt("Feed the "+marker+".").Shell("cat "+marker, "OK").Shell("ls "+marker, "OK")
	simtest.Must(t, parent.Save())
	fork := h.Transcript("fork")
	fork.Lines = slices.Clone(parent.Lines)
	simtest.Must(t, fork.Prompt("Lint it.").Shell("make lint", "OK").Save())
	return parent
}

func TestAForkBringsNothingBack(t *testing.T) {
	for name, tt := range map[string]struct{ importedFirst, parentWentOn, parentDeleted bool }{
		"only transcripts":                {},
		"imported before":                 {importedFirst: true},
		"the parent's file goes later":    {parentDeleted: true},
		"the fork got the steps they had": {importedFirst: true, parentWentOn: true},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			parent := forked(t, h)
			if tt.parentWentOn {
				later := h.Now.Add(time.Minute)
				simtest.Must(t, os.Chtimes(parent.Path(), later, later))
				_, err := h.Store().Session("fork").Update(time.Second, func(info *store.Info) error {
					info.Forked = true
					return nil
				})
				simtest.Must(t, err)
			}
			if tt.importedFirst {
				importAll(t, h)
			}
			forgetSession(t, h, private)
			if tt.parentDeleted {
				simtest.Must(t, os.Remove(parent.Path()))
			}
			importAll(t, h)
			wantGone(t, h, private, marker)
			simtest.Equal(t, scan(t, h).ToolCalls, 1)
		})
	}
}

func TestForgettingAForkLeavesItsParentWhole(t *testing.T) {
	h := simtest.Host(t)
	forked(t, h)
	forgetSession(t, h, "fork")
	simtest.Equal(t, importAll(t, h).ToolCalls, 2)
	wantGone(t, h, "make lint")
}

func TestAParentThatGoesOnStaysTheParent(t *testing.T) {
	for name, tt := range map[string]struct {
		forget, gone string
		wantCalls    int
	}{
		"the parent is forgotten before the fork is made": {forget: private, gone: marker, wantCalls: 1},
		"the fork is forgotten":                           {forget: "fork", gone: "make lint", wantCalls: 2},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			parent := h.Transcript(private).Prompt("Feed it.").Shell("cat "+marker, "OK")
			simtest.Must(t, parent.Save())
			if tt.forget == private {
				forgetSession(t, h, private)
			}
			simtest.Must(t, parent.Shell("ls "+marker, "OK").Save())
			fork := h.Transcript("fork")
			fork.Lines = slices.Clone(parent.Lines)
			simtest.Must(t, fork.Shell("make lint", "OK").Save())
			if project.Born(fork.Path()).IsZero() {
				t.Skip("this file system does not say when a file was made")
			}
			for !project.Born(fork.Path()).After(project.Born(parent.Path())) { // its clock is coarse
				simtest.Must(t, os.Remove(fork.Path()))
				simtest.Must(t, fork.Save())
			}
			later := h.Now.Add(time.Minute)
			simtest.Must(t, os.Chtimes(parent.Path(), later, later))
			if tt.forget == "fork" {
				forgetSession(t, h, "fork")
			}
			simtest.Equal(t, importAll(t, h).ToolCalls, tt.wantCalls)
			wantGone(t, h, tt.gone)
		})
	}
}

func TestAForkOfALiveSessionWhoseTranscriptIsGone(t *testing.T) {
	h := simtest.Host(t)
	h.Start(private).Prompt("Feed the " + marker + ".")
	simtest.Must(t, h.Transcript("fork").Prompt("Feed the "+marker+".").Shell("make lint", "OK").Save())
	forgetSession(t, h, private)
	simtest.Equal(t, importAll(t, h).ToolCalls, 1)
	wantGone(t, h, marker)
}

func TestTheEarlierPartGoesToo(t *testing.T) {
	h := simtest.Host(t)
	simtest.Must(t, h.Transcript(private).Prompt(marker).Shell("cat "+marker, "OK").Save())
	h.Now = h.Now.Add(time.Hour)
	h.Pipe(`{"hook_event_name":"SessionStart","source":"resume","session_id":"` + private + `"}`)
	importAll(t, h)
	simtest.Contains(t, strings.Join(holding(t, h, marker), " "), "-earlier")
	forgetSession(t, h, private)
	importAll(t, h)
	wantGone(t, h, private, marker)
}

func TestAProjectThatOnlySharesItsHistoryStays(t *testing.T) {
	h := simtest.Host(t)
	shop, clone := h.Project, t.TempDir()
	simtest.WorthySessions(h, private)
	h.Project = clone
	simtest.WorthySessions(h, "reviewed")
	h.Project = shop
	simtest.Must(t, simtest.Workspace(t, h).Places().Share(shop, clone, true))
	simtest.Retro(t, h.Start("retro"))
	h.Project = clone
	simtest.WorthySessions(h, "waiting")

	simtest.Equal(t, forgetProject(t, h, shop).Sessions, 2)
	wantGone(t, h, private, shop)
	simtest.Equal(t, len(simtest.Steps(t, h, "reviewed")), 5)
	waiting := simtest.Use[review.Unprocessed](t, h.Start("now"), "list_unprocessed_sessions", `{}`)
	simtest.Equal(t, waiting.Total, 1)
}

func TestAMistakeErasesNothing(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, private)
	before, ws := simtest.Files(t, h.Home), simtest.Workspace(t, h)
	for given, want := range map[string]string{
		private[:8]: "did you mean " + private, private + "0": "there is no session", "../x": "use --project", "recent-prompts": "there is no session",
	} {
		_, err := forget.Session(t.Context(), ws, given)
		simtest.Contains(t, fmt.Sprint(err), want)
	}
	for _, dir := range []string{filepath.Join(h.Project, "typo"), h.Project + "p", h.Home} {
		_, err := forget.Project(t.Context(), ws, dir)
		simtest.Contains(t, fmt.Sprint(err), "nothing was erased")
	}
	simtest.Equal(t, simtest.Files(t, h.Home), before)
}

func TestAPartOfAProjectDoesNotStandForIt(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	simtest.Git(t, h, "commit", "--allow-empty", "-m", "Start")
	simtest.Git(t, h, "worktree", "add", "../tree")
	root, sub, tree := h.Project, filepath.Join(h.Project, "sub"), filepath.Join(h.Home, "tree")
	simtest.Must(t, os.Mkdir(sub, 0o700))
	simtest.Stumble(h, private)
	h.Project = tree
	simtest.Must(t, h.Transcript("in-tree").Prompt("Test it.").Shell("make check", simtest.NoTarget).Save())
	simtest.Stumble(h, "in-tree")
	before, ws := simtest.Files(t, h.Home), simtest.Workspace(t, h)
	t.Chdir(sub)
	for _, dir := range []string{sub, tree, ".", filepath.Join(root, ".git")} {
		_, err := forget.Project(t.Context(), ws, dir)
		simtest.Contains(t, fmt.Sprint(err), "nothing was erased", "retro-mcp forget --project "+history.Quote(root))
	}
	simtest.Equal(t, simtest.Files(t, h.Home), before)

	simtest.Must(t, os.Symlink(root, root+"-link"))
	simtest.Equal(t, forgetProject(t, h, root+"-link").Sessions, 2)
	simtest.Equal(t, forgetProject(t, h, "..").Root, root)
}

func TestAProjectThatARepositoryWasMadeAround(t *testing.T) {
	h := simtest.Host(t)
	outer, inner := h.Project, filepath.Join(h.Project, "inner")
	simtest.Must(t, os.Mkdir(inner, 0o700))
	if project.Root(inner) != inner {
		t.Skip("the temporary folder lies in a repository")
	}
	h.Project = inner
	simtest.Stumble(h, private)
	h.Project = outer
	simtest.Git(t, h, "init")
	simtest.Stumble(h, "stays")
	simtest.Equal(t, forgetProject(t, h, inner).Root, inner)
	wantGone(t, h, private)
	simtest.Equal(t, h.Store().Session("stays").HasLog(), true)
}

func TestARunThatWasKilledIsFinishedByTheNext(t *testing.T) {
	h := simtest.Host(t)
	leaveTraces(t, h)
	ws := simtest.Workspace(t, h)
	all, err := ws.History().Catalogue(h.Project)
	simtest.Must(t, err)
	simtest.Must(t, all.MarkForgotten(t.Context(), []store.ID{private}))
	simtest.Must(t, os.Remove(filepath.Join(h.Store().Dir(), "session-"+private+".json")))
	forgetSession(t, h, private)
	wantGone(t, h, private, marker)
	simtest.TakeFaults(h)
}

func TestLedgersKeepEveryOtherLineWhereItWas(t *testing.T) {
	const lines = 300
	h := simtest.Host(t)
	ledger := h.Store().Processed()
	for range lines {
		simtest.Must(t, ledger.Append(store.Entry{ID: private, Project: h.Project}))
	}
	offset := ledger.Size()
	var appender sync.WaitGroup
	appender.Go(func() {
		for i := range lines {
			if err := ledger.Append(store.Entry{ID: "other", Upto: i}); err != nil {
				t.Error(err)
			}
			time.Sleep(100 * time.Microsecond)
		}
	})
	forgetSession(t, h, private)
	appender.Wait()
	entries, _, err := ledger.EntriesOf("other", offset)
	simtest.Must(t, err)
	simtest.Equal(t, len(entries), lines)
	wantGone(t, h, private)
}
