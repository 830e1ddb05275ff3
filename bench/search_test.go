package bench

import (
	"errors"
	"io"
	"os/exec"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

// BenchmarkSearch compares a search of 2,000 sessions with grep -riF over the same
// files: first transcripts that were never imported, and then their logs alone.
func BenchmarkSearch(b *testing.B) {
	h, server := simtest.Host(b), binary(b, "retro/cmd/retro-mcp")
	dir, _ := corpus(b, 0, 2000)
	queries := func(b *testing.B, files string, flags ...string) {
		b.Helper()
		for _, q := range [...]struct{ name, words string }{
			{"absent", "zeppelin"},
			{"rare", "EADDRINUSE"},
			{"question", "what did we decide about pagination"},
			{"error", "error TS2304: Cannot find name 'Order'."},
			{"everywhere", "test"},
		} {
			b.Run(q.name, func(b *testing.B) {
				compare(b, "×grep", process(b, h, "", server, append([]string{"search", q.words}, flags...)...), grep(b, h, q.words, files))
			})
		}
	}
	b.Run("transcripts", func(b *testing.B) { queries(b, dir, "--transcripts", dir) })
	b.Run("logs", func(b *testing.B) {
		process(b, h, "", server, "import", "--transcripts", dir)()
		queries(b, h.Store().Dir())
	})
}

// grep writes to a pipe, since into /dev/null it stops at the first match.
func grep(b *testing.B, h *sim.Host, words, dir string) run {
	b.Helper()
	program := tool(b, "grep")
	return func() time.Duration {
		cmd := command(h, program, "-riF", words, dir)
		cmd.Env, cmd.Stdout = append(cmd.Env, "LC_ALL=C.UTF-8"), io.Discard
		start := time.Now()
		err := cmd.Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 { // which means no match
			simtest.Must(b, err)
		}
		return time.Since(start)
	}
}
