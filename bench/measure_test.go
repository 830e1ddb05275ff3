package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"retro/internal/sim"
	"retro/internal/sim/simtest"
)

var binDir string

func TestMain(m *testing.M) {
	var err error
	binDir, err = os.MkdirTemp("", "retro-bench-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// binary builds a package as a release would, once, and returns the program.
func binary(b *testing.B, pkg string) string {
	b.Helper()
	path := filepath.Join(binDir, filepath.Base(pkg))
	if _, err := os.Stat(path); err != nil {
		build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", path, pkg)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	return path
}

// A run is one process, timed from its start to its exit.
type run func() time.Duration

func command(h *sim.Host, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"CLAUDE_PROJECT_DIR=" + h.Project, "PATH=" + os.Getenv("PATH")}
	for key, value := range h.Vars {
		cmd.Env = append(cmd.Env, key+"="+value)
	}
	return cmd
}

// tool finds a yardstick that is not written in Go, or skips the benchmark.
func tool(b *testing.B, name string) string {
	b.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		b.Skip(err)
	}
	return path
}

// process returns a run of a program in the host's environment, with input on a pipe.
func process(b *testing.B, h *sim.Host, input string, program string, args ...string) run {
	b.Helper()
	return func() time.Duration {
		cmd := command(h, program, args...)
		cmd.Stdin = strings.NewReader(input)
		start := time.Now()
		simtest.Must(b, cmd.Run())
		return time.Since(start)
	}
}

// compare alternates the two runs, and reports the subject's median time and
// its ratio to the yardstick's under the given unit.
func compare(b *testing.B, unit string, subject, yardstick run) {
	b.Helper()
	var ours, theirs []time.Duration
	for b.Loop() {
		ours, theirs = append(ours, subject()), append(theirs, yardstick())
	}
	b.ReportMetric(float64(median(ours)), "ns/op")
	b.ReportMetric(float64(median(ours))/float64(median(theirs)), unit)
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// peakMB is the most memory that a program had resident. GNU time measures it,
// because a child of this process would start out counting its parent's.
func peakMB(b *testing.B, h *sim.Host, input, program string, args ...string) float64 {
	b.Helper()
	const gnuTime = "/usr/bin/time"
	if exec.Command(gnuTime, "--version").Run() != nil {
		b.Skip("measuring memory needs GNU time")
	}
	result := filepath.Join(b.TempDir(), "peak")
	process(b, h, input, gnuTime, append([]string{"-f", "%M", "-o", result, program}, args...)...)()
	text, err := os.ReadFile(result)
	simtest.Must(b, err)
	kb, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	simtest.Must(b, err)
	return kb / 1024
}
