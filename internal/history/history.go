// Package history is a project's past sessions, whether the hooks logged them
// or only the host's transcripts remember them.
package history

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"retro/internal/capture"
	"retro/internal/config"
	"retro/internal/digest"
	"retro/internal/host"
	"retro/internal/session"
	"retro/internal/store"
)

// A History reads one data folder and one host's transcripts.
type History struct {
	Host   host.Host
	Config config.Source
	Store  store.Store
	// Progress, if set, is told how many bytes of transcripts have been read.
	Progress func(done, total int64)
	skim     bool
}

// A Session is a past session, with the steps that its log has or would have.
type Session struct {
	ID         store.ID
	Project    string
	Dir        string // where it started, if known
	Transcript string
	Steps      []session.Step
	// Earlier is the digest of what it did before a sweep, if it was resumed after one. Only Scan sets it.
	Earlier digest.Digest

	home     string // its own project, of which Project may only share the history
	logged   int    // how many of the steps are in its log
	running  int    // how many of the last steps may yet get a result
	captured bool   // by hooks, ours or session-retro's
	swept    bool   // it had a log, which is gone
	modified time.Time
}

// A Coverage says where a walk looked, and what it could not read.
type Coverage struct {
	Looked    []string    `json:"looked_in"`
	Elsewhere int         `json:"-"` // transcripts of other projects
	Skipped   []host.Skip `json:"skipped"`
	LeftOut   []LeftOut   `json:"left_out,omitempty" jsonschema_description:"Other projects whose sessions may be this one's"`
}

// Walk visits each session in scope once, and writes nothing. Where hooks
// captured a session its log is the record. Otherwise its steps are those of
// its log, if it was imported, and then those that only its transcript has.
// A step that several transcripts share, as forks do, goes to one of them.
// A forgotten session is not visited, and its steps go to no other.
func (h History) Walk(ctx context.Context, scope Scope, visit func(Session) error) (Coverage, error) {
	w := walk{History: h, visit: visit, coverage: Coverage{Skipped: []host.Skip{}}, census: census{}}
	if err := w.claimForgotten(); err != nil {
		return w.coverage, fmt.Errorf("which sessions were forgotten is unknown: %w", err)
	}
	sources, err := h.sources(scope, &w.coverage, w.census)
	if err != nil {
		return w.coverage, err
	}
	w.coverage.Looked = append(w.coverage.Looked, h.Store.Dir())
	if err := w.logs(ctx, scope, sources); err != nil {
		return w.coverage, err
	}
	if !scope.All && scope.Transcripts == "" {
		w.coverage.LeftOut = h.leftOut(scope.Root, w.census)
	}
	err = w.transcripts(ctx, sources, host.Depth{Depth: capture.Depth{MaxOutput: h.Config.Load(scope.Root).MaxOutput, Skim: h.skim}})
	return w.coverage, err
}

type walk struct {
	History
	visit     func(Session) error
	claims    claims
	coverage  Coverage
	census    census
	forgotten store.Forgotten
}

func (w *walk) claimForgotten() (err error) {
	w.forgotten, err = w.Store.Forgotten()
	if err != nil {
		return err
	}
	fingerprints, err := w.forgotten.Fingerprints()
	w.claims = newClaims(fingerprints)
	return err
}

// logs claims the steps of every log, and visits the sessions that have no transcript.
func (w *walk) logs(ctx context.Context, scope Scope, sources []source) error {
	ids, err := w.Store.Logs()
	if err != nil {
		w.coverage.Skipped = append(w.coverage.Skipped, host.SkipFile(w.Store.Dir(), err))
	}
	ids = slices.DeleteFunc(ids, w.forgotten.Has)
	slices.Sort(ids)
	hasTranscript := map[store.ID]bool{}
	for _, s := range sources {
		hasTranscript[s.id] = true
	}
	for _, id := range ids {
		if err := ctx.Err(); err != nil {
			return err
		}
		if info, err := w.Store.Session(id).Info(); err == nil && !hasTranscript[id] {
			w.census.add(info.Project, string(id), time.Time{})
			if !scope.covers(info.Project) {
				continue
			}
		}
		s, err := w.logged(id)
		if err != nil {
			w.coverage.Skipped = append(w.coverage.Skipped, host.SkipFile("the log of "+string(id), err))
			continue
		}
		w.claims.take(slices.Clone(s.Steps))
		if !hasTranscript[id] && len(s.Steps) > 0 {
			if err := w.visit(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// logged returns what the data folder has of a session.
func (w *walk) logged(id store.ID) (Session, error) {
	files := w.Store.Session(id)
	info, err := files.Info()
	if err != nil {
		return Session{}, err
	}
	steps, err := files.Steps()
	return Session{
		ID: id, Project: info.Project, Dir: info.Dir, Transcript: info.Transcript, Steps: steps, logged: len(steps),
		captured: info.Origin == store.Live || info.Origin == "" && len(steps) > 0,
		swept:    info.Imported+info.Swept > 0 && len(steps) == 0,
	}, err
}

func (w *walk) transcripts(ctx context.Context, sources []source, depth host.Depth) error {
	// What a captured session did is its own, even if a fork of it began as early.
	var live, others []source
	var done, total int64
	for _, s := range sources {
		total += s.Size
		if s.info.Origin == store.Live {
			live = append(live, s)
		} else {
			others = append(others, s)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for next := range w.readAhead(ctx, append(live, others...), depth) {
		r := <-next
		if !r.forgotten {
			w.coverage.Skipped = append(w.coverage.Skipped, r.Skipped...)
		}
		if s, ok := w.merge(r); ok {
			if err := w.visit(s); err != nil {
				return err
			}
		}
		done += r.Size
		if w.Progress != nil {
			w.Progress(done, total)
		}
	}
	return ctx.Err()
}

// merge joins a transcript to the session's log, and reports whether there are any steps.
func (w *walk) merge(r reading) (Session, bool) {
	if r.forgotten {
		w.claims.take(r.own(r.Steps)) // it may have gone on since it was erased
		return Session{}, false
	}
	s, err := w.logged(r.id)
	if err != nil {
		return s, false // logs has reported it
	}
	s.Project, s.home, s.Dir, s.Transcript, s.modified = r.project, r.home, r.Dir, r.Files[0], r.Modified
	if !r.before.IsZero() {
		r.Steps, r.Running = r.own(r.Steps), 0
	}
	if s.captured && s.logged == 0 && r.info.Resumed && !s.swept {
		return s, false
	}
	if s.captured && s.logged > 0 {
		// What precedes the capture is in no log, and is left to its earlier part, or the session that it forked from.
		copyTokens(s.Steps, r.Steps)
		began := s.Steps[0].Time.Add(-time.Second)
		w.claims.take(slices.DeleteFunc(r.Steps, func(step session.Step) bool { return step.Time.Before(began) }))
		return s, true
	}
	s.Steps = append(s.Steps, w.claims.take(r.Steps)...)
	for i := range s.Steps {
		s.Steps[i].N = i + 1
	}
	s.running = min(r.Running, len(s.Steps)-s.logged)
	return s, len(s.Steps) > 0
}

type reading struct {
	source
	host.Transcript
}

// readAhead reads a few transcripts at once, and delivers them in order.
func (w *walk) readAhead(ctx context.Context, sources []source, depth host.Depth) <-chan chan reading {
	const maxAhead = 4 // each holds a session in memory
	queue := make(chan chan reading, min(runtime.GOMAXPROCS(0), maxAhead))
	go func() {
		defer close(queue)
		for _, s := range sources {
			result := make(chan reading, 1)
			select {
			case <-ctx.Done():
				return
			case queue <- result:
				go func() { result <- reading{s, w.Host.Read(s.Stored, depth)} }()
			}
		}
	}()
	return queue
}
