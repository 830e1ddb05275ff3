package history_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/host/claude"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func inFolder(h *sim.Host, id, dir string) *sim.Transcript {
	t := h.Transcript(id)
	t.Cwd = dir
	return t
}

func TestScanJoinsTranscriptsAndLogsAndWritesNothing(t *testing.T) {
	h := simtest.Host(t)
	old := stumble(t, h.Transcript("old"))
	live := h.Start("live")
	live.Shell("cd api && make check 2>&1 | tail").Succeed(strings.TrimPrefix(simtest.NoTarget, "Exit code 2\n"))
	stumble(t, h.Transcript("live")) // the log is the record
	before := simtest.Files(t, h.Home)

	found := scan(t, h, history.Scope{Root: h.Project})
	simtest.Equal(t, found.Sessions, 2)
	simtest.Equal(t, found.ToolCalls, 3)
	simtest.Equal(t, found.Failures, 1)
	simtest.Equal(t, found.Masked, 1)
	simtest.Equal(t, len(found.Recurring), 1)
	r := found.Recurring[0]
	simtest.Equal(t, r.Evidence, []friction.Evidence{{Session: "live", Steps: [2]int{1, 1}}, {Session: old.ID, Steps: [2]int{2, 3}}})
	simtest.Equal(t, r.WorkedNext, "make test")
	simtest.Equal(t, simtest.Files(t, h.Home), before)
}

func TestAProjectIsItsRepositoryAndNotItsSlug(t *testing.T) {
	h := simtest.Host(t)
	h.Project = filepath.Join(h.Home, "a_b")
	twin, worktree, removed := filepath.Join(h.Home, "a-b"), filepath.Join(h.Home, "wt"), filepath.Join(h.Home, "removed")
	simtest.Write(t, filepath.Join(h.Project, "api", "x"), "")
	simtest.Write(t, filepath.Join(twin, "x"), "")
	simtest.Git(t, h, "init")
	simtest.Git(t, h, "commit", "--allow-empty", "-m", "Start")
	simtest.Git(t, h, "worktree", "add", worktree)
	simtest.Git(t, h, "worktree", "add", removed)
	simtest.Must(t, os.RemoveAll(removed))
	for i, dir := range []string{h.Project, filepath.Join(h.Project, "api"), filepath.Join(h.Project, "gone"), worktree, removed, twin, twin} {
		stumble(t, inFolder(h, "s"+strconv.Itoa(i), dir))
	}
	simtest.Equal(t, scan(t, h, history.Scope{Root: h.Project}).Sessions, 5)
	var projects []string
	for _, r := range scan(t, h, history.Scope{Root: h.Project, All: true}).Recurring {
		projects = append(projects, r.Project+" "+strconv.Itoa(r.Sessions))
	}
	simtest.Equal(t, projects, []string{h.Project + " 5", twin + " 2"})

	simtest.Must(t, os.RemoveAll(h.Project))
	simtest.Equal(t, scan(t, h, history.Scope{Root: h.Project}).Sessions, 3)
}

func TestRetrosInTranscriptsAreNotWork(t *testing.T) {
	h := simtest.Host(t)
	past := h.Transcript("s").Prompt("<command-name>/retro:retro</command-name>")
	past.Call(claude.ToolPrefix+"get_batch_snapshot", nil, "{}", false).Shell("make check", simtest.NoTarget)
	past.Call(claude.ToolPrefix+"mark_retro_done", nil, "{}", false).Say("Done.").Prompt("Now test.").Shell("make test", "OK")
	simtest.Must(t, past.Save())
	found := scan(t, h, history.Scope{Root: h.Project})
	simtest.Equal(t, found.ToolCalls, 1)
	simtest.Equal(t, found.Failures, 0)
}

func calls(steps []session.Step) (outcomes []string) {
	for _, s := range steps {
		if s.Kind == session.Call {
			outcomes = append(outcomes, strings.Join([]string{s.ID, s.Tool, s.Subject, string(s.Outcome)}, " "))
		}
	}
	return outcomes
}

func TestHooksAndTranscriptsAgree(t *testing.T) {
	all := []string{"correction", "dead_end", "dropped_task", "masked_failure", "refusal", "repeat", "undone_edit", "workaround"}
	for name, wantKinds := range map[string][]string{"friction": all, "smooth": nil, "lifecycle": nil} {
		t.Run(name, func(t *testing.T) {
			live, past := simtest.Host(t), simtest.Host(t)
			simtest.Replay(t, live, name)
			simtest.Write(t, filepath.Join(past.Project, "CLAUDE.md"), "Run `make check` before every commit.\n")
			scope := history.Scope{Root: past.Project, Transcripts: filepath.Join(simtest.Recording(name), "transcripts")}
			found, err := open(past).Scan(t.Context(), scope, func(s history.Session, fromTranscript friction.Report) {
				logged := simtest.Steps(t, live, string(s.ID))
				simtest.Equal(t, slices.Sorted(slices.Values(calls(s.Steps))), slices.Sorted(slices.Values(calls(logged))))
				fromHooks := friction.Find(logged, open(past).Instructions(history.Visit{Root: past.Project}, logged))
				simtest.Equal(t, kinds(fromTranscript), wantKinds)
				simtest.Equal(t, kinds(fromHooks), wantKinds)
			})
			if err != nil || found.ToolCalls == 0 {
				t.Errorf("%d calls, error %v", found.ToolCalls, err)
			}
		})
	}
}

func kinds(r friction.Report) (kinds []string) {
	for _, s := range r.Signals {
		kinds = append(kinds, s.Kind)
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func scanPublic(t *testing.T, folder string) history.Findings {
	t.Helper()
	h := simtest.Host(t)
	return scan(t, h, history.Scope{Root: h.Project, Transcripts: simtest.Shared(t, "transcripts", folder)})
}

func TestEveryPublicCallIsCounted(t *testing.T) {
	f, err := os.Open(simtest.Shared(t, "transcripts", "SOURCES.tsv"))
	simtest.Must(t, err)
	defer f.Close()
	table := csv.NewReader(f)
	table.Comma = '\t'
	rows, err := table.ReadAll()
	simtest.Must(t, err)
	want, got := map[string]int{}, map[string]int{}
	for _, row := range rows[1:] {
		folder, _, _ := strings.Cut(row[0], "/")
		n, err := strconv.Atoi(row[2])
		simtest.Must(t, err)
		want[folder] += n
	}
	want["context-evaluator"] += 50 // the table leaves out calls that stand only in progress records
	for folder := range want {
		got[folder] = scanPublic(t, folder).ToolCalls
	}
	simtest.Equal(t, got, want)
}

// A scan skims, and an import does not.
func TestAScanRanksTheSameBeforeAndAfterAnImport(t *testing.T) {
	h := simtest.Host(t)
	scope := history.Scope{Root: h.Project, Transcripts: simtest.Shared(t, "transcripts")}
	before := scan(t, h, scope)
	_, err := open(h).Import(t.Context(), scope, time.Time{})
	simtest.Must(t, err)
	simtest.Equal(t, scan(t, h, scope), before)
}

func TestPublicRankings(t *testing.T) {
	top := func(found history.Findings) string {
		var signatures []string
		for _, r := range found.Recurring[:min(len(found.Recurring), 10)] {
			if !r.Noise {
				signatures = append(signatures, r.Signature)
			}
		}
		return strings.Join(signatures, "\n")
	}
	evaluator := scanPublic(t, "context-evaluator")
	if r := evaluator.Recurring[0]; !strings.HasPrefix(r.Example, "rtk bun") || r.Sessions != 9 || r.Masked != 1 || !strings.HasPrefix(r.WorkedNext, "bun run test") {
		t.Errorf("first: %+v", r)
	}
	simtest.Contains(t, top(evaluator), "cat: unknown option -A", "string to replace not found in tab-indented text",
		"the code is not formatted", "rtk: rejects the options", "unknown skill commit")
	simtest.Contains(t, top(scanPublic(t, "git-sync")), "zsh: no matches found", "is a directory: lint")
}
