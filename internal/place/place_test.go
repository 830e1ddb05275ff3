package place_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/history"
	"retro/internal/host/claude"
	"retro/internal/project"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/memories"
	"retro/internal/usecase/review"
)

// used returns a host whose project is work/app, with an approved lesson and three sessions that wait.
func used(t *testing.T, git bool) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	enter(t, h, "work/app")
	if project.Born(h.Project).IsZero() {
		t.Skip("this file system keeps no time of birth")
	}
	if git {
		simtest.Git(t, h, "init")
	}
	simtest.Learn(t, h, `,"guard":"make check"`)
	simtest.WorthySessions(h, "a", "b", "c")
	simtest.Must(t, h.Transcript("a").Prompt("Rename the rate.").Save())
	if git {
		simtest.Git(t, h, "add", "--all")
		simtest.Git(t, h, "commit", "-m", "Learn")
	}
	letTheFileClockTick(t)
	return h
}

// letTheFileClockTick returns once a new folder is younger than all that exists. File times move in steps of milliseconds.
func letTheFileClockTick(t *testing.T) {
	t.Helper()
	now := func() time.Time { return project.Born(t.TempDir()) }
	for start := now(); !now().After(start); {
		time.Sleep(time.Millisecond)
	}
}

func enter(t *testing.T, h *sim.Host, dir string) {
	t.Helper()
	h.Project = filepath.Join(h.Home, dir)
	simtest.Must(t, os.MkdirAll(h.Project, 0o700))
}

func move(t *testing.T, h *sim.Host, from, to string) {
	t.Helper()
	simtest.Must(t, os.Rename(filepath.Join(h.Home, from), filepath.Join(h.Home, to)))
}

func moveTranscripts(t *testing.T, h *sim.Host, from string) {
	t.Helper()
	env := claude.Env(h.Env())
	simtest.Must(t, os.Rename(env.ProjectDir(filepath.Join(h.Home, from)), env.ProjectDir(h.Project)))
}

// asRelease01 leaves the data folder as release 0.1 wrote it, which kept no registry.
func asRelease01(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Must(t, os.Remove(filepath.Join(h.Store().Dir(), "projects.jsonl")))
}

func scan(t *testing.T, h *sim.Host) history.Findings {
	t.Helper()
	before := simtest.Files(t, h.Home)
	ws := simtest.Workspace(t, h)
	found, err := ws.History().Scan(t.Context(), history.Scope{Root: ws.Root}, nil)
	simtest.Must(t, err)
	simtest.Equal(t, simtest.Files(t, h.Home), before)
	return found
}

func waiting(t *testing.T, h *sim.Host) int {
	t.Helper()
	list, err := review.List(simtest.Workspace(t, h), false, 20)
	simtest.Must(t, err)
	for _, s := range list.Sessions {
		simtest.Equal(t, s.Project, h.Project)
	}
	return list.Total
}

// isGuarded starts a session and reports whether the lesson's guard stops its first call.
func isGuarded(h *sim.Host, id string) bool {
	return h.Start(id).Shell("make check").Verdict.Decision == "deny"
}

func TestAProjectOutlivesItsPath(t *testing.T) {
	moves := map[string]func(*testing.T, *sim.Host){
		"renamed": func(t *testing.T, h *sim.Host) {
			t.Helper()
			move(t, h, "work/app", "work/app2")
			enter(t, h, "work/app2")
		},
		"its parent moved": func(t *testing.T, h *sim.Host) {
			t.Helper()
			move(t, h, "work", "code")
			enter(t, h, "code/app")
		},
		"renamed with its transcripts": func(t *testing.T, h *sim.Host) {
			t.Helper()
			move(t, h, "work/app", "work/app2")
			enter(t, h, "work/app2")
			moveTranscripts(t, h, "work/app")
		},
		"renamed, and another project has worked at its path": func(t *testing.T, h *sim.Host) {
			t.Helper()
			move(t, h, "work/app", "work/app2")
			enter(t, h, "work/app")
			simtest.Equal(t, isGuarded(h, "stranger"), false)
			simtest.Equal(t, waiting(t, h), 0)
			enter(t, h, "work/app2")
		},
	}
	for name, move := range moves {
		for kind, git := range map[string]bool{"repository": true, "folder": false} {
			for release, isOld := range map[string]bool{"this release": false, "release 0.1": true} {
				t.Run(name+"/"+kind+"/"+release, func(t *testing.T) {
					t.Parallel()
					h := used(t, git)
					simtest.Must(t, h.Transcript("never-logged").Prompt("List them.").Shell("ls", "a.py").Save())
					sessions := scan(t, h).Sessions
					nudged := h.Start("nudged")
					simtest.Contains(t, nudged.Prompt("Go."), "3 sessions")
					letTheFileClockTick(t)
					if isOld {
						asRelease01(t, h)
					}
					move(t, h)
					files := simtest.Files(t, h.Project)

					simtest.Equal(t, scan(t, h).Sessions, sessions+1)
					simtest.Equal(t, waiting(t, h), 3)
					simtest.Equal(t, isGuarded(h, "after"), true)
					stamps, err := simtest.Workspace(t, h).Project().Stamps()
					simtest.Must(t, err)
					simtest.Equal(t, stamps.Ignored, 1)
					simtest.Equal(t, simtest.Files(t, h.Project), files)

					snap := simtest.Use[review.Snapshot](t, h.Start("after"), "get_batch_snapshot", `{}`)
					simtest.Equal(t, snap.Project, h.Project)
					simtest.Equal(t, len(snap.Sessions), 4)
					simtest.Equal(t, snap.Recurring[0].Signature, simtest.NoTargetSignature)
				})
			}
		}
	}
}

func TestTheFirstEventInTheNewPlaceNeedNotBeAStart(t *testing.T) {
	for name, id := range map[string]string{"a session that was running": "retro", "a new session": "new"} {
		t.Run(name, func(t *testing.T) {
			h := used(t, true)
			move(t, h, "work", "code")
			enter(t, h, "code/app")
			reply := h.Send(sim.Payload{Event: claude.PreToolUse, SessionID: id, Cwd: h.Project, Tool: "Bash", ToolID: "1", Input: sim.Input{Command: "make check"}})
			simtest.Equal(t, reply.Decision, "deny")
			simtest.Equal(t, simtest.Info(t, h, "a").Project, h.Project)
		})
	}
}

func TestAnotherRepositoryGetsNoApprovals(t *testing.T) {
	copyTo := func(t *testing.T, h *sim.Host, dir string) {
		t.Helper()
		out, err := exec.Command("cp", "-Rp", h.Project, filepath.Join(h.Home, dir)).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		enter(t, h, dir)
	}
	for name, c := range map[string]struct {
		arrange func(*testing.T, *sim.Host)
		why     string // that the first one is named as left out
	}{
		"one of the same name": {arrange: func(t *testing.T, h *sim.Host) {
			t.Helper()
			enter(t, h, "play/app")
			simtest.Git(t, h, "init")
		}},
		"a copy": {why: "a clone or a copy", arrange: func(t *testing.T, h *sim.Host) {
			t.Helper()
			copyTo(t, h, "copy")
		}},
		"a second clone": {why: "a clone or a copy", arrange: func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Git(t, h, "clone", ".", "../second")
			enter(t, h, "work/second")
		}},
		"a copy whose original is gone": {why: "cite its sessions", arrange: func(t *testing.T, h *sim.Host) {
			t.Helper()
			copyTo(t, h, "copy")
			simtest.Must(t, os.RemoveAll(filepath.Join(h.Home, "work")))
		}},
		"a new one at the same path": {why: "had this path", arrange: func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Must(t, os.RemoveAll(h.Project))
			enter(t, h, "work/app")
			simtest.Git(t, h, "init")
		}},
	} {
		for release, isOld := range map[string]bool{"this release": false, "release 0.1": true} {
			t.Run(name+"/"+release, func(t *testing.T) {
				t.Parallel()
				h := used(t, true)
				if isOld {
					asRelease01(t, h)
				}
				c.arrange(t, h)
				found := scan(t, h)
				simtest.Equal(t, found.Sessions, 0)
				simtest.Equal(t, waiting(t, h), 0)
				simtest.Equal(t, isGuarded(h, "new"), false)
				simtest.Equal(t, isGuarded(h, "a"), false) // resumed here
				if c.why == "" {
					simtest.Equal(t, found.LeftOut, nil)
					return
				}
				simtest.Contains(t, found.LeftOut[0].Why, c.why)

				simtest.Must(t, simtest.Workspace(t, h).Places().Share(h.Project, found.LeftOut[0].Project, true))
				simtest.Equal(t, waiting(t, h), 3)
				simtest.Equal(t, scan(t, h).LeftOut, nil)
				simtest.Equal(t, isGuarded(h, "later"), false)
			})
		}
	}
}

func TestARepositoryIsKnownByItsGitFolder(t *testing.T) {
	h := used(t, false)
	simtest.Git(t, h, "init")
	simtest.Equal(t, isGuarded(h, "first-repository"), true)
	letTheFileClockTick(t)
	simtest.Must(t, os.RemoveAll(filepath.Join(h.Project, ".git")))
	simtest.Equal(t, isGuarded(h, "none"), true)
	simtest.Git(t, h, "init")
	simtest.Equal(t, isGuarded(h, "second-repository"), false)
}

func TestTwoProjectsSwapTheirPaths(t *testing.T) {
	h := used(t, true)
	enter(t, h, "work/other")
	simtest.WorthySessions(h, "other")
	move(t, h, "work/app", "work/aside")
	move(t, h, "work/other", "work/app")
	move(t, h, "work/aside", "work/other")
	simtest.Equal(t, isGuarded(h, "one"), true)
	simtest.Equal(t, waiting(t, h), 3)
	enter(t, h, "work/app")
	simtest.Equal(t, isGuarded(h, "two"), false)
	simtest.Equal(t, waiting(t, h), 1)
}

func TestProjectsThatRegisterAtOnceAreAllKept(t *testing.T) {
	h := used(t, false)
	var all sync.WaitGroup
	for i := range 8 {
		enter(t, h, "new/"+strconv.Itoa(i/2))
		ws := simtest.Workspace(t, h)
		all.Go(func() { simtest.Equal(t, ws.Register(), nil) })
	}
	all.Wait()
	registry, err := h.Store().Registry()
	simtest.Must(t, err)
	simtest.Equal(t, len(registry), 5)
}

func TestAGoneNeighbourIsNamedOnlyIfItMayHaveBeenRenamed(t *testing.T) {
	h := simtest.Host(t)
	enter(t, h, "work/busy")
	if project.Born(h.Project).IsZero() {
		t.Skip("this file system keeps no time of birth")
	}
	simtest.Stumble(h, "long-before")
	letTheFileClockTick(t)
	enter(t, h, "work/app")
	simtest.Stumble(h, "a", "b")
	letTheFileClockTick(t)
	asRelease01(t, h)
	move(t, h, "work/app", "work/app2")
	for dir, want := range map[string]int{"work/app2": 1, "work/busy": 0, "work/younger": 0} {
		enter(t, h, dir)
		if got := scan(t, h).LeftOut; len(got) != want {
			t.Errorf("%s leaves out %+v, want %d", dir, got, want)
		}
	}
}

func TestWhatLayInTheHostsFolderFollowsIt(t *testing.T) {
	h := used(t, true)
	s := h.Start("a")
	simtest.Use[struct{}](t, s, "log_chronicle", `{"tag":"PIVOT","text":"Kept the old rate."}`)
	apply := func(request string) {
		proposed := simtest.Use[memories.Proposed](t, s, "propose_memory", request)
		simtest.Use[struct{}](t, s, "apply_memory", `{"proposal_ids":["`+proposed.ProposalID+`"]}`)
	}
	apply(`{"action":"new","name":"tabs","type":"user","description":"Likes tabs","body":"Tabs."}`)
	move(t, h, "work", "code")
	enter(t, h, "code/app")
	moveTranscripts(t, h, "work/app")

	s = h.Start("after")
	apply(`{"action":"revert","name":"tabs"}`)
	var noted []string
	for _, session := range simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`).Sessions {
		for _, event := range session.Chronicle {
			noted = append(noted, event.Text)
		}
	}
	simtest.Contains(t, strings.Join(noted, "\n"), "Kept the old rate.")
}

func TestAWorktreesSettingsCount(t *testing.T) {
	for name, bare := range map[string]bool{"linked": false, "of a bare repository": true} {
		t.Run(name, func(t *testing.T) {
			h := used(t, true)
			if bare {
				simtest.Git(t, h, "clone", "--bare", ".", "../app.git")
				enter(t, h, "work/app.git")
			}
			simtest.Git(t, h, "worktree", "add", "../tree")
			enter(t, h, "work/tree/sub")
			running := h.Start("running")
			simtest.Write(t, filepath.Join(h.Home, "work/tree/retro.config.json"), `{"enabled":false}`)
			running.Prompt("Go.")
			h.Start("new").Prompt("Go.")
			simtest.Must(t, h.Transcript("past").Prompt("Go.").Shell("ls", "").Save())

			simtest.Equal(t, h.Store().Session("running").HasLog(), false)
			simtest.Equal(t, h.Store().Session("new").HasLog(), false)
			ws := simtest.Workspace(t, h)
			simtest.Equal(t, ws.Settings.Enabled, false)
			done, err := ws.History().Import(t.Context(), history.Scope{Root: ws.Root}, h.Now)
			simtest.Must(t, err)
			simtest.Equal(t, done.Disabled, 1)
		})
	}
}
