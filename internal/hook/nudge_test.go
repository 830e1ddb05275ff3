package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func wantNudge(t *testing.T, s *sim.Session, prompt, want string) {
	t.Helper()
	if got := s.Prompt(prompt); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("at %q the agent was told %q, want %q", prompt, got, want)
	}
}

func TestOneNudgeOnceThreeSessionsWait(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a", "b")
	wantNudge(t, h.Start("early"), "hi", "")
	simtest.WorthySessions(h, "c")

	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	wantNudge(t, h.Start("unattended"), "hi", "")
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
	fourth := h.Start("d")
	wantNudge(t, fourth, "<task-notification>done</task-notification>", "")
	wantNudge(t, fourth, "/retro", "")
	wantNudge(t, fourth, "hi", "3 sessions in this project are waiting")
	wantNudge(t, fourth, "more", "")
	wantNudge(t, h.Start("e"), "hi", "")
}

func TestIgnoredNudgesBackOffUntilARetro(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a", "b", "c")
	nudgedOn := func(days int) (nudged []int) {
		for day := range days {
			if h.Start("later").Prompt("hi") != "" {
				nudged = append(nudged, day)
			}
			h.Now = h.Now.Add(simtest.Day)
		}
		return nudged
	}
	if got, want := nudgedOn(45), []int{0, 2, 6, 14, 28, 42}; !slices.Equal(got, want) {
		t.Errorf("nudged on days %v, want %v", got, want)
	}
	simtest.Retro(t, h.Start("retro"))
	simtest.WorthySessions(h, "d", "e", "f")
	if got, want := nudgedOn(10), []int{7, 9}; !slices.Equal(got, want) {
		t.Errorf("after a retro, nudged on days %v, want %v", got, want)
	}
}

func TestVariablesOverrideTheThresholds(t *testing.T) {
	h := simtest.Host(t)
	simtest.Retro(t, h.Start("retro"))
	simtest.WorthySessions(h, "a")
	h.Vars["RETRO_BATCH_MIN_SESSIONS"] = "1"
	wantNudge(t, h.Start("b"), "hi", "")
	h.Vars["RETRO_BATCH_MIN_DAYS"] = "0"
	wantNudge(t, h.Start("b"), "hi", "1 session in this project is waiting")
}

func TestProjectsAreCountedApartAndNudgedADayApart(t *testing.T) {
	h := simtest.Host(t)
	in := func(name string) *sim.Host {
		h.Project = filepath.Join(h.Home, name, "app")
		simtest.Must(t, os.MkdirAll(h.Project, 0o700))
		return h
	}
	simtest.Retro(t, in("other").Start("retro"))
	simtest.WorthySessions(in("a_b"), "a1", "a2")
	simtest.WorthySessions(in("a-b"), "b1", "b2", "b3")
	wantNudge(t, in("a_b").Start("x"), "hi", "")
	simtest.WorthySessions(h, "a3")
	wantNudge(t, in("a-b").Start("y"), "hi", "3 sessions")
	wantNudge(t, in("a_b").Start("x"), "hi", "")
	h.Now = h.Now.Add(simtest.Day)
	wantNudge(t, h.Start("x"), "hi", "3 sessions")
}

func TestCompactionNudgesOnceASession(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	s.Compact()
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
	simtest.Work(s)
	if flag := simtest.Files(t, h.Store().Dir())["retro-nudge-s.flag"]; flag != "compact imminent" {
		t.Errorf("after a worthy Stop the flag is %q", flag)
	}
	h.Vars["CLAUDE_CODE_SESSION_ATTENDED"] = "1"
	wantNudge(t, s, "go on", "just compacted")
	s.Compact()
	wantNudge(t, s, "go on", "")
}

func TestNoNudgeDuringOrAfterTheSessionsOwnRetro(t *testing.T) {
	h := simtest.Host(t)
	h.Vars["RETRO_BATCH_MIN_DAYS"] = "0"
	simtest.WorthySessions(h, "a", "b", "c")
	s := h.Start("s")
	s.Prompt("/retro")
	simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
	s.Stop("Why?")
	wantNudge(t, s, "Because.", "")
	simtest.Use[json.RawMessage](t, s, "mark_retro_done", `{}`)
	s.Stop("Done.")
	s.Compact()
	wantNudge(t, s, "thanks", "")
}

func TestAClockSetBackNeitherRepeatsNorSilences(t *testing.T) {
	h := simtest.Host(t)
	simtest.WorthySessions(h, "a", "b", "c")
	wantNudge(t, h.Start("d"), "hi", "waiting")
	h.Now = h.Now.Add(-time.Hour)
	wantNudge(t, h.Start("d"), "hi", "")
	h.Now = h.Now.AddDate(-5, 0, 0)
	wantNudge(t, h.Start("d"), "hi", "waiting")
}

func TestASessionGetsOneWorthyLineForEachStretch(t *testing.T) {
	for name, dropCaches := range map[string]bool{"with caches": false, "without": true} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			s := h.Start("s")
			expect := func(want ...string) {
				t.Helper()
				if dropCaches {
					simtest.Must(t, os.RemoveAll(filepath.Join(h.Store().Dir(), "cache")))
				}
				s.Stop("")
				if got := reasons(t, h); !slices.Equal(got, want) {
					t.Fatalf("worthy lines: %q, want %q", got, want)
				}
			}
			s.Edit("a.py", "0", "1")
			for range 12 { // enough for the tally to be saved before it is worthy
				s.Read("big", strings.Repeat("x ", 1000))
			}
			expect()
			simtest.Work(s)
			simtest.Work(s)
			expect("4 edits across 2 files")

			s.Prompt("/retro")
			simtest.Use[json.RawMessage](t, s, "get_batch_snapshot", `{}`)
			simtest.Work(s) // fixes made during the retro are not work
			simtest.Use[json.RawMessage](t, s, "mark_retro_done", `{}`)
			s.Stop("Done.")
			s.Edit("c.py", "1", "2")
			expect("4 edits across 2 files")
			s.Shell("git commit -am x").Succeed("")
			expect("4 edits across 2 files", "committed during session")
		})
	}
}
