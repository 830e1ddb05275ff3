package lessons

import (
	"errors"
	"os"
	"slices"
	"time"

	"retro/internal/approval"
	"retro/internal/config"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/store"
	"retro/internal/view"
	"retro/internal/workspace"
)

// publish writes all that the hook needs, so that it reads no lesson and no log.
func publish(ws workspace.Workspace, set *lesson.Set, source store.Source) error {
	project := ws.Project()
	return errors.Join(project.SaveWorst(headline(set)), project.SaveRules(set.Rules()), ws.Store.User().SaveRules(set.User.Rules()),
		project.SaveChanged(changedNotice(set)),
		noteSwitches(ws, set), publishPast(ws, set.Sessions.Digests), publishSummaries(ws, set, source, set.Sessions.ErrorOf)) // a hook may be waiting for the last
}

// noteSwitches keeps the periods in which each approved rule was off.
func noteSwitches(ws workspace.Workspace, set *lesson.Set) error {
	var err error
	if set.User.NoteSwitches(time.Time{}) { // a project with recall off is left out of their outcomes instead
		err = ws.Store.User().SaveApprovals(set.User.Approvals)
	}
	if set.NoteSwitches(recallOffSince(ws)) {
		err = errors.Join(err, ws.Project().SaveApprovals(set.Approvals))
	}
	return err
}

// recallOffSince is the earliest time from which recall is known to be off, or
// zero if it is on. Hooks obey a settings file at once, long before a server may see it.
func recallOffSince(ws workspace.Workspace) time.Time {
	if ws.Settings.Recall {
		return time.Time{}
	}
	now := ws.Now()
	if origin := ws.Settings.Origin("recall"); origin.Layer != config.Variable {
		if info, err := os.Stat(origin.Source); err == nil && info.ModTime().Before(now) {
			return info.ModTime()
		}
	}
	return now
}

// sourceOf describes the checkout's lesson files, and the person's own, as they are now.
func sourceOf(ws workspace.Workspace) store.Source {
	return approval.SourceOf(checkout(ws), append(lesson.Folders(checkout(ws), ws.Settings.Dir), lesson.Folders(ws.Store.UserLessonsDir(), "")...))
}

func publishSummaries(ws workspace.Workspace, set *lesson.Set, source store.Source, errorOf func(signature string) string) error {
	var summaries []rule.Summary
	for _, l := range set.All() {
		summary := l.Summary().Plain()
		for _, signature := range l.Signatures {
			summary.Errors = append(summary.Errors, view.Plain(errorOf(signature), 160))
		}
		summaries = append(summaries, summary)
	}
	if err := ws.Project().SaveSummaries(summaries); err != nil {
		return err
	}
	return ws.Project().SaveSource(source)
}

// publishedErrors returns the error that the summaries now give for a signature. A
// hook may have shown them already, and a failure logged since must not change that text.
func publishedErrors(ws workspace.Workspace, set *lesson.Set) (func(signature string) string, error) {
	summaries, err := ws.Project().Summaries()
	return func(signature string) string {
		for _, s := range summaries {
			if i := slices.Index(s.Signatures, signature); i >= 0 && i < len(s.Errors) {
				return s.Errors[i]
			}
		}
		return set.Sessions.ErrorOf(signature)
	}, err
}
