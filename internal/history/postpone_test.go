package history_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"retro/internal/session"
	"retro/internal/sim/simtest"
)

func TestAnIdleJobLeavesALongLogUntilItHasSettled(t *testing.T) {
	t.Parallel()
	h := simtest.Host(t)
	h.Now = time.Now() // as the files' times are
	h.Start("long").Prompt("Begin.")
	grow := func() {
		prompt := session.Step{Time: h.Now, Kind: session.Prompt, Text: strings.Repeat("x", 3000)}
		simtest.Must(t, h.Store().Session("long").Append(slices.Repeat([]session.Step{prompt}, 1000)...))
	}
	prompts := func(idle bool) (n int) {
		ws := simtest.Workspace(t, h)
		ws.Idle = idle
		digests, err := ws.Digests()
		simtest.Must(t, err)
		for _, d := range digests {
			n += d.Prompts
		}
		return n
	}

	grow()
	simtest.Equal(t, prompts(true), 0)
	simtest.Equal(t, prompts(false), 1001)
	grow()
	simtest.Equal(t, prompts(true), 1001)
	h.Now = h.Now.Add(2 * time.Hour)
	simtest.Equal(t, prompts(true), 2001)
}
