package history_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/host/claude/plugin"
	"retro/internal/session"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
	"retro/internal/store"
	"retro/internal/usecase/forget"
)

// onceInEachHost has make check fail in this project once in each host, and once in another project.
func onceInEachHost(t *testing.T) (*sim.Host, *simtest.OtherHost) {
	t.Helper()
	h := simtest.Host(t)
	other := simtest.AddOtherHost(t, h)
	stumble(t, h.Transcript("monday"))
	other.Fail(t, "tuesday", h.Project, "make check", simtest.NoTarget)
	other.Fail(t, "elsewhere", t.TempDir(), "make check", simtest.NoTarget)
	return h, other
}

func TestAFailureSeenOnceInEachHostHasRecurred(t *testing.T) {
	h, other := onceInEachHost(t)
	other.Fail(t, "nowhere", "", "make check", simtest.NoTarget)
	hasRecurred := func() {
		t.Helper()
		found := scan(t, h, history.Scope{Root: h.Project})
		simtest.Equal(t, found.Sessions, 2)
		simtest.Equal(t, found.Invocations, []string{"/retro in Claude Code", "!retro in Other"})
		simtest.Equal(t, len(found.Recurring), 1)
		simtest.Equal(t, found.Recurring[0].Sessions, 2)
	}
	hasRecurred()
	importable, _ := open(h).Survey(h.Project)
	simtest.Equal(t, importable, 2)
	simtest.Equal(t, importAll(t, h).Sessions, 2)
	simtest.Equal(t, importAll(t, h).Unchanged, 2)
	simtest.Must(t, os.Remove(other.Database()))
	hasRecurred()
}

func TestEachSessionIsTracedToItsOwnHostsInstructions(t *testing.T) {
	const line = "Run `make check` before every commit."
	for name, c := range map[string]struct{ file, want string }{
		"its own":        {"OTHER.md", "OTHER.md"},
		"another host's": {"CLAUDE.md", ""},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			other := simtest.AddOtherHost(t, h)
			simtest.Write(t, filepath.Join(h.Project, c.file), line)
			other.Fail(t, "monday", h.Project, "make check", simtest.NoTarget)
			other.Fail(t, "tuesday", h.Project, "make check", simtest.NoTarget)
			source := func() string {
				if s := scan(t, h, history.Scope{Root: h.Project}).Recurring[0].Source; s != nil {
					return s.File
				}
				return ""
			}
			simtest.Equal(t, source(), c.want)
			importAll(t, h)
			simtest.Must(t, os.Remove(other.Database()))
			simtest.Equal(t, source(), c.want)
		})
	}
}

func TestAFolderOfSeveralHostsFilesIsReadByContent(t *testing.T) {
	h, other := onceInEachHost(t)
	dir := t.TempDir()
	simtest.Must(t, os.Rename(h.Transcript("monday").Path(), filepath.Join(dir, "monday.jsonl")))
	simtest.Must(t, os.Rename(other.Database(), filepath.Join(dir, "named-like-the-first-hosts.jsonl")))
	simtest.Write(t, filepath.Join(dir, "damaged.jsonl"), "{\n")

	found := scan(t, h, history.Scope{Root: h.Project, Transcripts: dir})
	simtest.Equal(t, found.Sessions, 3)
	simtest.Equal(t, found.Looked, []string{dir, h.Store().Dir()})
	if len(found.Skipped) != 1 || !strings.HasSuffix(found.Skipped[0].File, "damaged.jsonl") {
		t.Errorf("skipped %v, want only the damaged file", found.Skipped)
	}
}

func TestAnUnknownAgentsTranscriptIsNamed(t *testing.T) {
	h, dir := simtest.Host(t), t.TempDir()
	path := filepath.Join(dir, "old", "a.jsonl")
	simtest.Write(t, path, `{"type":"session.start","timestamp":"2026-05-01T10:00:00Z"}`+"\n")
	simtest.Write(t, filepath.Join(dir, "notes.md"), "Not a session.")
	found := scan(t, h, history.Scope{Root: h.Project, Transcripts: dir})
	simtest.Equal(t, found.Skipped, []host.Skip{{File: path, Count: 1, Reason: "not a transcript of a host that retro knows, or an older copy of one"}})
}

func TestTheFirstHostPassesOverARealRollout(t *testing.T) {
	rollout := simtest.Recording("codex/direct/rollout.jsonl")
	_, err := os.Stat(rollout)
	simtest.Must(t, err)
	found, skipped := plugin.Host{}.List(rollout)
	simtest.Equal(t, len(found)+len(skipped), 0)
}

func TestADamagedArchiveIsNamedAndTheOthersAreRead(t *testing.T) {
	h, other := onceInEachHost(t)
	simtest.Write(t, other.Database(), "damaged")
	found := scan(t, h, history.Scope{Root: h.Project})
	simtest.Equal(t, found.Sessions, 1)
	simtest.Equal(t, len(found.Skipped), 1)
	simtest.Equal(t, found.Skipped[0].File, other.Database())
}

func TestForgettingReachesEveryHostAndSparesTheRestOfADatabase(t *testing.T) {
	h, other := onceInEachHost(t)
	other.Fail(t, "wednesday", h.Project, "make check", simtest.NoTarget)
	sessions := func() int { return scan(t, h, history.Scope{All: true}).Sessions }
	_, err := forget.Session(t.Context(), simtest.Workspace(t, h), "tuesday")
	simtest.Must(t, err)
	simtest.Equal(t, sessions(), 3)
	_, err = forget.Project(t.Context(), simtest.Workspace(t, h), h.Project)
	simtest.Must(t, err)
	simtest.Equal(t, sessions(), 1)
	simtest.Equal(t, len(open(h).ProjectDirs(h.Project)), 1)
}

func TestWhatWasSaidComesFromTheSessionsOwnHost(t *testing.T) {
	h, other := onceInEachHost(t)
	for hostID, want := range map[string]string{"other": "Trying it.", "of-a-later-release": ""} {
		steps := []session.Step{{Kind: session.Call, ID: "call-of-the-session-tuesday"}}
		open(h).RecoverSaid(store.Info{Host: hostID, Origin: store.Live, Transcript: other.Database() + "#tuesday"}).CopyTo(steps)
		simtest.Equal(t, steps[0].Said, want)
	}
}

func TestTheHooksNoteASessionsHost(t *testing.T) {
	h := simtest.Host(t)
	h.Start("s").Prompt("Hello.")
	simtest.Equal(t, simtest.Info(t, h, "s").Host, "claude")
}
