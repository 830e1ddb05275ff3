package lessons

import (
	"cmp"
	"context"
	"errors"

	"retro/internal/approval"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/view"
	"retro/internal/workspace"
)

// Decided is the outcome of the person's decisions.
type Decided struct {
	Lessons []DecidedLesson `json:"lessons" jsonschema_description:"The first 200"`
	Note    string          `json:"note,omitempty"`
}

// A DecidedLesson is a lesson's new status.
type DecidedLesson struct {
	ID      string `json:"id"`
	Status  string `json:"status"`
	Recalls bool   `json:"recalls,omitempty" jsonschema_description:"Its advice now follows the failure"`
	Guards  bool   `json:"guards,omitempty"`
	Rule    string `json:"rule,omitempty" jsonschema_description:"What its rule now does. A shell rule starts with the next session"`
	Scope   string `json:"scope"`
	Created string `json:"created,omitempty" jsonschema_description:"The file that retro wrote from text"`
}

// Decide applies the decisions, once the person has approved them.
func Decide(ctx context.Context, ws workspace.Workspace, change approval.Lessons, shown string) (result Decided, err error) {
	digests, err := ws.Digests()
	if err != nil {
		return result, err
	}
	// The text must be that of the lessons as they are now, both when it is shown and when it is acted on.
	source := sourceOf(ws)
	refresh := func(set *lesson.Set) error {
		for _, d := range change.Decisions {
			if err := cmp.Or(set.Dir.Blocked(d.ID), set.User.Dir.Blocked(d.ID)); err != nil {
				return err
			}
		}
		errorOf, err := publishedErrors(ws, set)
		return errors.Join(err, publishSummaries(ws, set, source, errorOf))
	}
	if err := locked(ws, func() error { return refresh(Read(ws, digests)) }); err != nil {
		return result, err
	}
	approved, err := approval.Request{Store: ws.Store, Root: ws.Root, Change: change, Shown: shown}.Ask(ctx, ws.Host)
	if err != nil {
		return result, err
	}
	err = update(ws, digests, func(set *lesson.Set) error {
		if err := refresh(set); err != nil {
			return err
		}
		return approved.Write(func() error { return result.apply(ws, set, change.Decisions) })
	})
	result.Lessons = view.First(result.Lessons, 200)
	if !ws.Settings.Recall {
		result.Note = "The recall setting is off, so no advice is given and no rule or guard acts."
	}
	return result, err
}

func (result *Decided) apply(ws workspace.Workspace, set *lesson.Set, decisions []rule.Decision) error {
	for _, d := range decisions {
		l, err := set.Decide(d, isTracked)
		var created string
		if err == nil && d.Decision == rule.Accept && d.Text != "" {
			created = l.Proposal.Target
			err = approval.NewFile{Path: created, Text: d.Text}.Write(checkout(ws))
		}
		if err != nil {
			return errors.Join(err, errors.New("the decisions before it were saved, and are safe to repeat"))
		}
		approved, acts := set.Approved(l)
		result.Lessons = append(result.Lessons, DecidedLesson{
			ID: l.ID, Status: string(l.Status), Recalls: acts && len(approved.Signatures) > 0, Guards: acts && approved.Guard != "",
			Rule: approved.Spec.String(), Scope: cmp.Or(l.Summary().Scope, rule.ProjectScope), Created: created,
		})
	}
	// Last, so that a kill leaves a lesson off and offered again, never on unasked.
	return saveApprovals(ws, set)
}

func saveApprovals(ws workspace.Workspace, set *lesson.Set) error {
	if len(set.User.Approvals) > 0 || !ws.Store.User().ApprovedAt().IsZero() {
		if err := ws.Store.User().SaveApprovals(set.User.Approvals); err != nil {
			return err
		}
	}
	return ws.Project().SaveApprovals(set.Approvals)
}
