// Package retention removes the logs that nothing needs any more. It removes
// only those that it knows to be unprotected: what it cannot see, it keeps.
package retention

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/workspace"
)

const (
	day = 24 * time.Hour
	// unanalysedGrace is how many times longer a log with unread signals is kept.
	unanalysedGrace = 3
	// waitingGrace is how many times longer a log that waits for a retro is kept.
	waitingGrace = 6
	proposalLife = 30 * day
)

// Sweep removes the logs that retention no longer covers, in every project by
// that project's settings, and keeps a digest of each. It also notes what
// protects each project's logs, for a time when its folder cannot be seen.
func Sweep(ctx context.Context, ws workspace.Workspace) error {
	user, changed, err := recallUserFile(ws)
	if err != nil {
		return err
	}
	ws.Config = ws.Config.Assuming(user.Keep, user.Days)
	if ws.Store.Writable() == nil {
		err = noteVariables(ws)
		if changed {
			err = errors.Join(err, ws.Store.User().SaveProtection(user))
		}
	}
	err = errors.Join(err, sweepLogs(ctx, ws))
	if ctx.Err() != nil || ws.Store.Writable() != nil {
		return err
	}
	return errors.Join(err, ws.Store.DropLeftovers(ws.Now().Add(-proposalLife)), dropIdle(ws))
}

func sweepLogs(ctx context.Context, ws workspace.Workspace) error {
	logs, err := ws.Store.ListLogs()
	if err != nil || len(logs) == 0 {
		return err
	}
	if ws.Store.Writable() != nil && !slices.ContainsFunc(logs, func(log store.Log) bool { return ws.Now().Sub(log.Written) > day }) {
		return nil // no log is due, so there is no fault to report
	}
	unlock, err := ws.Store.Lock(store.HistoryLock, 0)
	if errors.Is(err, store.ErrBusy) {
		return nil // another sweep or an import is at work, and there will be a next time
	}
	if err != nil {
		return err
	}
	defer unlock()
	sw, err := newSweep(ctx, ws, logs)
	if sw == nil {
		return err
	}
	for _, root := range slices.Sorted(maps.Keys(sw.logs)) {
		for _, log := range sw.logs[root] {
			if ctx.Err() == nil {
				err = errors.Join(err, sw.consider(ctx, root, log))
			}
		}
	}
	if sw.retired {
		err = errors.Join(err, ws.History().DropIndexes())
	}
	return err
}

type sweep struct {
	ws       workspace.Workspace
	registry store.Registry
	progress func() (queue.Table, error)
	logs     map[string][]store.Log // by project; "" has those of none
	policies map[string]*policy
	reported []string
	retired  bool // some log
}

// newSweep sorts the logs by project, and learns what protects them. It
// returns a sweep together with an error if only some must be left alone.
func newSweep(ctx context.Context, ws workspace.Workspace, logs []store.Log) (sw *sweep, err error) {
	found, err := ws.Places().Find(project.Around(ws.WorkDir))
	if err != nil {
		return nil, err
	}
	sw = &sweep{ws: ws, logs: map[string][]store.Log{}, policies: map[string]*policy{}}
	sw.ws.Store = found.Store.At(store.Place{}) // a log is under its own project's policy, whoever shares it
	sw.registry, _ = found.Store.Registry()     // Find has read it
	sw.progress = sync.OnceValues(func() (queue.Table, error) { return ws.Progress("") })
	for _, log := range logs {
		info, infoErr := sw.ws.Store.Session(log.ID).Info()
		if infoErr == nil {
			sw.logs[info.Project] = append(sw.logs[info.Project], log)
		} else if ws.Now().Sub(log.Written) > day {
			err = errors.Join(err, infoErr) // so whose log it is, and what protects it, is unknown
		}
	}
	if len(sw.logs[ws.Root]) > 0 {
		if err := ws.Register(); err != nil {
			return nil, err
		}
	}
	for root := range sw.logs {
		if ctx.Err() == nil {
			err = errors.Join(err, sw.policy(ctx, root).err)
		}
	}
	return sw, err
}

func (sw *sweep) consider(ctx context.Context, root string, log store.Log) error {
	days := sw.ws.Now().Sub(log.Written).Hours() / 24
	p := sw.policy(ctx, root)
	if p.keeps(log.ID, days) {
		return nil
	}
	table, err := sw.progress()
	progress := table.Of(log.ID)
	age := days // as it counts against retention_days
	if progress.Waits {
		age /= waitingGrace
	}
	if err != nil || p.keeps(log.ID, age) {
		return sw.once(err)
	}
	if wanted, err := sw.isWantedElsewhere(ctx, root, log.ID, age); wanted || err != nil {
		return sw.once(err)
	}
	files := sw.ws.Store.Session(log.ID)
	info, infoErr := files.Info()
	_, steps, err := files.StepsFrom(1, 0) // which only counts them
	if err := errors.Join(infoErr, err); err != nil {
		return err
	}
	if days <= float64(unanalysedGrace*p.Days) {
		if unanalysed, err := sw.ws.History().Digest(log.ID, progress.Analysed); err != nil || unanalysed.Signals > 0 {
			return err
		}
	}
	if progress.Waits { // first, so that a kill leaves no session waiting without its log
		if err := sw.expire(progress.Worthy, steps); err != nil {
			return sw.once(err)
		}
	}
	sw.retired = true
	return sw.ws.History().Retire(log, info)
}

func (sw *sweep) expire(worthy store.Entry, steps int) error {
	q, err := queue.Open(sw.ws.Store, workspace.LockWait)
	if err != nil {
		return err
	}
	return q.Expire(worthy, steps, sw.ws.Now())
}

// once returns a fault that many logs have in common only for the first of them.
func (sw *sweep) once(err error) error {
	if err == nil || slices.Contains(sw.reported, err.Error()) {
		return nil
	}
	sw.reported = append(sw.reported, err.Error())
	return err
}

// isWantedElsewhere reports whether a log is protected on a branch that is not
// checked out, by evidence that is in no lesson's file, or by a lesson of a
// project that counts it as its own.
func (sw *sweep) isWantedElsewhere(ctx context.Context, root string, id store.ID, days float64) (bool, error) {
	citers := []string{cmp.Or(root, sw.ws.Root)}
	for _, other := range sw.registry.Sharing(sw.registry.NameOf(root)) {
		citers = append(citers, other.Root)
	}
	for _, citer := range citers {
		p := sw.policy(ctx, citer)
		branches, err := p.branches()
		if err != nil || p.cites(id) || branches.cite(id) || citer == root && branches.keep(days) {
			return true, err
		}
		cites, err := p.lessons()
		if err != nil || cites(string(id)) {
			return true, err
		}
	}
	return false, nil
}
