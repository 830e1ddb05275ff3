package review

import (
	"cmp"
	"slices"

	"retro/internal/chronicle"
	"retro/internal/digest"
	"retro/internal/friction"
	"retro/internal/queue"
	"retro/internal/redact"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/usecase/analysis"
	"retro/internal/usecase/chronicles"
	"retro/internal/view"
	"retro/internal/workspace"
)

// A member is a session in a retro, with its work since its last one.
type member struct {
	*digest.Digest
	queued store.Entry // its worthy line, if it has one
	after  int         // the last step that needs no retro
}

// readMember reads the session's log only if the digest of all of it, which may be nil, will not do.
func readMember(ws workspace.Workspace, progress *queue.Progress, whole *digest.Digest) (member, error) {
	m := member{Digest: whole, queued: progress.Worthy, after: progress.Reviewed}
	if whole != nil {
		m.after = progress.ReviewedWith(whole.Imported)
		if m.after == 0 {
			return m, nil
		}
	}
	d, err := ws.History().Digest(m.queued.ID, m.after)
	m.Digest = &d
	if m.LastWork == 0 { // its log is gone, or it has only asked for this retro
		m.Began = cmp.Or(m.queued.Time, ws.Now())
		m.Ended = m.Began
	}
	return m, err
}

func (m member) upto() int { return max(m.Steps, m.queued.Upto) }

func (m member) eventful() bool {
	return m.queued.Reasons != "" || m.Edits+m.Writes+m.Friction() > 0 || m.Prompts > 2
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
	By    string `json:"by,omitempty" jsonschema_description:"Who stopped the call: person, rule, hook, mode or sandbox. With any but person, error is not the person's words"`
}

// report returns all that a snapshot may say of a member: see trimmed.
func report(ws workspace.Workspace, m member, current store.ID) SessionReport {
	// These were read a moment ago, and the counts stand without them.
	files := ws.Store.Session(store.ID(m.ID))
	info, _ := files.Info()
	info.Chronicle = chronicle.Follow(info.Chronicle, ws.Host.ChronicleDir(ws.Root), m.ID)
	r := SessionReport{
		ID: m.ID, IsCurrent: files.ID == current, Started: view.Time(m.Began), From: min(m.after, m.upto()) + 1, To: m.upto(),
		Edits: m.Edits, Writes: m.Writes, BashCalls: m.ShellCalls, Failures: m.Failures, Refusals: m.Refusals,
		Chronicle: chronicles.Events(files.ID, info),
	}
	var tally session.Tally
	changes, signalsIn := map[string]int{}, analysis.SignalFinder(ws, info)
	for part := range files.Parts() {
		work := session.GatherWork(view.First(part.Steps, max(m.Steps-part.Before, 0)), m.after)
		r.Task = cmp.Or(r.Task, session.Task(work))
		r.Signals = append(r.Signals, signalsIn(work)...)
		for _, step := range work {
			tally.Add(step)
			r.addFailed(step)
			if step.ChangedFile() {
				for _, path := range step.Paths {
					changes[path]++
				}
			}
		}
	}
	r.Reasons, r.FilesTouched = cmp.Or(tally.Reasons(), m.queued.Reasons), tally.Files
	slices.SortStableFunc(r.FilesTouched, func(a, b string) int { return changes[b] - changes[a] })
	return r
}

// addFailed keeps a call that failed or was refused, if it is one of the first few that differ.
func (r *SessionReport) addFailed(step session.Step) {
	const maxFailed = 4
	if !step.Outcome.IsFailure() && !step.Outcome.IsRefusal() || len(r.FailedCalls) == maxFailed {
		return
	}
	failed := FailedCall{
		Step: step.N, Call: step.Describe(120), Error: cmp.Or(session.Brief(step.Err, 160), step.Outcome.Why()), By: string(step.StoppedBy),
	}
	if !slices.ContainsFunc(r.FailedCalls, func(f FailedCall) bool { return f.Call == failed.Call }) {
		r.FailedCalls = append(r.FailedCalls, failed)
	}
}

// trimmed is the report with at most n of each of its lists.
func (r SessionReport) trimmed(n int) SessionReport {
	const maxFiles = 15
	signals, files := friction.Strongest(r.Signals, n), view.First(r.FilesTouched, min(n, maxFiles))
	for i, file := range files {
		files[i], _ = redact.Excerpt(file, 200)
	}
	r.MoreSignals, r.MoreFiles = len(r.Signals)-len(signals), len(r.FilesTouched)-len(files)
	events := chronicles.Latest(r.Chronicle, n*250)
	r.Chronicle, r.MoreEvents = events, len(r.Chronicle)-len(events)
	r.Signals, r.FilesTouched, r.FailedCalls = signals, files, view.First(r.FailedCalls, n/3)
	return r
}
