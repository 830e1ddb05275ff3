// Package retention removes the logs that nothing needs any more.
package retention

import (
	"context"
	"errors"
	"slices"
	"time"

	"retro/internal/config"
	"retro/internal/digest"
	"retro/internal/lesson"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/workspace"
)

const (
	day = 24 * time.Hour
	// unanalysedGrace is how many times longer a log with unread signals is kept.
	unanalysedGrace = 3
	proposalLife    = 30 * day
)

// Sweep removes the logs that retention no longer covers, in every project by
// that project's settings, and keeps a digest of each.
func Sweep(ctx context.Context, ws workspace.Workspace) error {
	logs, err := ws.Store.ListLogs()
	old := slices.DeleteFunc(logs, func(log store.Log) bool { return ws.Now().Sub(log.Written) <= day }) // the shortest retention
	if err != nil || len(old) == 0 {
		return err
	}
	unlock, err := ws.Store.Lock(store.HistoryLock, 0)
	if errors.Is(err, store.ErrBusy) {
		return nil // another sweep or an import is at work, and there will be a next time
	}
	if err != nil {
		return err
	}
	defer unlock()
	progress, err := ws.Progress("")
	if err != nil {
		return err
	}
	sw := sweep{ws: ws, progress: progress, policies: map[string]policy{}}
	for _, log := range old {
		if ctx.Err() != nil {
			break
		}
		err = errors.Join(err, sw.consider(log))
	}
	return errors.Join(err, ws.Store.DropLeftovers(ws.Now().Add(-proposalLife)))
}

type sweep struct {
	ws       workspace.Workspace
	progress queue.Table
	policies map[string]policy // by project
}

// A policy is what protects one project's logs.
type policy struct {
	config.Settings
	lessons *lesson.Dir
}

// policy of a session with no project is the person's own settings, and the lessons here.
func (sw sweep) policy(root string) policy {
	p, known := sw.policies[root]
	if known {
		return p
	}
	p.Settings = sw.ws.Config.Load(root)
	if root == "" {
		p.lessons = lesson.Open(sw.ws.Root, sw.ws.Settings.Dir)
	} else {
		p.lessons = lesson.Open(root, p.Dir)
	}
	sw.policies[root] = p
	return p
}

func (sw sweep) consider(log store.Log) error {
	progress := sw.progress.Of(log.ID)
	if progress.Waits {
		return nil
	}
	files := sw.ws.Store.Session(log.ID)
	info, err := files.Info()
	if err != nil {
		return err // so whose log it is, and what protects it, is unknown
	}
	p := sw.policy(info.Project)
	days := sw.ws.Now().Sub(log.Written).Hours() / 24
	// A settings file that cannot be read may be the one that says to keep them.
	if p.KeepSessions || len(p.Problems) > 0 || days <= float64(p.RetentionDays) || p.lessons.Cites(string(log.ID)) {
		return nil
	}
	steps, err := files.Steps()
	if err != nil {
		return err
	}
	if days <= float64(unanalysedGrace*p.RetentionDays) && digest.Of(string(log.ID), steps, progress.Analysed).Signals > 0 {
		return nil
	}
	return sw.ws.History().Retire(log, info, steps)
}
