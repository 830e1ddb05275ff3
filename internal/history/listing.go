package history

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/parallel"
	"retro/internal/store"
)

// A Sieve rules out what a search cannot want. Its methods are called concurrently.
type Sieve interface {
	// MayBeIn is given the JSON of a whole log or transcript.
	MayBeIn(io.Reader) bool
	// MayBeInLine is given one line of JSON.
	MayBeInLine(string) bool
	// MayMatch is given the texts of one step.
	MayMatch(...string) bool
}

// A Listed is a session, as far as it is known without reading its steps.
type Listed struct {
	ID           store.ID
	Project      string
	Chronicle    string
	Began, Ended time.Time

	hasLog bool
	live   bool    // the hooks wrote its log
	source *source // nil if it has no transcript
	// barred is set if its steps may not be shown: it was forgotten or swept, or retro is off where it ran.
	barred bool
}

func (l Listed) overlaps(other Listed) bool {
	return !l.Began.After(other.Ended) && !other.Began.After(l.Ended)
}

// A Listing is the sessions in a scope, of which only some are to be read.
type Listing struct {
	Coverage

	history History
	scope   Scope
	all     []Listed // those with a transcript in the order of a walk, and then the others
}

// List finds the sessions in scope, and writes nothing.
func (h History) List(scope Scope) (*Listing, error) {
	s := &Listing{history: h, scope: scope, Coverage: Coverage{Skipped: []host.Skip{}}}
	sources, err := h.sources(scope, &s.Coverage, census{})
	if err != nil {
		return nil, err
	}
	forgotten, err := h.Store.Forgotten()
	if err != nil {
		return nil, err
	}
	s.Looked = append(s.Looked, h.Store.Dir())
	ids, err := h.Store.Logs()
	if err != nil {
		s.Skipped = append(s.Skipped, host.SkipFile(h.Store.Dir(), err))
	}
	logs := make(map[store.ID]bool, len(ids))
	for _, id := range slices.DeleteFunc(ids, forgotten.Has) {
		logs[id] = true
	}
	for i := range sources {
		id := sources[i].id
		s.all = append(s.all, Listed{ID: id, source: &sources[i], hasLog: logs[id]})
		delete(logs, id)
	}
	for _, id := range slices.Sorted(maps.Keys(logs)) {
		s.all = append(s.all, Listed{ID: id, hasLog: true})
	}
	var enabled sync.Map // by folder and project
	parallel.Each(len(s.all), func(i int) { s.describe(&s.all[i], &enabled) })
	s.all = slices.DeleteFunc(s.all, func(l Listed) bool { return l.source == nil && !scope.covers(l.Project) })
	return s, nil
}

// describe fills in what a session's Info, and the ends of its files, say of it.
func (s *Listing) describe(l *Listed, enabled *sync.Map) {
	h := s.history
	var info store.Info
	var dir, home string
	if t := l.source; t != nil {
		info, dir, home = t.info, t.Dir, t.home
		l.Project, l.Began, l.Ended, l.barred = t.project, t.Began, cmp.Or(t.before, t.ended()), t.forgotten
	} else {
		info, _ = h.Store.Session(l.ID).Info() // without it the log is of no project
		dir, home, l.Project = info.Dir, info.Project, info.Project
	}
	if l.barred || !s.scope.covers(l.Project) {
		return
	}
	if l.hasLog {
		first, last := h.Store.Session(l.ID).Span()
		l.Began = cmp.Or(l.Began, first)
		if last.After(l.Ended) {
			l.Ended = last
		}
	}
	where := [2]string{dir, home}
	isOn, known := enabled.Load(where)
	if !known {
		isOn = h.isEnabled(Session{Dir: dir, home: home})
		enabled.Store(where, isOn)
	}
	l.Chronicle, l.live = info.Chronicle, l.hasLog && info.Origin == store.Live
	l.barred = isOn == false || info.Swept > 0 || info.Imported > 0 && !l.hasLog
}

// Sessions returns those that were active at or after a time, and may be shown.
func (s *Listing) Sessions(since time.Time) []Listed {
	return slices.DeleteFunc(slices.Clone(s.all), func(l Listed) bool { return l.barred || l.Began.IsZero() || l.Ended.Before(since) })
}

// Sift visits those of the Sessions whose files pass the sieve. The steps that
// it rules out lack their text or are missing, and the numbers of those that no log has can be
// off: only [Listing.Read] gives them. Otherwise it is a Walk.
func (s *Listing) Sift(ctx context.Context, since time.Time, sieve Sieve, visit func(Session) error) error {
	h := s.history
	inLog, inTranscript := make([]bool, len(s.all)), make([]bool, len(s.all))
	parallel.Each(len(s.all), func(i int) {
		if l := s.all[i]; ctx.Err() == nil && !l.Ended.Before(since) {
			inLog[i] = l.hasLog && h.Store.Session(l.ID).LogHolds(sieve.MayBeIn)
			inTranscript[i] = l.source != nil && !l.live && l.source.mayHold(sieve.MayBeIn)
		}
	})
	var unlogged []Listed
	for i, l := range s.all {
		if inTranscript[i] {
			unlogged = append(unlogged, l)
		}
	}
	depth := host.Depth{Depth: capture.Depth{MaxOutput: h.Config.Load(s.scope.Root).MaxOutput, Wanted: sieve.MayMatch}}
	var chosen selection
	for i, l := range s.all {
		// A captured session's transcript is read only to keep its steps from its forks.
		if l.live && l.source != nil && slices.ContainsFunc(unlogged, l.overlaps) {
			inTranscript[i] = l.source.mayHold(sieve.MayBeIn)
		}
		if inLog[i] || inTranscript[i] {
			chosen.add(l, inTranscript[i] || s.scope.Transcripts != "", !l.barred)
		}
	}
	chosen.depth = func(source) host.Depth { return depth }
	chosen.wanted = sieve.MayBeInLine
	skipped, err := s.walk(ctx, chosen, visit)
	s.Skipped = append(s.Skipped, skipped...)
	return err
}

// Read visits some of the Sessions with the steps and numbers that a Walk gives
// them. Of the others it reads only those that ran at the same time, since
// only they can have the steps that a fork repeats.
func (s *Listing) Read(ctx context.Context, ids []store.ID, visit func(Session) error) error {
	var unlogged []Listed
	for _, l := range s.all {
		if l.source != nil && !l.live && slices.Contains(ids, l.ID) {
			unlogged = append(unlogged, l)
		}
	}
	var chosen selection
	for _, l := range s.all {
		isRival := slices.ContainsFunc(unlogged, func(wanted Listed) bool {
			return l.overlaps(wanted) && (l.hasLog || l.barred || !l.Began.After(wanted.Began))
		})
		if isWanted := slices.Contains(ids, l.ID); isWanted || isRival {
			chosen.add(l, isRival || s.scope.Transcripts != "", isWanted && !l.barred)
		}
	}
	whole := host.Depth{Depth: capture.Depth{MaxOutput: s.history.Config.Load(s.scope.Root).MaxOutput}}
	outline := host.Depth{Depth: capture.Depth{Wanted: func(...string) bool { return false }}}
	chosen.depth = func(t source) host.Depth {
		if chosen.shown[t.id] {
			return whole
		}
		return outline
	}
	_, err := s.walk(ctx, chosen, visit)
	return err
}

// A selection is the files that a walk reads and how, and the sessions that it visits.
type selection struct {
	logs    []store.ID
	sources []source
	shown   map[store.ID]bool
	wanted  func(line string) bool // see [store.Session.PartAfter]
	depth   func(source) host.Depth
}

func (p *selection) add(l Listed, withTranscript, shown bool) {
	if l.hasLog {
		p.logs = append(p.logs, l.ID)
	}
	if withTranscript && l.source != nil {
		p.sources = append(p.sources, *l.source)
	}
	if p.shown == nil {
		p.shown = map[store.ID]bool{}
	}
	p.shown[l.ID] = shown
}

func (s *Listing) walk(ctx context.Context, chosen selection, visit func(Session) error) ([]host.Skip, error) {
	w, err := s.history.newWalk(func(found Session) error {
		if !chosen.shown[found.ID] {
			return nil
		}
		return visit(found)
	})
	if err != nil {
		return nil, err
	}
	w.wanted = chosen.wanted
	if err = w.logs(ctx, s.scope, chosen.logs, chosen.sources); err == nil {
		err = w.transcripts(ctx, chosen.sources, chosen.depth)
	}
	return w.coverage.Skipped, err
}
