package history_test

import (
	"testing"

	"retro/internal/history"
	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

func open(h *sim.Host) history.History { return h.History() }

// stumble is a past session of four steps, in which make check fails.
func stumble(tb testing.TB, t *sim.Transcript) *sim.Transcript {
	tb.Helper()
	simtest.Must(tb, t.Prompt("Test it.").Shell("make check", simtest.NoTarget).Shell("make test", "OK").Say("It passes.").Save())
	return t
}

func scan(tb testing.TB, h *sim.Host, scope history.Scope) history.Findings {
	tb.Helper()
	found, err := open(h).Scan(tb.Context(), scope, nil)
	simtest.Must(tb, err)
	return found
}

func importAll(tb testing.TB, h *sim.Host) history.Imported {
	tb.Helper()
	done, err := open(h).Import(tb.Context(), history.Scope{Root: h.Project}, h.Now)
	simtest.Must(tb, err)
	done.Coverage = history.Coverage{}
	return done
}
