// Package history is a project's past sessions, whether the hooks logged them
// or only a host's transcripts remember them.
package history

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"retro/internal/capture"
	"retro/internal/config"
	"retro/internal/digest"
	"retro/internal/host"
	"retro/internal/parallel"
	"retro/internal/session"
	"retro/internal/store"
)

// A History reads one data folder, and the transcripts of the hosts that share it.
type History struct {
	Hosts  []host.Host // first the host of the sessions that name none
	Config config.Source
	Store  store.Store
	// Progress, if set, is told how many bytes of transcripts have been read.
	Progress func(done, total int64)
	// Postpone, if set, picks logs that Digests is not to read. It gives the digest last made of each, if any.
	Postpone func(store.Log) bool
	skim     bool
}

// A Session is a past session, with the steps that its log has or would have.
// A long log comes in parts, one after another. The last has what only the transcript knows.
type Session struct {
	ID         store.ID
	Project    string
	Host       string // see [store.Info]
	Dir        string // where it started, if known
	Transcript string
	store.Part
	// Work is the front of Steps, once [session.GatherWork] has reordered them. Only Scan sets it.
	Work []session.Step
	// Earlier is the digest of what it did before a sweep, if it was resumed after one. Only Scan sets it, in the first part.
	Earlier digest.Digest

	home     string // its own project, of which Project may only share the history
	unlogged int    // how many of the last steps only its transcript has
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

// Walk visits each session in scope, or each part of it, and writes nothing. Where hooks
// captured a session its log is the record. Otherwise its steps are those of
// its log, if it was imported, and then those that only its transcript has.
// A step that several transcripts share, as forks do, goes to one of them.
// A forgotten session is not visited, and its steps go to no other.
func (h History) Walk(ctx context.Context, scope Scope, visit func(Session) error) (Coverage, error) {
	w, err := h.newWalk(visit)
	if err != nil {
		return w.coverage, err
	}
	sources, err := h.sources(scope, &w.coverage, w.census)
	if err != nil {
		return w.coverage, err
	}
	w.coverage.Looked = append(w.coverage.Looked, h.Store.Dir())
	ids, err := w.Store.Logs()
	if err != nil {
		w.coverage.Skipped = append(w.coverage.Skipped, host.SkipFile(w.Store.Dir(), err))
	}
	if err := w.logs(ctx, scope, ids, sources); err != nil {
		return w.coverage, err
	}
	if !scope.All && scope.Transcripts == "" {
		w.coverage.LeftOut = h.leftOut(scope.Root, w.census)
	}
	maxOutput := h.Config.Load(scope.Root).MaxOutput
	err = w.transcripts(ctx, sources, func(s source) host.Depth {
		isLogged := s.info.Origin == store.Live && h.Store.Session(s.id).LogSize() > 0 // so only its ids and tokens are wanted
		return host.Depth{Depth: capture.Depth{MaxOutput: maxOutput, Skim: h.skim || isLogged}}
	})
	return w.coverage, err
}

type walk struct {
	History
	visit     func(Session) error
	wanted    func(line string) bool // see [store.Session.PartAfter]
	claims    claims
	coverage  Coverage
	census    census
	forgotten store.Forgotten
}

func (h History) newWalk(visit func(Session) error) (*walk, error) {
	w := &walk{History: h, visit: visit, coverage: Coverage{Skipped: []host.Skip{}}, census: census{}}
	if err := w.claimForgotten(); err != nil {
		return w, fmt.Errorf("which sessions were forgotten is unknown: %w", err)
	}
	return w, nil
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

// logs claims the steps of the logs, and visits the sessions that have no transcript.
func (w *walk) logs(ctx context.Context, scope Scope, ids []store.ID, sources []source) error {
	ids = slices.DeleteFunc(ids, w.forgotten.Has)
	slices.Sort(ids)
	hasTranscript := map[store.ID]bool{}
	for _, s := range sources {
		hasTranscript[s.id] = true
	}
	for r := range parallel.Map(slices.Values(ids), func(id store.ID) logReading { return w.logInScope(id, scope, hasTranscript[id]) }) {
		if ctx.Err() != nil {
			break
		}
		if r.counts {
			w.census.add(r.Project, string(r.ID), time.Time{})
		}
		var seen fingerprinter
		for s, err := range w.parts(r.Session, r.err) {
			if err != nil {
				w.coverage.Skipped = append(w.coverage.Skipped, host.SkipFile("the log of "+string(r.ID), err))
				break
			}
			w.claims.add(&seen, s.Steps)
			if !hasTranscript[r.ID] && len(s.Steps) > 0 {
				if err := w.visit(s); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

// parts yields a session as logged gave it, and then with each later part of its log, until an error.
func (w *walk) parts(s Session, err error) iter.Seq2[Session, error] {
	return func(yield func(Session, error) bool) {
		for yield(s, err) && err == nil && s.More {
			s.Part, err = w.Store.Session(s.ID).PartAfter(s.Part, w.wanted)
		}
	}
}

type logReading struct {
	Session
	counts bool // its project is known, and it has no transcript to be counted by
	err    error
}

// logInScope reads a log, but not the steps of one that is another project's.
func (w *walk) logInScope(id store.ID, scope Scope, hasTranscript bool) (r logReading) {
	info, err := w.Store.Session(id).Info()
	r.counts = err == nil && !hasTranscript
	if !r.counts || scope.covers(info.Project) {
		r.Session, r.err = w.logged(id)
	}
	r.ID, r.Project = id, info.Project
	return r
}

// logged returns what the data folder has of a session, with the first part of its log.
func (w *walk) logged(id store.ID) (Session, error) {
	files := w.Store.Session(id)
	info, err := files.Info()
	if err != nil {
		return Session{}, err
	}
	first, err := files.PartAfter(store.Part{}, w.wanted)
	return Session{
		ID: id, Project: info.Project, Host: info.Host, Dir: info.Dir, Transcript: info.Transcript, Part: first,
		captured: info.Origin == store.Live || info.Origin == "" && first.End > 0,
		swept:    info.Imported+info.Swept > 0 && first.End == 0,
	}, err
}

func (w *walk) transcripts(ctx context.Context, sources []source, depth func(source) host.Depth) error {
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
	read := func(s source) reading { return reading{s, s.read(depth(s))} }
	for r := range parallel.Map(slices.Values(append(live, others...)), read) {
		if ctx.Err() != nil {
			break
		}
		if !r.forgotten {
			w.coverage.Skipped = append(w.coverage.Skipped, r.Skipped...)
		}
		if err := w.merge(r); err != nil {
			return err
		}
		done += r.Size
		if w.Progress != nil {
			w.Progress(done, total)
		}
	}
	return ctx.Err()
}

// merge joins a transcript to the session's log, and visits the session if it has any steps.
func (w *walk) merge(r reading) error {
	if r.forgotten {
		w.claims.take(r.own(r.Steps)) // it may have gone on since it was erased
		return nil
	}
	first, err := w.logged(r.id)
	isUnreadable := err != nil // logs has reported it
	if isUnreadable || first.captured && first.End == 0 && r.info.Resumed && !first.swept {
		return nil
	}
	first.Project, first.home, first.Dir, first.Transcript, first.modified = r.project, r.home, r.Dir, r.file(), r.Modified
	first.Host = r.host.HostID()
	if !r.before.IsZero() {
		r.Steps, r.Running = r.own(r.Steps), 0
	}
	var tokens callTokens
	if first.captured && first.End > 0 {
		// What precedes the capture is in no log, and is left to its earlier part, or the session that it forked from.
		tokens = tokensOf(r.Steps)
		began := first.Steps[0].Time.Add(-time.Second)
		w.claims.take(slices.DeleteFunc(r.Steps, func(step session.Step) bool { return step.Time.Before(began) }))
		r.Steps = nil
	}
	for s, err := range w.parts(first, nil) {
		if err != nil {
			break // logs has reported it
		}
		tokens.copyTo(s.Steps)
		if !s.More {
			s.goOn(w.claims.take(r.Steps), r.Running)
		}
		if len(s.Steps) > 0 {
			if err := w.visit(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// goOn adds the steps that only the transcript has, of which the last few may be running.
func (s *Session) goOn(unlogged []session.Step, running int) {
	for i := range unlogged {
		s.End++
		unlogged[i].N = s.End
	}
	s.unlogged, s.running = len(unlogged), min(running, len(unlogged))
	if len(s.Steps) == 0 {
		s.Steps = unlogged // without a copy, since this is the usual case
	} else {
		s.Steps = append(s.Steps, unlogged...)
	}
}

type reading struct {
	source
	host.Transcript
}
