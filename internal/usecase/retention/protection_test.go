package retention_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"retro/internal/history"
	"retro/internal/report"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/review"
)

// A protection keeps the log "old" of the host's project.
var protections = map[string]func(*testing.T, *sim.Host){
	"keep_sessions": func(t *testing.T, h *sim.Host) {
		t.Helper()
		simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"keep_sessions":true}`)
	},
	"retention_days": func(t *testing.T, h *sim.Host) {
		t.Helper()
		simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"retention_days":900}`)
	},
	"an open lesson": func(t *testing.T, h *sim.Host) {
		t.Helper()
		simtest.Use[lessons.Recorded](t, h.Start("retro"), "record_lessons", simtest.Report("old", "check", ""))
	},
}

func commit(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Git(t, h, "add", "--all")
	simtest.Git(t, h, "commit", "--allow-empty", "-m", "Work")
}

// repository returns a host whose project has the log "old", and a branch "before" with no files.
func repository(t *testing.T) *sim.Host {
	t.Helper()
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	commit(t, h)
	simtest.Git(t, h, "branch", "before")
	simtest.Stumble(h, "old")
	return h
}

func rename(t *testing.T, h *sim.Host) {
	t.Helper()
	simtest.Must(t, os.Rename(h.Project, h.Project+"2"))
	h.Project += "2"
}

func TestProtectionHoldsWhileItIsOutOfSight(t *testing.T) {
	changes := map[string]func(*testing.T, *sim.Host){
		"moved, and a server starts there": func(t *testing.T, h *sim.Host) {
			t.Helper()
			rename(t, h)
		},
		"moved, and a server starts elsewhere": func(t *testing.T, h *sim.Host) {
			t.Helper()
			rename(t, h)
			h.Project = t.TempDir()
		},
		"unmounted, with an empty folder in its place": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Must(t, os.Rename(h.Project, h.Project+".disk"))
			simtest.Must(t, os.Mkdir(h.Project, 0o700))
		},
		"on an older branch": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Git(t, h, "checkout", "before")
		},
		"on an older branch with other settings": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Git(t, h, "checkout", "before")
			simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"retention_days":2}`)
		},
		"last seen on an older branch, and then moved": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Git(t, h, "checkout", "before")
			sweepAfter(t, h, 1)
			rename(t, h)
			h.Project = t.TempDir()
		},
		"only in a worktree": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Git(t, h, "worktree", "add", "--detach", "../tree")
			simtest.Git(t, h, "reset", "--hard", "before")
		},
		"in files that are broken": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"keep_ses`)
			simtest.Write(t, filepath.Join(h.Project, ".retro", "lessons", "check.md"), "---\nid: [")
		},
		"in a settings file that was emptied": func(t *testing.T, h *sim.Host) {
			t.Helper()
			simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), "\n")
		},
		"behind a link that leads nowhere": func(t *testing.T, h *sim.Host) {
			t.Helper()
			path := filepath.Join(h.Project, "retro.config.json")
			simtest.Must(t, os.RemoveAll(path))
			simtest.Must(t, os.Symlink("unmounted", path))
		},
		"in a folder that cannot be read": func(t *testing.T, h *sim.Host) {
			t.Helper()
			for _, name := range []string{".retro", "retro.config.json"} {
				path := filepath.Join(h.Project, name)
				if _, err := os.Stat(path); err == nil {
					simtest.Must(t, os.RemoveAll(path))
					simtest.Must(t, os.Symlink(path, path)) // which even root cannot read
				}
			}
		},
	}
	for by, protect := range protections {
		for name, change := range changes {
			for when, wasSeen := range map[string]bool{"after a sweep": true, "before any sweep": false} {
				t.Run(by+"/"+name+"/"+when, func(t *testing.T) {
					t.Parallel()
					h := repository(t)
					protect(t, h)
					commit(t, h)
					if wasSeen {
						sweepAfter(t, h, 1)
					}
					change(t, h)
					sweepAfter(t, h, 400)
					simtest.Equal(t, h.Store().Session("old").HasLog(), true)
				})
			}
		}
	}
}

func TestWhatIsKnownToBeUnprotectedIsSwept(t *testing.T) {
	for name, change := range map[string]func(*testing.T, *sim.Host){
		"moved": func(t *testing.T, h *sim.Host) {
			t.Helper()
			rename(t, h)
		},
		"deleted after it was seen": func(t *testing.T, h *sim.Host) {
			t.Helper()
			sweepAfter(t, h, 1)
			simtest.Must(t, os.RemoveAll(h.Project))
			h.Project = t.TempDir()
		},
		"keep_sessions is switched off again": func(t *testing.T, h *sim.Host) {
			t.Helper()
			protections["keep_sessions"](t, h)
			commit(t, h)
			simtest.Git(t, h, "branch", "merged")
			sweepAfter(t, h, 1)
			simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{}`)
		},
		"the lesson is rejected, and still open on another branch": func(t *testing.T, h *sim.Host) {
			t.Helper()
			protections["an open lesson"](t, h)
			commit(t, h)
			simtest.Git(t, h, "checkout", "-b", "side")
			simtest.Git(t, h, "commit", "--allow-empty", "-m", "Aside")
			simtest.Git(t, h, "checkout", "-")
			sweepAfter(t, h, 1)
			simtest.Decide(t, h.Start("retro"), "check", "reject", "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := repository(t)
			change(t, h)
			sweepAfter(t, h, 400)
			simtest.Equal(t, h.Store().Session("old").HasLog(), false)
		})
	}
}

func TestASweptSessionThatIsResumedKeepsItsCounts(t *testing.T) {
	h := simtest.Host(t)
	simtest.Stumble(h, "a", "b")
	simtest.Must(t, h.Transcript("a").Prompt("Test it.").Shell("make check", simtest.NoTarget).Save())
	simtest.Equal(t, sweepAfter(t, h, 100), []store.ID{})
	simtest.Stumble(h, "a")

	type counts struct{ Sessions, Calls, Failures, Recurrences int }
	want := counts{Sessions: 2, Calls: 9, Failures: 3, Recurrences: 3}
	scope := history.Scope{Root: h.Project}
	found, err := h.History().Scan(t.Context(), scope, nil)
	simtest.Must(t, err)
	simtest.Equal(t, counts{found.Sessions, found.ToolCalls, found.Failures, found.Recurring[0].Count}, want)

	ws := simtest.Workspace(t, h)
	page, err := report.Build(t.Context(), h.History(), scope, h.Now, func(root string) report.Project {
		return report.Project{Root: root, Lessons: lessons.Read(ws, nil)}
	})
	simtest.Must(t, err)
	simtest.Equal(t, counts{page.Sessions, page.Weeks[0].Calls, page.Weeks[0].Failed, page.Recurring[0].Count}, want)
	simtest.Equal(t, page.Rows[0].Calls, 6)

	snap := simtest.Use[review.Snapshot](t, h.Start("a"), "get_batch_snapshot", `{}`)
	simtest.Equal(t, snap.Recurring[0].Count, want.Recurrences)
	simtest.Equal(t, snap.Sessions[0].Failures, 2)
}

func TestProtectionHoldsForALogThatWaits(t *testing.T) {
	all := maps.Clone(protections)
	all["settings with a fault"] = func(t *testing.T, h *sim.Host) {
		t.Helper()
		simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"keep_ses`)
	}
	all["a longer retention on another branch"] = func(t *testing.T, h *sim.Host) {
		t.Helper()
		simtest.Write(t, filepath.Join(h.Project, "retro.config.json"), `{"retention_days":100}`)
		commit(t, h)
		simtest.Git(t, h, "checkout", "before")
	}
	for by, protect := range all {
		t.Run(by, func(t *testing.T) {
			t.Parallel()
			h := repository(t)
			simtest.WorthySessions(h, "old")
			protect(t, h)
			sweepAfter(t, h, 400)
			simtest.Equal(t, h.Store().Session("old").HasLog(), true)
			list, err := review.List(simtest.Workspace(t, h), false, 10)
			simtest.Must(t, err)
			simtest.Equal(t, list.Total, 1)
		})
	}
}
