package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"retro/internal/capture"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

// A Catalogue is every session that the data folder or a host knows of.
type Catalogue struct {
	// Projects has the root of each session's own project, or "".
	Projects map[store.ID]string

	history History
	stored  []source // oldest first, and then the earlier parts
}

// Catalogue lists the sessions, and writes nothing. Those whose folder is gone are root's if they lay in it.
func (h History) Catalogue(root string) (Catalogue, error) {
	h.Store = h.Store.At(store.Place{})
	projects, err := h.Store.Inventory()
	c := Catalogue{Projects: projects, history: h}
	if err != nil {
		return c, err
	}
	owners := h.owners(root)
	for _, stored := range h.archived("").sessions { // what cannot be listed cannot be imported either
		if id, err := store.ParseID(stored.ID); err == nil {
			info, _ := h.Store.Session(id).Info() // Inventory has read what it could of a damaged one
			c.stored = append(c.stored, source{stored: stored, id: id, info: info})
			projects[id] = cmp.Or(projects[id], owners.of(stored))
		}
	}
	for _, s := range h.earlierParts(c.stored) {
		c.stored, projects[s.id] = append(c.stored, s), projects[store.ID(s.ID)]
	}
	return c, nil
}

// WithEarlier returns a session's id, and that which its earlier part has or would have.
func WithEarlier(id store.ID) []store.ID { return []store.ID{id, id + earlierSuffix} }

// MarkForgotten bars the sessions from every later import and scan, and their
// steps from the forks that repeat them. Hold the history lock.
func (c Catalogue) MarkForgotten(ctx context.Context, ids []store.ID) error {
	f := forgetter{Catalogue: c, sources: map[store.ID]source{}, going: map[store.ID]bool{}}
	for _, s := range c.stored {
		f.sources[s.id] = s
	}
	for _, id := range ids {
		f.going[id] = true
	}
	for _, id := range ids {
		if err := cmp.Or(ctx.Err(), f.mark(id)); err != nil {
			return err
		}
	}
	return nil
}

type forgetter struct {
	Catalogue
	sources map[store.ID]source
	going   map[store.ID]bool
}

func (f forgetter) mark(id store.ID) error {
	files := f.history.Store.Session(id)
	logged, err := files.Steps()
	if err != nil {
		return err
	}
	s, hasTranscript := f.sources[id]
	own := fingerprintsOf(logged)
	if !hasTranscript {
		addWords(own, logged)
		return files.MarkForgotten(slices.Collect(maps.Keys(own)))
	}
	maps.Copy(own, fingerprintsOf(s.skim()))
	parents, forks := f.relatives(s)
	for _, parent := range parents {
		for inherited := range fingerprintsOf(parent.skim()) {
			delete(own, inherited)
		}
	}
	err = files.MarkForgotten(slices.Collect(maps.Keys(own)))
	for _, fork := range forks {
		var seen fingerprinter
		err = errors.Join(err, f.history.Store.Session(fork.id).EraseSteps(func(step session.Step) bool {
			return step.ID != "" && own[seen.next(step)]
		}))
	}
	return err
}

func (s source) skim() []session.Step {
	return s.own(s.read(host.Depth{Depth: capture.Depth{Skim: true}}).Steps)
}

// relatives returns the sessions that stay and were under way when s began,
// which it may have forked from, and those that may be its forks and were imported.
func (f forgetter) relatives(s source) (parents, forks []source) {
	for _, other := range f.stored {
		switch {
		case f.going[other.id] || other.ID == s.ID || other.host.HostID() != s.host.HostID():
		case byAge(other, s) < 0:
			if !other.Modified.Before(s.Began) {
				parents = append(parents, other)
			}
		case !s.Modified.Before(other.Began) && f.history.wasImported(other.id):
			forks = append(forks, other)
		}
	}
	return parents, forks
}

func (h History) wasImported(id store.ID) bool {
	info, err := h.Store.Session(id).StoredInfo()
	return err == nil && (info.Origin == store.Imported || info.Imported > 0)
}

// sortAroundForgotten puts each forgotten session after its parent and before its
// forks, even if either went on later, so that it keeps only its own steps from them.
func sortAroundForgotten(sources []source) {
	began := map[time.Time]bool{}
	for _, s := range sources {
		if s.forgotten {
			began[s.Began] = true
		}
	}
	if len(began) == 0 {
		return
	}
	slices.SortStableFunc(sources, func(a, b source) int {
		if began[a.Began] {
			return byAge(a, b)
		}
		return a.Began.Compare(b.Began)
	})
}

// byAge puts a session before its forks. A fork begins with its parent's first record, but in a younger file.
func byAge(a, b source) int {
	switch order := a.Began.Compare(b.Began); {
	case order != 0:
		return order
	case b.info.Forked && !a.info.Forked:
		return -1
	case a.info.Forked && !b.info.Forked:
		return 1
	}
	return cmp.Or(project.Born(a.file()).Compare(project.Born(b.file())), a.Modified.Compare(b.Modified), cmp.Compare(a.Size, b.Size))
}

func fingerprintsOf(steps []session.Step) map[uint64]bool {
	var seen fingerprinter
	all := make(map[uint64]bool, len(steps))
	for _, step := range steps {
		all[seen.next(step)] = true
	}
	return all
}

// addWords adds the messages that the hooks logged. Those have no id, and a transcript's time for them may differ a little.
func addWords(to map[uint64]bool, logged []session.Step) {
	const leeway = int64(2) // seconds
	for _, step := range logged {
		for later := -leeway; later <= leeway && step.ID == "" && step.Text != ""; later++ {
			to[wordsAt(step, later)] = true
		}
	}
}

// IsEarlier reports whether an id is that of a session's earlier part.
func IsEarlier(id store.ID) bool { return strings.HasSuffix(string(id), earlierSuffix) }
