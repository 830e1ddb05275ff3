package retro

import (
	"context"
	"slices"

	"retro/internal/config"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/host"
	"retro/internal/lesson"
	"retro/internal/store"
	"retro/internal/view"
)

// fewLogs is the number of logged sessions below which an import is worth offering.
const fewLogs = 10

// Host is the host that the service runs in.
func (s *Service) Host() host.Host { return s.host }

// Root is the project's root.
func (s *Service) Root() string { return s.root }

// History is the past sessions that the service can reach.
func (s *Service) History() history.History {
	return history.History{Host: s.host, Config: s.config, Store: s.store}
}

// Import imports the project's transcripts, and names only the first of what it skipped.
func (s *Service) Import(ctx context.Context) (history.Imported, error) {
	done, err := s.History().Import(ctx, history.Scope{Root: s.root}, s.now())
	done.Skipped = first(done.Skipped, 20)
	return done, err
}

// A Recurring failure, with the lesson that is about it.
type Recurring struct {
	friction.Recurring
	Lesson       string        `json:"lesson,omitempty"`
	LessonStatus lesson.Status `json:"lesson_status,omitempty"`
}

func (r Recurring) isSettled() bool {
	return r.LessonStatus.IsDecided()
}

// addHistory adds what a snapshot says of the whole project, and not just of its batch.
func (s *Service) addHistory(snap *Snapshot, settings config.Settings, digests []history.Digest, stretches []stretch) (err error) {
	if len(digests) < fewLogs {
		snap.Importable = s.History().Importable(s.root)
	}
	var unowned []*history.Digest
	for _, st := range stretches {
		if st.Project == "" && st.queued.Project == "" {
			unowned = append(unowned, st.Digest)
		}
	}
	if snap.Backlog, err = s.backlog(settings, digests, unowned...); err != nil {
		return err
	}
	return s.withBook(settings, digests, func(b *book) error {
		b.review()
		snap.Outcomes, snap.Recurring = b.outcomes(), b.worst()
		snap.Warnings = append(snap.Warnings, briefs(b.problems)...)
		return nil
	})
}

// worst returns the first few recurring failures. Those that the person has
// settled, by accepting or rejecting a lesson, come after those they have not.
func (b *book) worst() []Recurring {
	const most, budget = 8, 7000
	var open, settled []Recurring
	if b.recurring == nil {
		b.recurring = history.Recurring(b.Past.Digests)
	}
	for _, found := range first(b.recurring, 100) {
		r := Recurring{Recurring: found}
		r.Evidence = first(r.Evidence, 3)
		if l := b.WithSignature(r.Signatures()...); l != nil {
			r.Lesson, r.LessonStatus = l.ID, l.Status
		}
		if r.isSettled() {
			settled = append(settled, r)
		} else {
			open = append(open, r)
		}
	}
	kept := first(append(open, settled...), most)
	for view.Size(kept) > budget {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// past reports on the first few sessions to be analysed that show friction and are not in the batch.
func (s *Service) past(due []ToAnalyse, digests []history.Digest, batch []store.Entry) []SessionReport {
	const most = 4
	reports := []SessionReport{}
	for _, next := range due {
		id := store.ID(next.ID)
		i := slices.IndexFunc(digests, func(d history.Digest) bool { return d.ID == id })
		if i >= 0 && digests[i].Signals > 0 && len(reports) < most && !slices.ContainsFunc(batch, func(e store.Entry) bool { return e.ID == id }) {
			reports = append(reports, s.report(stretch{Digest: &digests[i]}, "").trimmed(4))
		}
	}
	return reports
}
