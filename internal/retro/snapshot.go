package retro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"retro/internal/config"
	"retro/internal/history"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/view"
)

const (
	// maxShown is more reports than could ever fit in a result.
	maxShown = 200
	// fewWaiting is a batch too small to fill an interview, as after a first import.
	fewWaiting = 3
)

// A Snapshot is the evidence for one retro.
type Snapshot struct {
	Project    string          `json:"project"`
	Today      string          `json:"today"`
	Sessions   []SessionReport `json:"sessions" jsonschema_description:"Most friction first"`
	Past       []SessionReport `json:"past" jsonschema_description:"If little waits: a few sessions from to_analyse that have signals, to ask about"`
	Summarised int             `json:"summarised" jsonschema_description:"How many more sessions the retro covers; see others"`
	Others     *Others         `json:"others,omitempty"`
	Recurring  []Recurring     `json:"recurring" jsonschema_description:"Failures seen in two or more of the project's sessions, waiting or not, worst first"`
	Importable int             `json:"importable,omitempty" jsonschema_description:"Past sessions that import_history would add to a project with few logs"`
	Outcomes   string          `json:"outcomes,omitempty" jsonschema_description:"One line on whether accepted lessons held"`
	Backlog
	Git      Git      `json:"git"`
	Quiet    bool     `json:"quiet" jsonschema_description:"Nothing happened that is worth asking about"`
	Warnings []string `json:"warnings"`
}

// Others sums up the sessions that a snapshot does not show in full.
type Others struct {
	From      string   `json:"from"`
	To        string   `json:"to"`
	Edits     int      `json:"edits"`
	Writes    int      `json:"writes"`
	BashCalls int      `json:"bash_calls"`
	Failures  int      `json:"failures"`
	IDs       []string `json:"ids" jsonschema_description:"The first 20"`
}

// Snapshot gathers the evidence from every waiting session of the project and
// from the caller's, and freezes how far the retro covers each.
func (s *Service) Snapshot(ctx context.Context, sessionID string) (Snapshot, error) {
	current, err := s.caller(sessionID)
	if err != nil {
		return Snapshot{}, err
	}
	members, digests, err := s.withDigests(func() ([]queue.Session, error) { return s.members(current) })
	if err != nil {
		return Snapshot{}, err
	}
	settings := s.settings()
	snap := Snapshot{Project: s.root, Today: s.now().Format(time.DateOnly), Warnings: s.warnings(settings, current)}
	stretches := s.stretches(members, digests, &snap)
	batch := make([]store.Entry, len(stretches))
	for i, st := range stretches {
		batch[i] = store.Entry{ID: st.ID, Project: st.queued.Project, Upto: st.upto()}
	}
	slices.SortFunc(stretches, func(a, b stretch) int { return history.MostFriction(a.Digest, b.Digest) })
	snap.Quiet = !slices.ContainsFunc(stretches, stretch.eventful)
	shown := stretches[:min(settings.BatchMaxSessions, len(stretches), maxShown)]
	var aside sync.WaitGroup
	var batchErr error
	aside.Go(func() { snap.Git = s.git(ctx, shown) })
	aside.Go(func() { batchErr = s.store.OpenBatch(current, s.now(), batch) })
	err = s.addHistory(&snap, settings, digests, stretches)
	switch aside.Wait(); {
	case batchErr != nil:
		return Snapshot{}, batchErr
	case err != nil:
		return Snapshot{}, errors.Join(err, s.store.CloseBatch(current)) // nobody has seen it, so nobody may mark it done
	}
	reports := make([]SessionReport, len(shown))
	for i, st := range shown {
		reports[i] = s.report(st, current)
		snap.Quiet = snap.Quiet && reports[i].Reasons == "" && len(reports[i].Chronicle) == 0
	}
	if snap.Past = []SessionReport{}; len(stretches) < fewWaiting {
		snap.Past = s.past(snap.ToAnalyse, digests, batch)
	}
	snap.show(reports)
	snap.summarise(stretches[len(snap.Sessions):])
	return snap, nil
}

// stretches returns the members' work, and warns of any that cannot be read.
func (s *Service) stretches(members []queue.Session, digests []history.Digest, snap *Snapshot) []stretch {
	whole := make(map[store.ID]*history.Digest, len(digests))
	for i := range digests {
		whole[digests[i].ID] = &digests[i]
	}
	stretches := make([]stretch, 0, len(members))
	for _, m := range members {
		if st, err := s.readStretch(m, whole[m.ID]); err == nil {
			stretches = append(stretches, st)
		} else if len(snap.Warnings) < 20 {
			snap.Warnings = append(snap.Warnings, fmt.Sprintf("session %s stays waiting: %v", m.ID, err))
		}
	}
	return stretches
}

func (s *Service) warnings(settings config.Settings, current store.ID) []string {
	warnings := briefs(settings.Problems)
	if !settings.Enabled {
		warnings = append(warnings, "the enabled setting is off here, so no new work is being recorded")
	}
	if warning := s.captureWarning(current); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}

// withDigests reads the queue and the project's digests at once, since each is slow in a large store.
func (s *Service) withDigests(readQueue func() ([]queue.Session, error)) (waiting []queue.Session, digests []history.Digest, err error) {
	var reading sync.WaitGroup
	var queueErr error
	reading.Go(func() { waiting, queueErr = readQueue() })
	digests, err = s.History().Digests(s.root)
	reading.Wait()
	return waiting, digests, cmp.Or(queueErr, err)
}

// members returns the project's waiting sessions and the current one.
func (s *Service) members(current store.ID) ([]queue.Session, error) {
	q, err := s.queue(current)
	if err != nil {
		return nil, err
	}
	members, err := q.WaitingIn(s.root)
	if err != nil || slices.ContainsFunc(members, func(m queue.Session) bool { return m.ID == current }) {
		return members, err
	}
	after, _, err := q.Covered(current)
	return append(members, queue.Session{Entry: store.Entry{ID: current, Project: s.root}, After: after}), err
}

// show shortens the reports' lists until they all fit, and only then leaves reports out.
func (snap *Snapshot) show(reports []SessionReport) {
	const othersSize = 3000
	budget := maxResult - view.Size(snap) - othersSize
	for _, n := range [...]int{24, 12, 6, 3, 1} {
		room := budget
		snap.Sessions = []SessionReport{}
		for _, r := range reports {
			r = r.trimmed(n)
			if room -= view.Size(r) + 1; room < 0 {
				break
			}
			snap.Sessions = append(snap.Sessions, r)
		}
		if room >= 0 {
			return
		}
	}
}

func (snap *Snapshot) summarise(rest []stretch) {
	if snap.Summarised = len(rest); len(rest) == 0 {
		return
	}
	others := &Others{}
	from, to := rest[0].Began, rest[0].Ended
	for _, st := range rest {
		others.Edits += st.Edits
		others.Writes += st.Writes
		others.BashCalls += st.ShellCalls
		others.Failures += st.Failures
		if from.IsZero() || !st.Began.IsZero() && st.Began.Before(from) {
			from = st.Began
		}
		if st.Ended.After(to) {
			to = st.Ended
		}
		if len(others.IDs) < 20 {
			others.IDs = append(others.IDs, string(st.ID))
		}
	}
	others.From, others.To = timeText(from), timeText(to)
	snap.Others = others
}
