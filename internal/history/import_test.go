package history_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/history"
	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func logPath(h *sim.Host, id string) string {
	return filepath.Join(h.Store().Dir(), "events-"+id+".jsonl")
}

func TestImportKeepsTimesAndWordsAndMasksSecrets(t *testing.T) {
	const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	h := simtest.Host(t)
	began := h.Now.Add(time.Second)
	simtest.Must(t, h.Transcript("s").Prompt("Use "+key).Say("Trying "+key).Shell("gh auth login --token "+key, key).Say("In.").Save())
	h.Now = h.Now.Add(9 * simtest.Day)

	simtest.Equal(t, importAll(t, h), history.Imported{Sessions: 1, Steps: 3, ToolCalls: 1})
	steps := simtest.Steps(t, h, "s")
	if !steps[0].Time.Equal(began) || !h.Store().Session("s").Started().Equal(began) || steps[1].Said != "Trying [REDACTED]" {
		t.Errorf("steps: %+v", steps)
	}
	for name, text := range simtest.Files(t, h.Store().Dir()) {
		if strings.Contains(text, key[4:20]) {
			t.Errorf("%s holds the key", name)
		}
	}
}

// Cut after any line and imported twice, a transcript gives what it gives whole.
func TestImportAddsOnlyWhatIsNew(t *testing.T) {
	for cut := 1; cut <= 12; cut++ {
		h := simtest.Host(t)
		past := stumble(t, stumble(t, h.Transcript("s")))
		whole := past.Lines
		past.Lines = whole[:cut]
		simtest.Must(t, past.Save())
		importAll(t, h)
		before, _ := os.ReadFile(logPath(h, "s"))

		past.Lines = whole
		simtest.Must(t, past.Save())
		importAll(t, h)
		simtest.Equal(t, importAll(t, h), history.Imported{Unchanged: 1})
		after, _ := os.ReadFile(logPath(h, "s"))
		steps := simtest.Steps(t, h, "s")
		if len(steps) != 8 || session.Count(steps).Failures != 2 || !strings.HasPrefix(string(after), string(before)) {
			t.Errorf("cut after line %d:\n%s", cut, after)
		}
	}
}

func TestACallThatNeverEndedIsImportedInTheEnd(t *testing.T) {
	h := simtest.Host(t)
	past := h.Transcript("s").Prompt("Wait.").Shell("sleep 9", "")
	past.Lines = past.Lines[:2]
	simtest.Must(t, past.Save())
	simtest.Equal(t, importAll(t, h).ToolCalls, 0)
	h.Now = h.Now.Add(2 * time.Hour)
	simtest.Equal(t, importAll(t, h).ToolCalls, 1)
}

func TestAForkRepeatsNothing(t *testing.T) {
	h := simtest.Host(t)
	parent := stumble(t, h.Transcript("z-parent"))
	fork := h.Transcript("fork")
	fork.Lines = slices.Clone(parent.Lines)
	simtest.Must(t, fork.Prompt("Lint it.").Shell("make lint", "OK").Save())
	found := scan(t, h, history.Scope{Root: h.Project})
	simtest.Equal(t, found.ToolCalls, 3)
	simtest.Equal(t, len(found.Recurring), 0)

	simtest.Equal(t, importAll(t, h).Steps, 6)
	simtest.Equal(t, len(simtest.Steps(t, h, "fork")), 2)
	simtest.Must(t, os.Remove(parent.Path()))
	simtest.Equal(t, importAll(t, h), history.Imported{Unchanged: 1})
}

func TestImportLeavesAloneWhatIsNotItsOwn(t *testing.T) {
	h := simtest.Host(t)
	stumble(t, h.Transcript("swept"))
	importAll(t, h)
	simtest.Must(t, os.Remove(logPath(h, "swept")))
	simtest.WorthySessions(h, "live")
	simtest.Write(t, logPath(h, "older"), `{"ts":"2026-01-01T00:00:00Z","tool":"Bash","input":{"command":"ls"}}`+"\n")
	stumble(t, h.Transcript("live"))
	stumble(t, h.Transcript("older"))
	before := simtest.Files(t, h.Home)
	simtest.Equal(t, importAll(t, h), history.Imported{Captured: 2, Swept: 1})

	h.Vars["RETRO_ENABLED"] = "false"
	off := stumble(t, h.Transcript("off"))
	simtest.Equal(t, importAll(t, h).Disabled, 1)
	simtest.Must(t, os.Remove(off.Path()))
	simtest.Equal(t, simtest.Files(t, h.Home), before)
}

func TestHistoryIsNotAQueue(t *testing.T) {
	h := simtest.Host(t)
	for _, id := range []string{"a", "b", "c"} {
		simtest.Must(t, h.Transcript(id).Prompt("Commit.").Shell("git commit -m x", "done").Say("Done.").Save())
	}
	importAll(t, h)
	resumed := h.Start("a")
	nudge := resumed.Prompt("What did we do?")
	resumed.Stop("We committed.")
	if worthy, _ := h.Store().Worthy().Entries(); len(worthy) > 0 || nudge != "" {
		t.Errorf("worthy %v, nudge %q", worthy, nudge)
	}
	simtest.Work(resumed)
	worthy, _ := h.Store().Worthy().Entries()
	if len(worthy) != 1 || worthy[0].Reasons != "3 edits across 2 files" {
		t.Errorf("after new work: %v", worthy)
	}
}

func TestDigestsFollowTheLogsWhateverTheCacheHolds(t *testing.T) {
	h := simtest.Host(t)
	counts := func() (calls []int) {
		digests, err := open(h).Digests(h.Project)
		simtest.Must(t, err)
		for _, d := range digests {
			calls = append(calls, d.Calls)
		}
		return calls
	}
	stumble(t, h.Transcript("old"))
	importAll(t, h)
	live := h.Start("live")
	simtest.Work(live)
	simtest.Equal(t, counts(), []int{2, 3})
	simtest.Work(live)
	simtest.Equal(t, counts(), []int{2, 6})
	simtest.Must(t, h.Store().Project(h.Project).SaveCache("digests", h.Store().Project(h.Project).Cache("digests")[:200]))
	simtest.Equal(t, counts(), []int{2, 6})
	simtest.Must(t, os.Remove(logPath(h, "old")))
	simtest.Equal(t, counts(), []int{6})
}

func TestASessionResumedFromBeforeTheInstallKeepsItsPast(t *testing.T) {
	h := simtest.Host(t)
	past := stumble(t, h.Transcript("s"))
	h.Now = h.Now.Add(time.Hour)
	h.Send(sim.Payload{Event: claude.SessionStart, Source: "resume", SessionID: "s", Cwd: h.Project})
	simtest.Equal(t, scan(t, h, history.Scope{Root: h.Project}).ToolCalls, 2)
	h.Start("s").Shell("ls").Succeed("a.py")
	simtest.Must(t, past.Prompt("List.").Shell("ls", "a.py").Save())
	importable, _ := open(h).Survey(h.Project)
	simtest.Equal(t, importable, 1)
	simtest.Equal(t, importAll(t, h), history.Imported{Sessions: 1, Steps: 4, ToolCalls: 2, Captured: 1})
	simtest.Equal(t, len(simtest.Steps(t, h, "s")), 1)
	simtest.Equal(t, len(simtest.Steps(t, h, "s-earlier")), 4)
	simtest.Equal(t, scan(t, h, history.Scope{Root: h.Project}).ToolCalls, 3)
}
