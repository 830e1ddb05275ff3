package tools_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/lesson"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/forget"
	"retro/internal/usecase/lessons"
)

// repository returns a host whose project is a git repository with one commit.
func repository(t *testing.T) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	simtest.Git(t, h, "init", "--initial-branch=main")
	commit(t, h)
	return h
}

// cloneOf returns another machine, with a clone of a host's project.
func cloneOf(t *testing.T, origin *sim.Host) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	h.Now = origin.Now.Add(time.Hour)
	simtest.Git(t, h, "clone", origin.Project, ".")
	return h
}

func commit(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Git(t, h, "add", "--all")
	simtest.Git(t, h, "commit", "--allow-empty", "--message=Work")
}

// exchange commits on both machines, and merges each one's work into the other's. A conflict fails the test.
func exchange(t *testing.T, a, b *sim.Host) {
	t.Helper()
	commit(t, a)
	commit(t, b)
	simtest.Git(t, a, "pull", "--no-rebase", "--no-edit", b.Project, "main")
	simtest.Git(t, b, "pull", "--no-rebase", "--no-edit", a.Project, "main")
}

// wantClean fails the test if there is anything to commit.
func wantClean(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Git(t, h, "add", "--all")
	simtest.Git(t, h, "diff", "--cached", "--exit-code")
}

// serverStarts does what a server does about lessons when it starts.
func serverStarts(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Must(t, lessons.Sync(simtest.Workspace(t, h)))
}

// adviceIn returns what a new session is told when make check fails.
func adviceIn(h *sim.Host, id string) string {
	return h.Start(id).Shell("make check").Fail(simtest.NoTarget)
}

func isCited(t *testing.T, h *sim.Host, session string) bool {
	t.Helper()
	cites, err := lessons.Cited(simtest.Workspace(t, h))
	simtest.Must(t, err)
	return cites(session)
}

func TestTwoClonesThatEachRunARetroMerge(t *testing.T) {
	a := repository(t)
	b := cloneOf(t, a)
	simtest.Write(t, filepath.Join(a.Home, ".claude", "retro", "prompts", "extract.md"), "A's own.")
	simtest.Write(t, filepath.Join(b.Home, ".claude", "retro", "prompts", "extract.md"), "B's own.")
	simtest.Write(t, filepath.Join(b.Home, ".claude", "retro", "prompts", "propose.md"), "B's own.")
	for id, h := range map[string]*sim.Host{"of-a": a, "of-b": b} {
		simtest.Stumble(h, id)
		s := inRetro(h, "retro")
		simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
		record(t, s, id, id, "")
		record(t, s, id, id+"-open", "")
		listLessons(t, s, "open")
		simtest.Decide(t, s, id, "accept", "")
		simtest.Use[json.RawMessage](t, s, "mark_retro_done", `{}`)
	}
	exchange(t, a, b)
	list := listLessons(t, inRetro(b, "next"), "all")
	simtest.Equal(t, list.Total, 4)
	simtest.Equal(t, list.Problems, nil)
}

func TestMeetingAKnownFailureLeavesNothingToCommit(t *testing.T) {
	a := repository(t)
	simtest.Stumble(a, "first")
	record(t, inRetro(a, "retro"), "first", "check", withSignature)
	commit(t, a)
	for _, h := range []*sim.Host{cloneOf(t, a), a} {
		simtest.Stumble(h, "again")
		serverStarts(t, h)
		s := inRetro(h, "next")
		simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
		simtest.Use[json.RawMessage](t, s, "get_status", `{}`)
		l := only(t, s, "open")
		simtest.Equal(t, l.Recurrence, 2)
		simtest.Equal(t, l.Cost, 6)
		wantClean(t, h)

		simtest.Decide(t, s, "check", "reject", "")
		simtest.Equal(t, only(t, s, "rejected").Recurrence, 2)
	}
}

func TestAReopeningStaysOnItsMachineUntilTheFileMovesOn(t *testing.T) {
	a := repository(t)
	simtest.Learn(t, a, "")
	commit(t, a)
	b := cloneOf(t, a)
	simtest.Decide(t, listed(t, b), "make-check", "accept", "")
	for _, h := range []*sim.Host{a, b} {
		simtest.Stumble(h, "stubborn", "stubborn")
		simtest.Contains(t, only(t, inRetro(h, "next"), "open").Reopened, "recurred")
		wantClean(t, h)
	}

	simtest.Decide(t, listed(t, a), "make-check", "accept", `,"advice":"Only make test exists."`)
	exchange(t, a, b)
	simtest.Equal(t, only(t, inRetro(b, "last"), "all").Status, lesson.Accepted)
}

// listed returns a retro that has listed its lessons.
func listed(t *testing.T, h *sim.Host) *sim.Session {
	t.Helper()
	s := inRetro(h, "retro")
	listLessons(t, s, "all")
	return s
}

func TestRecordingOneLessonTouchesNoOther(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "first")
	s := inRetro(h, "retro")
	record(t, s, "first", "check", withSignature)
	before := simtest.Files(t, h.Project)[".retro/lessons/check.md"]
	simtest.Stumble(h, "second")
	listLessons(t, s, "open")
	record(t, s, "second", "other", `,"statement":"Another problem."`)
	simtest.Equal(t, simtest.Files(t, h.Project)[".retro/lessons/check.md"], before)
}

func TestTwoClonesRecordMoreEvidenceForOneLesson(t *testing.T) {
	a := repository(t)
	simtest.Stumble(a, "first")
	record(t, inRetro(a, "retro"), "first", "check", withSignature)
	commit(t, a)
	b := cloneOf(t, a)
	for id, h := range map[string]*sim.Host{"of-a": a, "of-b": b} {
		simtest.Stumble(h, id)
		s, report := listed(t, h), `,"proposal":{"target":"Makefile","change":"The fix `+id+`."}`
		simtest.Equal(t, record(t, s, id, "check", report).Merged, []string{"check"})
		simtest.Equal(t, record(t, s, id, "check", report).Unchanged, []string{"check"})
	}
	simtest.Decide(t, listed(t, b), "check", "later", "")
	exchange(t, a, b)
	for _, h := range []*sim.Host{a, b, cloneOf(t, a)} {
		l := only(t, inRetro(h, "next"), "later")
		simtest.Equal(t, l.Recurrence, 3)
		simtest.Equal(t, l.Cost, 9)
		simtest.Equal(t, l.Alternatives, []lesson.Proposal{{Target: "Makefile", Change: "The fix of-a."}, {Target: "Makefile", Change: "The fix of-b."}})
	}

	simtest.Write(t, filepath.Join(a.Project, ".retro", "evidence", "check", "of-b.yaml"), "evidence: [")
	simtest.Contains(t, strings.Join(listLessons(t, listed(t, a), "all").Problems, ""), "of-b.yaml is ignored")
}

func TestOneSignatureUnderTwoIDs(t *testing.T) {
	a := repository(t)
	b := cloneOf(t, a)
	for id, h := range map[string]*sim.Host{"older": a, "newer": b} {
		simtest.Stumble(h, id)
		s := inRetro(h, "retro")
		record(t, s, id, id, withSignature)
		simtest.Decide(t, s, id, "accept", "")
	}
	exchange(t, a, b)
	wantActing := func(h *sim.Host, session, acts, duplicate string) {
		t.Helper()
		serverStarts(t, h)
		simtest.Contains(t, adviceIn(h, session), "Lesson "+acts)
		s := inRetro(h, "retro")
		list, named := listLessons(t, s, "accepted"), "Lesson "+duplicate+" is a duplicate of "+acts
		duplicateOf := map[string]string{}
		for _, l := range list.Lessons {
			duplicateOf[l.ID] = l.DuplicateOf
		}
		simtest.Equal(t, duplicateOf, map[string]string{acts: "", duplicate: acts})
		simtest.Equal(t, list.Unapproved, nil)
		simtest.Contains(t, strings.Join(list.Problems, ""), named)
		simtest.Contains(t, string(simtest.Use[json.RawMessage](t, s, "get_status", `{}`)), named)
	}
	wantActing(a, "one-approved", "older", "newer")
	wantActing(b, "one-approved", "newer", "older")

	simtest.Decide(t, listed(t, a), "newer", "accept", "")
	simtest.Decide(t, listed(t, b), "older", "accept", "")
	wantActing(a, "both-approved", "older", "newer")
	wantActing(b, "both-approved", "older", "newer")

	simtest.Decide(t, listed(t, a), "newer", "reject", "")
	simtest.Equal(t, listLessons(t, listed(t, a), "all").Problems, nil)
}

// addWorktree makes a worktree on a new branch, and returns its path.
func addWorktree(t *testing.T, h *sim.Host, branch string) string {
	t.Helper()
	dir := filepath.Join(h.Home, branch)
	simtest.Git(t, h, "worktree", "add", "-b", branch, dir, "main")
	return dir
}

func TestLessonsAndPromptsAreInTheSessionsCheckout(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *sim.Host{
		"a linked worktree": repository,
		"a bare repository's": func(t *testing.T) *sim.Host {
			t.Helper()
			h := simtest.Host(t)
			simtest.Git(t, h, "clone", "--bare", repository(t).Project, ".")
			return h
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := open(t)
			root := h.Project
			h.Project = addWorktree(t, h, "feature")
			simtest.Learn(t, h, "")
			simtest.Equal(t, simtest.Files(t, filepath.Join(root, ".retro")), nil)
			simtest.Write(t, filepath.Join(h.Project, ".retro", "prompts", "propose.md"), "This branch's.")
			list := listLessons(t, inRetro(h, "next"), "all")
			simtest.Equal(t, list.Lessons[0].File, filepath.Join(h.Project, ".retro", "archive", "make-check.md"))
			simtest.Equal(t, list.Prompt, "This branch's.")
			simtest.Equal(t, list.Problems, nil)

			h.Project = addWorktree(t, h, "other")
			serverStarts(t, h)
			h.Project = filepath.Join(h.Home, "feature")
			simtest.Contains(t, adviceIn(h, "last"), "Run make test.")
		})
	}
}

func TestLessonsInABareRepositorysFolderAreNamed(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "clone", "--bare", repository(t).Project, ".")
	simtest.Write(t, filepath.Join(h.Project, ".retro", "lessons", "old.md"), "---\nstatement: Old.\n---\n")
	h.Project = addWorktree(t, h, "feature")
	simtest.Contains(t, strings.Join(listLessons(t, inRetro(h, "retro"), "all").Problems, ""), "move it into "+h.Project)
}

func TestUncommittedLessonsOfTheMainCheckoutAreNamedInAWorktree(t *testing.T) {
	h := repository(t)
	simtest.Learn(t, h, "")
	root, feature := h.Project, addWorktree(t, h, "feature")
	problems := func(id string) string {
		h.Project = feature
		return strings.Join(listLessons(t, inRetro(h, id), "all").Problems, "")
	}
	simtest.Contains(t, problems("before"), "are not committed")
	h.Project = root
	commit(t, h)
	simtest.Equal(t, problems("after"), "")
}

func TestAWorktreeDoesNotSwitchOffAnothersWording(t *testing.T) {
	h := repository(t)
	simtest.Learn(t, h, `,"guard":"git push"`)
	commit(t, h)
	root, feature := h.Project, addWorktree(t, h, "feature")
	isGuardedInRoot := func(id string) bool {
		h.Project = root
		return h.Start(id).Shell("git push").Verdict.Decision == "deny"
	}

	h.Project = feature
	edit(t, filepath.Join(feature, ".retro", "archive", "make-check.md"), "Run make test.", "Only make test exists.")
	serverStarts(t, h)
	simtest.Equal(t, isGuardedInRoot("after-the-edit"), true)

	h.Project = feature
	simtest.Decide(t, h.Start("in-feature"), "make-check", "accept", `,"guard":""`)
	simtest.Equal(t, isGuardedInRoot("after-its-approval"), true)
	simtest.Equal(t, listLessons(t, inRetro(h, "next"), "all").Unapproved, nil)

	simtest.Must(t, os.RemoveAll(feature))
	serverStarts(t, h)
	simtest.Contains(t, adviceIn(h, "after-its-removal"), "Run make test.")
}

func TestRecallIsOffFromWhenItsFileWasWritten(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	simtest.Contains(t, adviceIn(h, "before"), "Run make test.")
	h.Now = h.Now.Add(time.Minute)
	settings := filepath.Join(h.Project, "retro.config.json")
	simtest.Write(t, settings, `{"recall": false}`)
	simtest.Must(t, os.Chtimes(settings, h.Now, h.Now))
	simtest.Equal(t, adviceIn(h, "before-any-server-saw-it"), "")

	outcome := only(t, inRetro(h, "next"), "accepted").Outcome
	simtest.Equal(t, outcome.Verdict, lesson.Caught)
	simtest.Equal(t, outcome.TotalSince, 1)
}

func TestARunningServerRefreshesTheDialog(t *testing.T) {
	h := simtest.Host(t)
	simtest.Learn(t, h, "")
	ws := simtest.Workspace(t, h)
	opener, now := h.Opener(h.Project), h.Now
	opener.Now = func() time.Time { return now } // the host's clock is not for concurrent use
	var server sync.WaitGroup
	server.Go(func() { lessons.Watch(t.Context(), opener, ws) })
	t.Cleanup(server.Wait)

	s := inRetro(h, "next")
	edit(t, filepath.Join(h.Project, ".retro", "archive", "make-check.md"), "Run make test.", "Only make test exists.")
	simtest.Contains(t, simtest.Decide(t, s, "make-check", "accept", ""), "Advice to the agent: Only make test exists.")
	simtest.Write(t, filepath.Join(h.Project, ".retro", "lessons", "by-hand.md"), "---\nstatement: Written by hand.\n---\n")
	simtest.Contains(t, simtest.Decide(t, s, "by-hand", "later", ""), "Written by hand.")
}

func TestWhatOpenLessonsCite(t *testing.T) {
	h := repository(t)
	simtest.Git(t, h, "branch", "before")
	simtest.Stumble(h, "recorded")
	record(t, inRetro(h, "retro"), "recorded", "check", withSignature)
	commit(t, h)
	simtest.Stumble(h, "seen-here")
	simtest.WorthySessions(h, "unrelated")
	simtest.Equal(t, isCited(t, h, "seen-here"), true)
	simtest.Equal(t, isCited(t, h, "unrelated"), false)

	listed(t, h)
	simtest.Git(t, h, "switch", "before")
	serverStarts(t, h)
	simtest.Equal(t, isCited(t, h, "recorded"), true)
	simtest.Equal(t, isCited(t, h, "seen-here"), true)

	simtest.Git(t, h, "switch", "main")
	simtest.Decide(t, listed(t, h), "check", "reject", "")
	simtest.Equal(t, isCited(t, h, "recorded"), false)
	simtest.Equal(t, isCited(t, h, "seen-here"), false)
}

func TestForgettingASessionThatOnlyThisMachineCites(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "recorded")
	record(t, inRetro(h, "retro"), "recorded", "check", withSignature)
	simtest.Stumble(h, "private")
	simtest.Decide(t, listed(t, h), "check", "accept", "")
	simtest.Equal(t, only(t, listed(t, h), "all").Recurrence, 2)

	_, err := forget.Session(t.Context(), simtest.Workspace(t, h), "private")
	simtest.Must(t, err)
	simtest.Equal(t, only(t, listed(t, h), "all").Recurrence, 1)
	for name, text := range simtest.Files(t, filepath.Join(h.Store().Dir(), "lessons")) {
		if strings.Contains(text, "private") {
			t.Errorf("%s still has the session:\n%s", name, text)
		}
	}
}
