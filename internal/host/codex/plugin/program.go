package plugin

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// patience is for Codex to copy a plugin, or to start, on a busy machine.
const patience = time.Minute

var errNoCodex = errors.New("there is no codex on the PATH")

// codexPath searches the given environment's PATH, and not this process's.
func (h Host) codexPath() string {
	for _, dir := range filepath.SplitList(h.env("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, "codex")); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// command prepares a program, with only the variables that it needs to start and to find Codex's folder.
func (h Host) command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.WaitDelay, cmd.Env = h.env.Home(), time.Second, []string{}
	for _, key := range [...]string{
		"PATH", "PATHEXT", "HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "XDG_CACHE_HOME", "CODEX_HOME",
		"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
	} {
		if value := h.env(key); value != "" {
			cmd.Env = append(cmd.Env, key+"="+value)
		}
	}
	return cmd
}

// run returns what a program prints. Its error has what the program complained of.
func (h Host) run(ctx context.Context, input, path string, args ...string) (string, error) {
	if path == "" {
		return "", errNoCodex
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := h.command(ctx, path, args...)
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

// version returns the last word that a program prints, or "" if it fails.
func (h Host) version(ctx context.Context, input, path string, args ...string) string {
	out, _ := h.run(ctx, input, path, args...)
	line, _, _ := strings.Cut(out[:min(len(out), 100)], "\n")
	return line[strings.LastIndexByte(line, ' ')+1:]
}
