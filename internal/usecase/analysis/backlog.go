// Package analysis gives analysts their sessions, and knows what still waits for one.
package analysis

import (
	"cmp"
	"slices"

	"retro/internal/config"
	"retro/internal/digest"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
)

const (
	// minNewPrompts is how many prompts it takes to be worth reading them all again.
	minNewPrompts = 3

	// For the estimate: what the host sends an analyst besides the view, and the
	// average size of a step in the view. See docs/lessons.md.
	analystTokens, stepChars, charsPerToken = 3000, 330, 4
)

// A Backlog is what waits for an analyst.
type Backlog struct {
	ToAnalyse []ToAnalyse `json:"to_analyse" jsonschema_description:"Sessions to give an analyst each, most friction first"`
	Analysis  Analysis    `json:"analysis"`
}

// ToAnalyse is a session that has steps which no analyst has read.
type ToAnalyse struct {
	ID    string `json:"id"`
	Steps int    `json:"steps"`
}

// Analysis says what analysing the backlog takes.
type Analysis struct {
	Prompts  bool   `json:"prompts" jsonschema_description:"One more analyst should read the recent prompts"`
	Tokens   int    `json:"tokens" jsonschema_description:"Roughly what all the analysts will read"`
	Left     int    `json:"left" jsonschema_description:"More sessions, which wait for a later retro"`
	SetAside int    `json:"set_aside" jsonschema_description:"Sessions whose analysis failed three times"`
	Model    string `json:"model,omitempty" jsonschema_description:"For the analysts; if absent, the session's"`
}

// Waiting returns the backlog among the project's sessions, and among others
// that have no project and wait for a retro here.
func Waiting(settings config.Settings, progress queue.Table, digests []digest.Digest, others ...*digest.Digest) Backlog {
	const maxListed = 100
	b := Backlog{ToAnalyse: []ToAnalyse{}, Analysis: Analysis{Model: settings.Model}}
	due, setAside := Due(progress, digests, others...)
	slices.SortFunc(due, digest.MostFriction)
	chars := func(n int) int { return analystTokens*charsPerToken + min(n, settings.MaxInput, view.MaxResult) }
	total := 0
	for _, d := range view.First(due, min(cmp.Or(settings.ExtractLimit, maxListed), maxListed)) {
		steps := d.LastWork - progress.Of(store.ID(d.ID)).Analysed
		b.ToAnalyse = append(b.ToAnalyse, ToAnalyse{ID: d.ID, Steps: steps})
		total += chars(4000 + steps*stepChars)
	}
	prompts, sessions := countPrompts(digests)
	b.Analysis.Prompts = sessions > 1 && prompts-progress.Of(queue.Prompts).Analysed >= minNewPrompts
	if b.Analysis.Prompts {
		total += chars(prompts * stepChars)
	}
	b.Analysis.Left, b.Analysis.SetAside = len(due)-len(b.ToAnalyse), len(setAside)
	b.Analysis.Tokens = (total/charsPerToken + 999) / 1000 * 1000
	return b
}

// Due returns the sessions that wait for an analyst, and those that would had they not been set aside.
func Due(progress queue.Table, digests []digest.Digest, others ...*digest.Digest) (due, setAside []*digest.Digest) {
	all := slices.Clone(others)
	for i := range digests {
		all = append(all, &digests[i])
	}
	for _, d := range all {
		switch p := progress.Of(store.ID(d.ID)); {
		case !p.IsDue(d):
		case p.IsSetAside(d):
			setAside = append(setAside, d)
		default:
			due = append(due, d)
		}
	}
	return due, setAside
}

// Finish takes a result for a session, or for [queue.Prompts], and reports
// whether that now counts as analysed. It does as far as it was last shown.
func Finish(ws workspace.Workspace, id store.ID, digests []digest.Digest) (analysed bool, err error) {
	q, err := queue.Open(ws.Store, workspace.LockWait)
	if err != nil {
		return false, err
	}
	if id == queue.Prompts {
		prompts, _ := countPrompts(digests)
		return true, q.MarkAnalysed(id, ws.Root, prompts, ws.Now())
	}
	progress, err := q.Table(ws.Root)
	if err != nil {
		return false, err
	}
	before := progress.Of(id)
	shown := ws.Store.Session(id).Viewed()
	if shown <= before.Analysed {
		shown = before.Claimed // which is all that an earlier release noted of an analyst's view
	}
	if shown <= before.Analysed {
		return before.Analysed > 0, nil
	}
	if err := q.MarkAnalysed(id, ws.Root, shown, ws.Now()); err != nil {
		return false, err
	}
	due, _ := Due(progress, digests)
	if !slices.ContainsFunc(due, func(d *digest.Digest) bool { return d.ID != string(id) || d.LastWork > shown }) {
		_, err = ws.Project().TakeUnanalysed()
	}
	return true, err
}

func countPrompts(digests []digest.Digest) (prompts, sessions int) {
	for i := range digests {
		prompts += digests[i].Prompts
		if digests[i].Prompts > 0 && !digests[i].Swept {
			sessions++
		}
	}
	return prompts, sessions
}
