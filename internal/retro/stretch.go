package retro

import (
	"cmp"
	"slices"
	"time"

	"retro/internal/queue"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/store"
)

// A stretch is a session's work since its last retro.
type stretch struct {
	queue.Session
	upto         int
	began, ended time.Time
	tally        session.Tally
	prompts      int
	work         []session.Step
}

func (s *Service) readStretch(m queue.Session) (stretch, error) {
	steps, err := s.store.Steps(m.ID)
	st := stretch{Session: m, upto: max(len(steps), m.Upto), work: session.Work(steps, m.After), began: m.Time, ended: m.Time}
	st.tally = session.Count(st.work)
	for _, step := range st.work {
		if step.Kind == session.Prompt {
			st.prompts++
		}
	}
	if len(st.work) > 0 {
		byTime := func(a, b session.Step) int { return a.Time.Compare(b.Time) }
		st.began, st.ended = slices.MinFunc(st.work, byTime).Time, slices.MaxFunc(st.work, byTime).Time
	} else if st.ended.IsZero() { // the current session, which has only asked for this retro
		st.began, st.ended = s.now(), s.now()
	}
	return st, err
}

func (st stretch) friction() int { return st.tally.Failures + st.tally.Refusals }

func (st stretch) eventful() bool {
	t := st.tally
	return st.Reasons != "" || t.Reasons() != "" || t.Edits+t.Writes+st.friction() > 0 || st.prompts > 2
}

// A SessionReport is one session's part in a snapshot.
type SessionReport struct {
	ID           string       `json:"id"`
	IsCurrent    bool         `json:"is_current"`
	Started      string       `json:"started"`
	Task         string       `json:"task" jsonschema_description:"The first thing the person asked for"`
	Reasons      string       `json:"reasons"`
	From         int          `json:"from" jsonschema_description:"The first step that this retro covers"`
	To           int          `json:"to"`
	Edits        int          `json:"edits"`
	Writes       int          `json:"writes"`
	BashCalls    int          `json:"bash_calls"`
	Failures     int          `json:"failures"`
	Refusals     int          `json:"refusals"`
	FilesTouched []string     `json:"files_touched" jsonschema_description:"The 15 that were changed most often"`
	MoreFiles    int          `json:"more_files,omitempty"`
	FailedCalls  []FailedCall `json:"failed_calls" jsonschema_description:"The first few calls that failed or were refused"`
}

// A FailedCall is a call that failed or was refused.
type FailedCall struct {
	Step  int    `json:"step"`
	Call  string `json:"call"`
	Error string `json:"error"`
}

func (s *Service) report(st stretch, current store.ID) SessionReport {
	const maxFiles, maxFailed = 15, 4
	t := st.tally
	r := SessionReport{
		ID: string(st.ID), IsCurrent: st.ID == current, Started: timeText(st.began), Reasons: cmp.Or(t.Reasons(), st.Reasons),
		From: min(st.After, st.upto) + 1, To: st.upto,
		Edits: t.Edits, Writes: t.Writes, BashCalls: t.ShellCalls, Failures: t.Failures, Refusals: t.Refusals,
		MoreFiles: max(len(t.Files)-maxFiles, 0), FailedCalls: []FailedCall{},
	}
	changes := map[string]int{}
	for _, step := range st.work {
		switch {
		case step.Kind == session.Prompt && r.Task == "":
			r.Task = session.Brief(step.Text, 200)
		case step.ChangedFile():
			changes[step.Path()]++
		case (step.Outcome.IsFailure() || step.Outcome.IsRefusal()) && len(r.FailedCalls) < maxFailed:
			failed := FailedCall{step.N, step.Describe(120), cmp.Or(session.Brief(step.Err, 160), step.Outcome.Why())}
			if !slices.ContainsFunc(r.FailedCalls, func(f FailedCall) bool { return f.Call == failed.Call }) {
				r.FailedCalls = append(r.FailedCalls, failed)
			}
		}
	}
	files := slices.Clone(t.Files)
	slices.SortStableFunc(files, func(a, b string) int { return changes[b] - changes[a] })
	r.FilesTouched = first(files, maxFiles)
	for i, file := range r.FilesTouched {
		r.FilesTouched[i], _ = redact.Excerpt(file, 200)
	}
	return r
}
