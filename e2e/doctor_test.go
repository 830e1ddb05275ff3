package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"retro/e2e/internal/rig"
)

type status struct {
	Problems []struct{ Kind, What, Fix string }
	Capture  struct {
		Verdict     string
		LoggedCalls int `json:"logged_calls"`
	}
	Heartbeat struct{ Last string }
	Folders   struct{ Memory string }
}

// An installation has a plugin folder of its own, which a test may damage.
type installation struct {
	*rig.Home
	plugin, shop string
}

func install(t *testing.T) installation {
	t.Helper()
	home := rig.NewHome(t).WithClaude()
	in := installation{home, filepath.Join(home.Dir, "plugin"), home.NewRepo("shop")}
	must(t, os.CopyFS(in.plugin, os.DirFS(rig.Plugin(t))))
	home.AddPlugin(in.plugin)
	return in
}

func (in installation) work(args ...string) {
	s := in.Start(in.shop, args...)
	s.Prompt("Look around.", rig.Bash("ls"))
	s.Close()
}

// doctor runs it as from an ordinary terminal, and checks its exit status.
func (in installation) doctor(t *testing.T) (s status) {
	t.Helper()
	cmd := in.Command(in.shop, filepath.Join(rig.Plugin(t), "bin", "retro-mcp"), "doctor", "--json")
	out, _ := cmd.Output()
	must(t, json.Unmarshal(out, &s))
	wantEqual(t, "the exit status", cmd.ProcessState.ExitCode(), min(len(s.Problems), 1))
	return s
}

func TestDoctorFindsAHealthyInstallationHealthy(t *testing.T) {
	t.Parallel()
	in := install(t)
	wantEqual(t, "problems before any session", len(in.doctor(t).Problems), 0)
	s := in.Start(in.shop)
	var inside status
	s.Prompt("Is retro working?", rig.Bash("ls"), rig.Say("Let me see."))
	rig.Eventually(t, "the transcript", func() bool { return in.doctor(t).Capture.LoggedCalls == 1 })
	got := s.Prompt("And?", rig.Retro("get_status", nil), into(t, &inside, rig.Say("It is.")))
	s.Close()
	wantEqual(t, "dialogs", len(got.Dialogs), 0)
	for name, check := range map[string]status{"doctor": in.doctor(t), "get_status": inside} {
		if len(check.Problems) > 0 || check.Capture.Verdict != "working" || check.Heartbeat.Last == "" {
			t.Errorf("%s: %+v", name, check)
		}
	}
	wantContains(t, "selfcheck.md", in.Read(filepath.Join(in.DataDir(), "selfcheck.md")), "heartbeat", "None.")
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	t.Parallel()
	settings := func(in installation, text string) { in.Write(filepath.Join(in.shop, ".claude", "settings.json"), text) }
	for name, c := range map[string]struct {
		kind, fix string
		cause     func(*testing.T, installation)
	}{
		"not installed": {"not_installed", "make install", func(_ *testing.T, in installation) {
			in.Run(in.shop, "claude", "plugin", "uninstall", "--keep-data", "retro@retro")
		}},
		"disabled":  {"disabled", "claude plugin enable", func(_ *testing.T, in installation) { in.Run(in.shop, "claude", "plugin", "disable", "retro@retro") }},
		"hooks off": {"hooks_not_firing", "Remove that setting", func(_ *testing.T, in installation) { settings(in, `{"disableAllHooks":true}`) }},
		"hooks silent": {"hooks_not_firing", "new session", func(_ *testing.T, in installation) {
			in.work("--settings", `{"disableAllHooks":true}`) // which no file shows
		}},
		"no hook": {"binary_missing", "make install", func(t *testing.T, in installation) {
			t.Helper()
			must(t, os.Remove(filepath.Join(in.plugin, "bin", "retro-hook")))
		}},
		"another version": {"version_mismatch", "make install", func(_ *testing.T, in installation) {
			in.WithGo().Run(in.Checkout("source"), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-X retro/internal/version.Version=0.0.1",
				"-o", filepath.Join(in.plugin, "bin"), "./cmd/retro-hook")
		}},
		"an old client": {"claude_too_old", "claude update", func(_ *testing.T, in installation) { in.Wrap("claude", `echo "2.1.42 (Claude Code)"; exit`) }},
		"unwritable": {"data_unwritable", "RETRO_DATA_DIR", func(t *testing.T, in installation) {
			t.Helper()
			must(t, os.RemoveAll(in.DataDir()))
			in.Write(in.DataDir(), "a file, which stops even root")
		}},
		"split": {"data_split", "one folder", func(_ *testing.T, in installation) {
			in.work("--plugin-dir", in.plugin)
			in.work()
		}},
		"bad settings": {"bad_settings", "Correct", func(_ *testing.T, in installation) {
			in.Write(filepath.Join(in.shop, "retro.config.json"), `{"half_life": "soon"}`)
		}},
		"memory off": {"memory_off", "/memory", func(_ *testing.T, in installation) { settings(in, `{"autoMemoryEnabled":false}`) }},
		"a long index": {"index_over_limit", "Shorten", func(t *testing.T, in installation) {
			t.Helper()
			in.Write(filepath.Join(in.doctor(t).Folders.Memory, "MEMORY.md"), strings.Repeat("- A line.\n", 201))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			in := install(t)
			c.cause(t, in)
			if got := in.doctor(t).Problems; len(got) != 1 || got[0].Kind != c.kind || !strings.Contains(got[0].Fix, c.fix) {
				t.Errorf("problems: %+v", got)
			}
		})
	}
}

func TestDoctorKnowsBeforeASessionWhetherThePluginLoads(t *testing.T) {
	t.Parallel()
	in := install(t)
	want := func(state string, kinds ...string) {
		t.Helper()
		dir := in.NewRepo(state) // with no session to go by
		var got []string
		for _, problem := range (installation{in.Home, in.plugin, dir}).doctor(t).Problems {
			got = append(got, problem.Kind)
		}
		wantEqual(t, "problems when "+state, got, kinds)
		s := in.Start(dir)
		defer s.Close()
		s.Prompt("Hello.")
		wantEqual(t, "it loads when "+state, s.HasTools(), len(kinds) == 0)
	}
	in.Write(filepath.Join(in.Dir, ".claude", "settings.json"), "{}")
	want("the settings are replaced", "disabled")
	in.Write(filepath.Join(in.Dir, "a project enables it", ".claude", "settings.json"), `{"enabledPlugins":{"retro@retro":true}}`)
	want("a project enables it")
	in.Run(in.shop, "claude", "plugin", "enable", "retro@retro")
	want("the fix is applied")
	must(t, os.RemoveAll(in.plugin))
	want("its folder is deleted", "binary_missing")
}

func TestARetroWarnsWhenCaptureIsBroken(t *testing.T) {
	t.Parallel()
	in := install(t)
	s := in.Start(in.shop, "--settings", `{"disableAllHooks":true}`)
	defer s.Close()
	s.Prompt("Look around.", rig.Bash("ls"))
	rig.Eventually(t, "the transcript", func() bool { return in.doctor(t).Capture.Verdict == "broken" })
	got := s.Prompt("/retro", rig.Retro("get_batch_snapshot", nil))
	wantContains(t, "the snapshot", got.Requests[1].Last().Text, "Capture is broken", "retro-mcp doctor")
}
