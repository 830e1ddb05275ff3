package hook_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"retro/internal/host/claude"
	"retro/internal/host/claude/plugin"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/chronicles"
	"retro/internal/usecase/review"
)

func chronicleFiles(t *testing.T, h *sim.Host, root string) (names []string, files map[string]string) {
	t.Helper()
	files = simtest.Files(t, filepath.Join(plugin.New(h.Env()).ProjectDir(root), "chronicle"))
	return slices.Sorted(maps.Keys(files)), files
}

func note(t *testing.T, s *sim.Session, args string) string {
	t.Helper()
	return simtest.Use[struct{ Path string }](t, s, "log_chronicle", args).Path
}

func TestASessionKeepsItsOwnChronicle(t *testing.T) {
	h := simtest.Host(t)
	h.Now = time.Date(2026, 3, 2, 23, 58, 0, 0, time.FixedZone("west", -8*3600))
	simtest.Git(t, h, "init", "-b", "cws/96-x")
	s, other := h.Start("s"), h.Start("other")
	note(t, s, `{"tag":"DECISION","text":"Use\nSQLite.","detail":"password=hunter2secret"}`)
	h.Now = h.Now.Add(time.Hour)
	simtest.Git(t, h, "checkout", "-b", "next")
	s.Compact()
	path := note(t, s, `{"tag":"ERROR","text":"Wrong port."}`)
	simtest.Contains(t, s.Opening.Context, path, "never routine work", "MEMORY-MISS")
	simtest.Equal(t, len(simtest.Use[review.Snapshot](t, s, "get_batch_snapshot", `{}`).Sessions[0].Chronicle), 2)
	simtest.Equal(t, len(simtest.Use[analysis.Steps](t, s, "get_session_steps", `{"session":"s"}`).Chronicle), 2)
	names, _ := chronicleFiles(t, h, h.Project)
	simtest.Equal(t, names, []string{"2026-03-02-cws-96-x-2.md", "2026-03-02-cws-96-x.md"})

	s.End()
	other.End()
	_, files := chronicleFiles(t, h, h.Project)
	simtest.Equal(t, files, map[string]string{"2026-03-02-cws-96-x.md": "---\nsession_id: s\ndate: 2026-03-02\nbranch: cws/96-x\ntask: CWS-96\n" +
		"started: 2026-03-02T23:58:00-08:00\n---\n\n## Events\n\n- 23:58 [DECISION] Use SQLite.\n  password=[REDACTED]\n- 00:58 [ERROR] Wrong port.\n\n" +
		"## Summary\n\nAuto-generated: 2 events (1 decision(s), 1 error(s))\n"})
}

func TestAResumedSessionDoesNotWriteInItsSuccessorsFile(t *testing.T) {
	h := simtest.Host(t)
	h.Start("first").End()
	second := note(t, h.Start("second"), `{"summary":"Mine."}`)
	first := h.Start("first")
	simtest.Equal(t, []string{filepath.Base(second), filepath.Base(note(t, first, `{"summary":"Mine too."}`))},
		[]string{"2026-03-02-no-git.md", "2026-03-02-no-git-2.md"})
	simtest.Equal(t, simtest.Use[chronicles.Chronicle](t, first, "get_chronicle", `{}`).Summary, "Mine too.")
	for args, want := range map[string]string{`{}`: "either", `{"text":"x"}`: "tag must be", `{"tag":"ERROR"}`: "text is empty", `{"tag":"NOTE","text":"x"}`: "tag"} {
		simtest.Refused(t, first, "log_chronicle", args, want)
	}
}

func TestTheChroniclesPathSurvivesAnyFolderName(t *testing.T) {
	h := simtest.Host(t)
	simtest.Git(t, h, "init")
	simtest.Git(t, h, "commit", "--allow-empty", "-m", "Start")
	simtest.Git(t, h, "checkout", "--detach")
	h.Vars["CLAUDE_CONFIG_DIR"] = filepath.Join(h.Home, "it's $(here)", strings.Repeat("long", 60))
	h.Vars["CLAUDE_ENV_FILE"] = filepath.Join(h.Home, "env")
	if told := h.Start("s").Opening.Context; len([]rune(told)) > 500 || !strings.Contains(told, "$CHRONICLE_PATH") {
		t.Errorf("told: %s", told)
	}
	path, err := exec.Command("sh", "-c", `. "$0" && printf %s "$CHRONICLE_PATH"`, h.Vars["CLAUDE_ENV_FILE"]).Output()
	simtest.Must(t, err)
	text, err := os.ReadFile(string(path))
	simtest.Must(t, err)
	simtest.Contains(t, string(text), "branch: detached")
}

func TestWithTheChronicleOffNothingIsSaidOrMade(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_CHRONICLE"] = "false"
	s := h.Start("s")
	simtest.Refused(t, s, "log_chronicle", `{"summary":"x"}`, "switched off")
	names, _ := chronicleFiles(t, h, h.Project)
	simtest.Equal(t, s.Opening.Context, "")
	simtest.Equal(t, len(names), 0)
}

// race sends n events at once, and returns the replies.
func race(h *sim.Host, n int, event func(i int) sim.Payload) []sim.Reply {
	replies := make([]sim.Reply, n)
	var racers sync.WaitGroup
	for i := range n {
		racers.Go(func() { replies[i] = h.Send(event(i)) })
	}
	racers.Wait()
	return replies
}

func TestTwentySessionsAtOnceGetTwentyChronicles(t *testing.T) {
	h := simtest.Host(t)
	h.Start("adopts-the-folder").End()
	race(h, 20, func(i int) sim.Payload {
		return sim.Payload{Event: claude.SessionStart, SessionID: fmt.Sprint("s", i), Cwd: h.Project}
	})
	names, files := chronicleFiles(t, h, h.Project)
	simtest.Equal(t, len(names), 20)
	simtest.Equal(t, len(slices.Compact(slices.Sorted(maps.Values(files)))), 20)
}
