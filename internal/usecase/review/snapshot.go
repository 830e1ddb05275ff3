// Package review starts and finishes a retro, and lists the sessions that wait for one.
package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"retro/internal/digest"
	"retro/internal/history"
	"retro/internal/queue"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/lessons"
	"retro/internal/usecase/status"
	"retro/internal/view"
	"retro/internal/workspace"
)

const (
	// maxShown is more reports than could ever fit in a result.
	maxShown = 200
	// fewWaiting is a batch too small to fill an interview, as after a first import.
	fewWaiting = 3
	// usualSize is the bytes of a snapshot. With three lessons and their prompt, the
	// person's conversation then takes in about 20 KB.
	usualSize = 15_000
	// reportSize is what each of batch_max_sessions adds to a snapshot that may be larger than usual.
	reportSize = 1250
	// leastRoom is kept for sessions, whatever else a snapshot holds.
	leastRoom = 4000
)

// A Snapshot is the evidence for one retro.
type Snapshot struct {
	Project    string          `json:"project"`
	Today      string          `json:"today"`
	Sessions   []SessionReport `json:"sessions" jsonschema_description:"Most friction first"`
	Past       []SessionReport `json:"past" jsonschema_description:"If little waits: a few sessions from to_analyse that have signals, to ask about"`
	Summarised int             `json:"summarised" jsonschema_description:"How many more sessions the retro covers; see others"`
	Others     *Others         `json:"others,omitempty"`
	lessons.Worst
	Importable int               `json:"importable,omitempty" jsonschema_description:"Past sessions that import_history would add to a project with few logs"`
	FirstRetro bool              `json:"first_retro,omitempty" jsonschema_description:"With importable: the project has had no retro yet"`
	LeftOut    []history.LeftOut `json:"left_out,omitempty" jsonschema_description:"Other projects whose sessions may be this one's and are not counted; tell the person in one sentence"`
	Outcomes   string            `json:"outcomes,omitempty" jsonschema_description:"One line on whether accepted lessons held"`
	analysis.Backlog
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

// Start gathers the evidence from every waiting session of the project and
// from the caller's, and freezes how far the retro covers each.
func Start(ctx context.Context, ws workspace.Workspace, sessionID string) (Snapshot, error) {
	current, err := ws.Caller(sessionID)
	if err != nil {
		return Snapshot{}, err
	}
	opened, since := ws.Now(), ws.Store.LedgerEnds()
	progress, digests, err := progressAndDigests(ws, current)
	if err != nil {
		return Snapshot{}, err
	}
	snap := Snapshot{Project: ws.Root, Today: ws.Now().Format(time.DateOnly), Warnings: warnings(ws, current)}
	waiting := batchOf(progress, ws.Root, current)
	members := snap.readMembers(ws, waiting, digests)
	if len(members) < len(waiting) {
		since = store.Offsets{} // some stay waiting
	}
	batch := make([]store.Entry, len(members))
	for i, m := range members {
		batch[i] = store.Entry{ID: m.queued.ID, Project: m.queued.Project, Upto: m.upto()}
	}
	slices.SortFunc(members, func(a, b member) int { return digest.MostFriction(a.Digest, b.Digest) })
	snap.Quiet = !slices.ContainsFunc(members, member.eventful)
	shown := members[:min(ws.Settings.BatchMaxSessions, len(members), maxShown)]
	retro := ws.Store.Session(current)
	var aside sync.WaitGroup
	var batchErr error
	aside.Go(func() { snap.Git = git(ctx, ws, shown) })
	aside.Go(func() { batchErr = retro.OpenBatch(store.Batch{Opened: opened, Sessions: batch, Since: since}) })
	err = snap.addHistory(ws, progress, digests, members)
	aside.Wait()
	switch {
	case batchErr != nil:
		return Snapshot{}, batchErr
	case err != nil:
		return Snapshot{}, errors.Join(err, retro.CloseBatch()) // nobody has seen it, so nobody may mark it done
	}
	reports := make([]SessionReport, len(shown))
	for i, m := range shown {
		reports[i] = report(ws, m, current)
		snap.Quiet = snap.Quiet && reports[i].Reasons == "" && len(reports[i].Chronicle) == 0
	}
	const othersSize = 1000
	budget := min(max(usualSize, ws.Settings.BatchMaxSessions*reportSize), view.MaxResult)
	room := max(budget-view.Size(snap)-othersSize, leastRoom)
	snap.Sessions, snap.Past = fit(reports, room), []SessionReport{}
	snap.summarise(members[len(snap.Sessions):])
	if len(members) < fewWaiting {
		snap.Past = fit(past(ws, snap.ToAnalyse, digests, batch), room-view.Size(snap.Sessions))
	}
	return snap, nil
}

func warnings(ws workspace.Workspace, current store.ID) []string {
	warnings := view.Briefs(ws.Settings.Problems)
	if !ws.Settings.Enabled {
		warnings = append(warnings, "the enabled setting is off here, so no new work is being recorded")
	}
	if warning := status.CaptureWarning(ws, current); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}

// progressAndDigests reads both at once, since each is slow in a large store.
func progressAndDigests(ws workspace.Workspace, current store.ID) (progress queue.Table, digests []digest.Digest, err error) {
	var reading sync.WaitGroup
	var progressErr error
	reading.Go(func() { progress, progressErr = ws.Progress(current) })
	digests, err = ws.Digests()
	reading.Wait()
	return progress, digests, cmp.Or(progressErr, err)
}

// batchOf returns the project's waiting sessions, and the current one.
func batchOf(progress queue.Table, root string, current store.ID) []*queue.Progress {
	batch := progress.WaitingIn(root)
	if slices.ContainsFunc(batch, func(p *queue.Progress) bool { return p.Worthy.ID == current }) {
		return batch
	}
	own := progress.Of(current)
	own.Worthy = store.Entry{ID: current, Project: root}
	return append(batch, &own)
}

// readMembers returns the work of a batch, and warns of any that cannot be read.
func (snap *Snapshot) readMembers(ws workspace.Workspace, batch []*queue.Progress, digests []digest.Digest) []member {
	whole := make(map[store.ID]*digest.Digest, len(digests))
	for i := range digests {
		whole[store.ID(digests[i].ID)] = &digests[i]
	}
	members := make([]member, 0, len(batch))
	for _, p := range batch {
		if m, err := readMember(ws, p, whole[p.Worthy.ID]); err == nil {
			members = append(members, m)
		} else if len(snap.Warnings) < 20 {
			snap.Warnings = append(snap.Warnings, fmt.Sprintf("session %s stays waiting: %v", p.Worthy.ID, err))
		}
	}
	return members
}

// fit shortens the reports' lists until they all fit the budget, and only then leaves reports out.
func fit(reports []SessionReport, budget int) (shown []SessionReport) {
	for _, n := range [...]int{24, 12, 6, 3, 2, 1} {
		shown = make([]SessionReport, len(reports))
		for i, r := range reports {
			shown[i] = r.trimmed(n)
		}
		if view.Size(shown) <= budget {
			break
		}
	}
	return view.Within(shown, budget)
}

func (snap *Snapshot) summarise(rest []member) {
	snap.Summarised = len(rest)
	if len(rest) == 0 {
		return
	}
	others := &Others{}
	var total session.Counts
	from, to := rest[0].Began, rest[0].Ended
	for _, m := range rest {
		total = total.Plus(m.Counts)
		if from.IsZero() || !m.Began.IsZero() && m.Began.Before(from) {
			from = m.Began
		}
		if m.Ended.After(to) {
			to = m.Ended
		}
		if len(others.IDs) < 20 {
			others.IDs = append(others.IDs, m.ID)
		}
	}
	others.From, others.To = view.Time(from), view.Time(to)
	others.Edits, others.Writes, others.BashCalls, others.Failures = total.Edits, total.Writes, total.ShellCalls, total.Failures
	snap.Others = others
}
