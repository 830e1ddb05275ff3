package selfcheck_test

import (
	"path/filepath"
	"testing"

	"retro/internal/host"
	"retro/internal/sim/simtest"
	"retro/internal/usecase/status"
)

// firstHost has Claude Code's name and place, and nothing to inspect.
type firstHost struct{ *simtest.OtherHost }

func (firstHost) HostID() string { return "first" }
func (firstHost) Name() string   { return "Claude Code" }

func TestAFileThatAllHostsReadIsListedOnceUnderItsOwner(t *testing.T) {
	h := simtest.Host(t)
	first, other := simtest.AddOtherHost(t, h), simtest.AddOtherHost(t, h)
	simtest.Write(t, filepath.Join(h.Home, ".claude", "settings.json"), `{"model":"haiku",}`)
	ws := simtest.Workspace(t, h)
	ws.Hosts = []host.Host{firstHost{first}, other}

	for isInFirst, fix := range map[bool]string{true: "Correct that file of Claude Code's.", false: "Correct that file."} {
		first.Installed = isInFirst
		problems := status.Doctor(t.Context(), ws).Problems
		simtest.Equal(t, len(problems), 1)
		simtest.Equal(t, problems[0].Fix, fix)
	}
}
