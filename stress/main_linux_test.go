package stress

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	_ "retro/internal/cli" // so that a change to it expires go test's cached result
	"retro/internal/sim/simtest"
)

// hangGuard ends a child that hangs. It says nothing about speed: a server
// among 64 hooks gets a small share of a busy machine.
func hangGuard() time.Duration { return time.Duration(size(3, 20)) * time.Minute }

// binDir holds the built programs.
var binDir string

func TestMain(m *testing.M) {
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) (err error) {
	binDir, err = os.MkdirTemp("", "retro-stress-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(binDir)
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binDir, "./cmd/retro-hook", "./cmd/retro-mcp")
	build.Dir, build.Env = simtest.Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, out)
	}
	if err := os.Chmod(binDir, 0o755); err != nil { // some tests run them as another user
		return err
	}
	m.Run()
	return nil
}

// size picks a test's size by -long.
func size(short, full int) int {
	if *long {
		return full
	}
	return short
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(*seed, 0)) }
