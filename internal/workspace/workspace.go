// Package workspace is what every use case starts from: one project on one
// host, with its settings and the data folder.
package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"retro/internal/config"
	"retro/internal/digest"
	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/place"
	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/session"
	"retro/internal/store"
)

// LockWait is the longest that a use case waits for another process.
const LockWait = 10 * time.Second

// An Opener opens the workspace of one folder.
type Opener struct {
	Host host.Host
	// Hosts are all that share the data folder, Host among them, and first the one
	// of the logs that name none. If it is empty, Host is the only one.
	Hosts []host.Host
	Env   host.Env
	Dir   string // absolute
	Now   func() time.Time
}

// A Workspace is a project as it stood when it was opened. Open one for each
// job, so that a server sees settings as they change. It holds nothing open.
type Workspace struct {
	Host     host.Host
	Hosts    []host.Host // never empty
	Config   config.Source
	Store    store.Store
	Settings config.Settings
	Root     string
	WorkDir  string // where the session started: maybe a worktree or a subfolder
	Now      func() time.Time
	// Idle marks a job that nobody waits for: see Postpones.
	Idle bool
}

// Open writes nothing.
func (o Opener) Open() (Workspace, error) {
	source := config.Source{Env: o.Env, Folders: o.Host}
	dir, err := source.DataDir()
	if err != nil {
		return Workspace{}, err
	}
	if len(o.Hosts) == 0 {
		o.Hosts = []host.Host{o.Host}
	}
	dialects := make(session.Dialects, len(o.Hosts))
	for i, h := range o.Hosts {
		dialects[i] = h
	}
	w := Workspace{Host: o.Host, Hosts: o.Hosts, Config: source, Store: store.Open(dir, dialects...), WorkDir: o.Dir, Now: o.Now}
	root, checkout := project.Around(o.Dir)
	found, _ := w.Places().Find(root, checkout) // a data folder that cannot be read is reported by whatever needs it
	if found.Root != root {
		w.WorkDir = found.Root // the folder has moved since the session started
	}
	w.Store, w.Root, w.Settings = found.Store, found.Root, source.Load(found.Checkout, found.Root)
	return w, nil
}

// Places finds the data folder's projects.
func (w Workspace) Places() place.Finder {
	return place.Finder{Store: w.Store, Config: w.Config, Now: w.Now(), Wait: LockWait}
}

// Register notes in the data folder which folder the project is, so that it can be followed if it moves.
func (w Workspace) Register() error {
	_, err := w.Places().Register(project.Around(w.WorkDir))
	return err
}

// At returns the workspace of the project at root, which may be this one.
func (w Workspace) At(root string) Workspace {
	if root != w.Root {
		w.Root, w.WorkDir, w.Settings = root, root, w.Config.Load(root)
	}
	return w
}

// Project is what the data folder keeps about the project.
func (w Workspace) Project() store.Project { return w.Store.Project(w.Root) }

// History is the past sessions of this and other projects, in every host.
func (w Workspace) History() history.History {
	return history.History{Hosts: w.Hosts, Config: w.Config, Store: w.Store, Postpone: w.Postpones}
}

// Postpones reports whether an idle job is to leave a log unread: a long one
// that may still grow. Every server of the project would read it again and again.
func (w Workspace) Postpones(log store.Log) bool {
	const long, settled = 2 << 20, time.Hour
	return w.Idle && log.Size > long && w.Now().Sub(log.Written) < settled
}

// Digests returns the digest of each of the project's sessions, oldest first.
func (w Workspace) Digests() ([]digest.Digest, error) { return w.History().Digests(w.Root) }

// Queue returns the queue, with the sessions added that were killed in
// mid-turn. The current session, which may be "", is left to its own hooks.
func (w Workspace) Queue(current store.ID) (queue.Queue, error) {
	q, err := queue.Open(w.Store, LockWait)
	if err == nil {
		w.NoteFault("judging unfinished sessions", q.JudgeOpenTurns(current, w.Now()))
	}
	return q, err
}

// Progress returns how far each session has been handled. See Queue for current.
func (w Workspace) Progress(current store.ID) (queue.Table, error) {
	q, err := w.Queue(current)
	if err != nil {
		return queue.Table{}, err
	}
	return q.Table(w.Root)
}

// Caller returns the id of the session that calls a tool, given its session_id argument.
func (w Workspace) Caller(given string) (store.ID, error) {
	text := cmp.Or(given, w.Host.Session())
	if text == "" {
		return "", errors.New("session_id is missing: retro's hook fills it in, so it may not be running; pass this session's id")
	}
	id, err := store.ParseID(text)
	if err != nil {
		return "", fmt.Errorf("session_id: %w", err)
	}
	return id, nil
}

// NoteFault records a fault, if there is one, that has no caller to be reported to.
func (w Workspace) NoteFault(source string, err error) {
	if err != nil {
		w.Store.NoteFault(w.Now(), source, err)
	}
}
