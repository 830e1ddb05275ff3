package lessons

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"retro/internal/approval"
	"retro/internal/config"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/session"
	"retro/internal/store"
	"retro/internal/workspace"
)

// guardTrials is how many of the latest sessions a proposed guard is tried on.
const guardTrials = 500

// publish writes all that the hook needs, so that it reads no lesson and no log.
func publish(ws workspace.Workspace, set *lesson.Set, source store.Source) error {
	project := ws.Project()
	return errors.Join(project.SaveWorst(headline(set)), project.SaveRules(set.Rules()), noteSwitches(ws, set),
		publishCommands(ws, set), publishSummaries(ws, set, source)) // a hook may be waiting for the last
}

// noteSwitches keeps the periods in which each approved rule was off.
func noteSwitches(ws workspace.Workspace, set *lesson.Set) error {
	if !set.NoteSwitches(recallOffSince(ws)) {
		return nil
	}
	return ws.Project().SaveApprovals(set.Approvals)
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

// sourceOf describes the checkout's lesson files as they are now.
func sourceOf(ws workspace.Workspace) store.Source {
	return approval.SourceOf(checkout(ws), lesson.Folders(checkout(ws), ws.Settings.Dir))
}

func publishSummaries(ws workspace.Workspace, set *lesson.Set, source store.Source) error {
	var summaries []rule.Summary
	for _, l := range set.Lessons {
		summaries = append(summaries, l.Summary().Plain())
	}
	if err := ws.Project().SaveSummaries(summaries); err != nil {
		return err
	}
	return ws.Project().SaveSource(source)
}

// publishCommands keeps the shell calls of the latest sessions, for the dialog
// to try a guard on. It reads only the logs that have changed.
func publishCommands(ws workspace.Workspace, set *lesson.Set) error {
	saved, err := ws.Project().Commands()
	if err != nil {
		return err
	}
	known := make(map[store.ID]store.Commands, len(saved))
	for _, commands := range saved {
		known[commands.Log] = commands
	}
	var latest []store.Commands
	for _, d := range slices.Backward(set.Sessions.Digests) {
		if len(set.Lessons) == 0 || len(latest) == guardTrials {
			break
		}
		if d.Swept || d.Calls == 0 {
			continue
		}
		log := ws.Store.Session(store.ID(d.ID))
		commands, ok := known[log.ID]
		if !ok || commands.Size != log.LogSize() {
			commands, err = readCommands(log)
		}
		if err != nil {
			return err
		}
		latest = append(latest, commands)
	}
	if slices.Equal(latest, saved) {
		return nil
	}
	return ws.Project().SaveCommands(latest)
}

func readCommands(log store.Session) (store.Commands, error) {
	var outlines strings.Builder
	size, _, err := log.Scan(0, func(step session.Step) {
		if outline := rule.Outline(step.Command); outline != "" {
			outlines.WriteString(outline + "\n")
		}
	})
	return store.Commands{Log: log.ID, Size: size, Outlines: outlines.String()}, err
}
