// Package program finds and runs a host's program, and retro's own in an installed plugin.
package program

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/host"
)

// Find returns the path of a program, or "". It searches env's PATH, and not this process's.
func Find(env host.Env, name string) string {
	if filepath.Base(name) != name {
		path, _ := exec.LookPath(name) // "" if it is no program
		return Abs(path)
	}
	for _, dir := range filepath.SplitList(env("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// Abs returns a path as a program in another folder needs it. "" stays "".
func Abs(path string) string {
	if abs, err := filepath.Abs(path); err == nil && path != "" {
		return abs
	}
	return path
}

// neededToStart are the variables that every program gets.
var neededToStart = []string{"PATH", "PATHEXT", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "XDG_CACHE_HOME"}

// A Runner runs programs with only the variables that they need.
type Runner struct {
	Env      host.Env
	Pass     []string // the host's own variables, by name
	Set      []string // more, each as KEY=value
	Dir      string   // if "", this process's
	Patience time.Duration
}

// Command prepares a program. Only ctx limits its time.
func (r Runner) Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.WaitDelay, cmd.Env = r.Dir, time.Second, append([]string{}, r.Set...)
	for _, key := range slices.Concat(neededToStart, r.Pass) {
		if value := r.Env(key); value != "" {
			cmd.Env = append(cmd.Env, key+"="+value)
		}
	}
	return cmd
}

// Run returns what a program prints. Its error has what the program complained of.
func (r Runner) Run(ctx context.Context, input, path string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()
	cmd := r.Command(ctx, path, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", filepath.Base(path), strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// Version returns a program's answer to --version, or "" if it fails.
func (r Runner) Version(ctx context.Context, path string) string {
	out, _ := r.Run(ctx, "", path, "--version")
	return versionIn(out)
}

// versionIn returns the first line's first number, without a v, or else its last word.
func versionIn(out string) (version string) {
	line, _, _ := strings.Cut(out[:min(len(out), 100)], "\n")
	for _, version = range strings.Fields(line) {
		if number := strings.TrimPrefix(version, "v"); strings.IndexAny(number, "0123456789") == 0 {
			return number
		}
	}
	return version
}
