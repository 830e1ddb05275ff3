// Package gitinfo asks git what is going on in a work tree. It only reads.
package gitinfo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	timeout    = 5 * time.Second
	maxCommits = 500
)

// State is the uncommitted state of a work tree.
type State struct {
	Branch   string // empty on a detached HEAD
	Status   string
	DiffStat string
}

// Read returns the state of the work tree around dir. Having no commit yet is
// no error; having no repository or no git is.
func Read(ctx context.Context, dir string) (State, error) {
	status, err := git(ctx, dir, "status", "--short")
	if err != nil {
		return State{}, err
	}
	branch, _ := git(ctx, dir, "symbolic-ref", "--short", "--quiet", "HEAD")
	stat, err := git(ctx, dir, "diff", "--stat=100", "--no-ext-diff", "--no-textconv", "HEAD", "--")
	if err != nil { // there is no HEAD yet
		stat, _ = git(ctx, dir, "diff", "--stat=100", "--no-ext-diff", "--no-textconv", "--cached")
	}
	return State{Branch: branch, Status: status, DiffStat: stat}, nil
}

// A Commit is a commit on a local branch.
type Commit struct {
	Hash    string
	Time    time.Time
	Subject string
}

// Commits returns the commits made since a time, newest first.
func Commits(ctx context.Context, dir string, since time.Time) ([]Commit, error) {
	out, err := git(ctx, dir, "log", "--ignore-missing", "--no-show-signature", "--format=%h %ct %s",
		"--max-count="+strconv.Itoa(maxCommits), "--since="+since.Format(time.RFC3339), "--branches", "HEAD", "--")
	var commits []Commit
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			seconds, _ := strconv.ParseInt(fields[1], 10, 64)
			commits = append(commits, Commit{Hash: fields[0], Time: time.Unix(seconds, 0), Subject: fields[2]})
		}
	}
	return commits, err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// These options keep git from taking locks that would block the person's own
	// git commands, and from starting a file watcher.
	quiet := []string{"-C", dir, "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "color.ui=never"}
	cmd := exec.CommandContext(ctx, "git", append(quiet, args...)...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", fmt.Errorf("git %s: %w", args[0], ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return "", fmt.Errorf("git %s: %s", args[0], cause)
	}
	return strings.TrimRight(string(out), "\n"), err
}
