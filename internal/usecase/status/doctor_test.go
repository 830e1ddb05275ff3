package status_test

import (
	"context"
	"path/filepath"
	"testing"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/selfcheck"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/status"
)

// firstHost stands where Claude Code does, and is as easy to set up as the other.
type firstHost struct{ *simtest.OtherHost }

func (firstHost) HostID() string { return "first" }
func (firstHost) Name() string   { return "First" }
func (firstHost) Inspect(context.Context, string, string, bool) host.Setup {
	return host.Setup{Versions: host.Versions{Host: "1.0"}}
}

func TestDoctorChecksTheHostsThatThePersonHas(t *testing.T) {
	type state struct{ present, installed bool }
	absent, bare, installed := state{}, state{true, false}, state{true, true}
	for name, c := range map[string]struct {
		first, other state
		problems     []string
		firstVersion string
		hosts        int
		text         string
	}{
		"both":            {installed, installed, nil, "1.0", 2, "Other: version 7.0; capture: no tool call"},
		"only the first":  {installed, absent, nil, "1.0", 1, "First: version 1.0"},
		"only the other":  {absent, installed, nil, "", 1, "Other: version 7.0"},
		"one lacks retro": {bare, installed, nil, "", 2, "First: lacks retro: run retro-mcp install --host first"},
		"one was removed": {state{false, true}, installed, nil, "", 1, "Other: version 7.0"},
		"off the PATH":    {state{false, true}, absent, nil, "1.0", 1, "First: version 1.0"},
		"none has retro":  {absent, bare, []string{"not_installed"}, "", 1, "Retro is not installed in Other."},
		"no host":         {absent, absent, []string{"not_installed"}, "", 0, "It runs in First or Other."},
	} {
		t.Run(name, func(t *testing.T) {
			h := simtest.Host(t)
			first, other := simtest.AddOtherHost(t, h), simtest.AddOtherHost(t, h)
			first.Present, first.Installed, other.Present, other.Installed = c.first.present, c.first.installed, c.other.present, c.other.installed
			ws := simtest.Workspace(t, h)
			ws.Host, ws.Hosts = firstHost{first}, []host.Host{firstHost{first}, other}

			found := status.Doctor(t.Context(), ws)
			var kinds []string
			for _, p := range found.Problems {
				kinds = append(kinds, p.Kind)
			}
			simtest.Equal(t, kinds, c.problems)
			simtest.Equal(t, found.OK, c.problems == nil)
			simtest.Equal(t, found.Versions.Host, c.firstVersion)
			simtest.Equal(t, len(found.Hosts), c.hosts)
			simtest.Contains(t, found.Markdown(), c.text)
		})
	}
}

func TestDoctorSaysWhichHostHasAProblemAndASharedOneOnce(t *testing.T) {
	h := simtest.Host(t)
	first, other := simtest.AddOtherHost(t, h), simtest.AddOtherHost(t, h)
	other.Fail(t, "unlogged", h.Project, "make check", simtest.NoTarget)
	other.Problems = []host.Problem{{Kind: "disabled", What: "The plugin is off."}}
	simtest.Write(t, filepath.Join(h.Project, config.FileName), `{"nonsense":1}`)
	ws := simtest.Workspace(t, h)
	ws.Hosts = []host.Host{firstHost{first}, other}

	found := status.Doctor(t.Context(), ws)
	simtest.Equal(t, len(found.Problems), 3)
	simtest.Contains(t, found.Markdown(), "- A setting is ignored", "- Other: The plugin is off.", "- Other: Capture is broken")
	simtest.Equal(t, found.Capture.Verdict, selfcheck.Broken)
	simtest.Equal(t, found.Hosts[0].Capture.Verdict, selfcheck.Unknown)
}
