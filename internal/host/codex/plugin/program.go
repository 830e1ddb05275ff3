package plugin

import (
	"errors"
	"time"

	"retro/internal/host/program"
)

// patience is for Codex to copy a plugin, or to start, on a busy machine.
const patience = time.Minute

var errNoCodex = errors.New("there is no codex on the PATH")

// client returns the path of Codex's program, or "".
func (h Host) client() string { return program.Find(h.env, "codex") }

func (h Host) runner() program.Runner {
	r := program.Runner{
		Env: h.env, Dir: h.env.Home(), Patience: patience,
		Pass: []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"},
	}
	if dir := h.env("CODEX_HOME"); dir != "" {
		r.Set = []string{"CODEX_HOME=" + program.Abs(dir)}
	}
	return r
}
