package hook_test

import (
	"os"
	"path/filepath"
	"testing"

	"retro/internal/host/claude"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func TestASessionFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	h := simtest.Host(t)
	s := h.Start("s")
	path := filepath.Join(h.Store().Dir(), "session-s.json")
	simtest.Must(t, os.Remove(path))
	simtest.Must(t, os.Symlink(path, path)) // which even root cannot read
	s.Shell("ls").Succeed("")

	simtest.Contains(t, simtest.TakeFaults(h), "session-s.json")
	simtest.Equal(t, outline(t, h, "s"), "Bash:ok")
	if target, err := os.Readlink(path); err != nil || target != path {
		t.Errorf("the file was replaced: %v", err)
	}
}

func TestADamagedSessionFileIsKeptAndNamed(t *testing.T) {
	const cutOff = `{"project":"/elsewhere","imported":7`
	h := simtest.Host(t)
	h.Start("s").Prompt("Go.")
	simtest.Write(t, filepath.Join(h.Store().Dir(), "session-s.json"), cutOff)
	h.Send(sim.Payload{Event: claude.SessionStart, SessionID: "s", Cwd: h.Project, Source: "resume"})

	simtest.Contains(t, simtest.TakeFaults(h), "session-s.json: the file is damaged")
	simtest.Equal(t, simtest.Files(t, h.Store().Dir())["session-s.json.damaged"], cutOff)
	info := simtest.Info(t, h, "s")
	simtest.Equal(t, info.Project, h.Project)
	simtest.Equal(t, info.Resumed, false) // or an import would add its steps a second time
}
