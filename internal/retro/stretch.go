package retro

import (
	"cmp"
	"slices"

	"retro/internal/chronicle"
	"retro/internal/friction"
	"retro/internal/history"
	"retro/internal/queue"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/store"
)

// A stretch is a session's work since its last retro.
type stretch struct {
	*history.Digest
	queued queue.Session
}

// readStretch reads the session's log only if the digest of all of it will not do.
func (s *Service) readStretch(m queue.Session, whole *history.Digest) (stretch, error) {
	if whole != nil {
		if m.After = max(m.After, whole.Imported); m.After == 0 {
			return stretch{whole, m}, nil
		}
	}
	steps, err := s.store.Steps(m.ID)
	d := history.Summarise(m.ID, steps, m.After)
	if d.LastWork == 0 { // its log is gone, or it has only asked for this retro
		d.Began = cmp.Or(m.Time, s.now())
		d.Ended = d.Began
	}
	return stretch{&d, m}, err
}

func (st stretch) upto() int { return max(st.Steps, st.queued.Upto) }

func (st stretch) eventful() bool {
	return st.queued.Reasons != "" || st.Edits+st.Writes+st.Friction() > 0 || st.Prompts > 2
}

// A SessionReport is one session's part in a snapshot.
type SessionReport struct {
	ID           string            `json:"id"`
	IsCurrent    bool              `json:"is_current"`
	Started      string            `json:"started"`
	Task         string            `json:"task" jsonschema_description:"The first thing the person asked for"`
	Reasons      string            `json:"reasons"`
	From         int               `json:"from" jsonschema_description:"The first step that this retro covers"`
	To           int               `json:"to"`
	Edits        int               `json:"edits"`
	Writes       int               `json:"writes"`
	BashCalls    int               `json:"bash_calls"`
	Failures     int               `json:"failures"`
	Refusals     int               `json:"refusals"`
	Signals      []friction.Signal `json:"signals"`
	MoreSignals  int               `json:"more_signals,omitempty"`
	Chronicle    []chronicle.Event `json:"chronicle" jsonschema_description:"What the agent noted at the time; the latest"`
	MoreEvents   int               `json:"more_events,omitempty"`
	FilesTouched []string          `json:"files_touched" jsonschema_description:"Those changed most often come first"`
	MoreFiles    int               `json:"more_files,omitempty"`
	FailedCalls  []FailedCall      `json:"failed_calls" jsonschema_description:"The first few calls that failed or were refused"`
}

// A FailedCall is a call that failed or was refused.
type FailedCall struct {
	Step  int    `json:"step"`
	Call  string `json:"call"`
	Error string `json:"error"`
}

// report returns all that a snapshot may say of a stretch: see trimmed.
func (s *Service) report(st stretch, current store.ID) SessionReport {
	const maxFailed = 4
	steps, _ := s.store.Steps(st.ID) // it was read a moment ago, and the counts stand without it
	work := session.Work(steps[:min(len(steps), st.Steps)], st.queued.After)
	tally := session.Count(work)
	r := SessionReport{
		ID: string(st.ID), IsCurrent: st.ID == current, Started: timeText(st.Began), Reasons: cmp.Or(tally.Reasons(), st.queued.Reasons),
		From: min(st.queued.After, st.upto()) + 1, To: st.upto(),
		Edits: st.Edits, Writes: st.Writes, BashCalls: st.ShellCalls, Failures: st.Failures, Refusals: st.Refusals,
		Task: session.Task(work), Signals: s.signals(st.ID, work), Chronicle: s.events(st.ID), FilesTouched: tally.Files,
	}
	changes := map[string]int{}
	for _, step := range work {
		switch {
		case step.ChangedFile():
			changes[step.Path()]++
		case (step.Outcome.IsFailure() || step.Outcome.IsRefusal()) && len(r.FailedCalls) < maxFailed:
			failed := FailedCall{step.N, step.Describe(120), cmp.Or(session.Brief(step.Err, 160), step.Outcome.Why())}
			if !slices.ContainsFunc(r.FailedCalls, func(f FailedCall) bool { return f.Call == failed.Call }) {
				r.FailedCalls = append(r.FailedCalls, failed)
			}
		}
	}
	slices.SortStableFunc(r.FilesTouched, func(a, b string) int { return changes[b] - changes[a] })
	return r
}

func (s *Service) signals(id store.ID, work []session.Step) []friction.Signal {
	return friction.Find(work, s.History().Instructions(s.root, s.store.Info(id).Dir, work)).Signals
}

// trimmed is the report with at most n of each of its lists.
func (r SessionReport) trimmed(n int) SessionReport {
	const maxFiles = 15
	signals, files := friction.Strongest(r.Signals, n), first(r.FilesTouched, min(n, maxFiles))
	for i, file := range files {
		files[i], _ = redact.Excerpt(file, 200)
	}
	r.MoreSignals, r.MoreFiles = len(r.Signals)-len(signals), len(r.FilesTouched)-len(files)
	events := latestEvents(r.Chronicle, n*250)
	r.Chronicle, r.MoreEvents = events, len(r.Chronicle)-len(events)
	r.Signals, r.FilesTouched, r.FailedCalls = signals, files, first(r.FailedCalls, n/3)
	return r
}
