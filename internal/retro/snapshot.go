package retro

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/view"
)

// A Snapshot is the evidence for one retro.
type Snapshot struct {
	Project    string          `json:"project"`
	Today      string          `json:"today"`
	Sessions   []SessionReport `json:"sessions" jsonschema_description:"Most friction first"`
	Summarised int             `json:"summarised" jsonschema_description:"How many more sessions the retro covers; see others"`
	Others     *Others         `json:"others,omitempty"`
	Git        Git             `json:"git"`
	Quiet      bool            `json:"quiet" jsonschema_description:"Nothing happened that is worth asking about"`
	Warnings   []string        `json:"warnings"`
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
	members, err := s.members(current)
	if err != nil {
		return Snapshot{}, err
	}
	settings := s.settings()
	snap := Snapshot{Project: s.root, Today: s.now().Format("2006-01-02"), Warnings: first(settings.Problems, 10)}
	if !settings.Enabled {
		snap.Warnings = append(snap.Warnings, "the enabled setting is off here, so no new work is being recorded")
	}

	var stretches []stretch
	var batch []store.Entry
	for _, m := range members {
		st, err := s.readStretch(m)
		if err != nil {
			if len(snap.Warnings) < 20 {
				snap.Warnings = append(snap.Warnings, fmt.Sprintf("session %s stays waiting: %v", m.ID, err))
			}
			continue
		}
		stretches = append(stretches, st)
		batch = append(batch, store.Entry{ID: m.ID, Project: m.Project, Upto: st.upto})
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Or(b.friction()-a.friction(), b.ended.Compare(a.ended)) })
	snap.Quiet = !slices.ContainsFunc(stretches, stretch.eventful)

	shown := stretches[:min(settings.BatchMaxSessions, len(stretches))]
	snap.Git = s.git(ctx, shown)
	snap.show(stretches, len(shown), func(st stretch) SessionReport { return s.report(st, current) })
	return snap, s.store.OpenBatch(current, s.now(), batch)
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

// show reports the first n stretches, or as many as fit, and sums up the rest.
func (snap *Snapshot) show(stretches []stretch, n int, report func(stretch) SessionReport) {
	const othersSize = 3000
	snap.Sessions = []SessionReport{}
	room := maxResult - view.Size(snap) - othersSize
	for _, st := range stretches[:n] {
		r := report(st)
		if room -= view.Size(r) + 1; room < 0 {
			break
		}
		snap.Sessions = append(snap.Sessions, r)
	}
	rest := stretches[len(snap.Sessions):]
	if snap.Summarised = len(rest); len(rest) == 0 {
		return
	}
	others := &Others{}
	from, to := rest[0].began, rest[0].ended
	for _, st := range rest {
		others.Edits += st.tally.Edits
		others.Writes += st.tally.Writes
		others.BashCalls += st.tally.ShellCalls
		others.Failures += st.tally.Failures
		if from.IsZero() || !st.began.IsZero() && st.began.Before(from) {
			from = st.began
		}
		if st.ended.After(to) {
			to = st.ended
		}
		if len(others.IDs) < 20 {
			others.IDs = append(others.IDs, string(st.ID))
		}
	}
	others.From, others.To = timeText(from), timeText(to)
	snap.Others = others
}
