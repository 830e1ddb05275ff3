// Package retro holds the use cases that the MCP tools and the terminal
// commands share. Its result types are the tools' output, so their JSON names
// are a public contract.
package retro

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"retro/internal/config"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/session"
	"retro/internal/store"
)

const (
	// maxResult keeps a tool's result under 40 KB, well below the size at which
	// the host moves it to a file.
	maxResult = 38_000
	lockWait  = 10 * time.Second
)

// A Service is retro at work in one project. It keeps no state between calls,
// so it is safe for concurrent use and sees settings as they change.
type Service struct {
	host    host.Host
	config  config.Source
	now     func() time.Time
	store   store.Store
	workDir string // where the session started: maybe a worktree or a subfolder
	root    string
}

// New returns the service for the project around workDir. It writes nothing.
func New(h host.Host, env host.Env, workDir string, now func() time.Time) (*Service, error) {
	source := config.Source{Env: env, Folders: h}
	dir, err := source.DataDir()
	if err != nil {
		return nil, err
	}
	return &Service{host: h, config: source, now: now, store: store.At(dir, h), workDir: workDir, root: project.Root(workDir)}, nil
}

// HasLargeStore reports, at once, whether going through the data folder takes noticeable time.
func (s *Service) HasLargeStore() bool { return s.store.HasFiles(200) }

// NoteFault records a fault that has no caller to be reported to.
func (s *Service) NoteFault(source string, err error) {
	if err != nil {
		s.store.NoteFault(s.now(), source, err)
	}
}

func (s *Service) settings() config.Settings { return s.config.Load(s.root) }

// caller returns the id of the session that calls a tool. The environment's is
// the last resort, because it is stale after /clear.
func (s *Service) caller(given string) (store.ID, error) {
	text := cmp.Or(given, s.host.Session())
	if text == "" {
		return "", errors.New("session_id is missing: retro's hook fills it in, so it may not be running; pass this session's id")
	}
	id, err := store.ParseID(text)
	if err != nil {
		return "", fmt.Errorf("session_id: %w", err)
	}
	return id, nil
}

// queue returns the queue, with sessions that were killed in mid-turn added.
func (s *Service) queue(current store.ID) (queue.Queue, error) {
	q, err := queue.Open(s.store, lockWait)
	if err == nil {
		s.NoteFault("judging unfinished sessions", q.JudgeOpenTurns(current, s.now()))
	}
	return q, err
}

// timeText is a time for a result: empty if unknown.
func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return session.FormatTime(t)
}

// first returns at most n items, and never nil, so that it is [] in JSON.
func first[T any](items []T, n int) []T { return append([]T{}, items[:min(n, len(items))]...) }
