// Package rig drives real Claude Code against a scripted model. Tools, hooks,
// skills, subagents and MCP servers all really run; only the model is played.
//
//	home := rig.Installed(t)
//	shop := home.NewRepo("shop")
//	s := home.Start(shop)
//	got := s.Prompt("Push it.", rig.Denied(rig.Bash("git push")), rig.Say("Understood."))
//	s.Close()
//
// Afterwards got holds what the model and the person saw, and home.Steps(s.ID)
// what retro logged. Each Home is a scratch folder with an environment built
// from nothing, so tests can run in parallel and never meet the developer's own
// Claude Code. A fault in the rig or the client ends the test.
package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// patience bounds every wait. It turns a hang into a report, and is no claim
// about speed.
const patience = 5 * time.Minute

// root is the checkout, as seen from the package that go test runs.
const root = ".."

// scratch holds what all tests share. Main owns it.
var scratch string

// Main runs the tests of a package that uses the rig. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "retro-e2e-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	// Claude Code reports paths with their links resolved.
	if scratch, err = filepath.EvalSymlinks(dir); err != nil {
		panic(err)
	}
	m.Run()
}

// Eventually waits until done reports true.
func Eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Client returns the program of a host to test with. Without one the test is
// skipped, except under CI, where it fails.
func Client(t *testing.T, name string) string {
	t.Helper()
	path, err := output(filepath.Join(root, "scripts", "test-client.sh"), name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	check(t, err)
	return path
}

// output runs a command in the developer's environment, not in a Home's.
func output(name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
