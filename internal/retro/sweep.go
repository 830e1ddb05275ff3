package retro

import (
	"context"
	"errors"
	"time"

	"retro/internal/config"
	"retro/internal/history"
	"retro/internal/lesson"
	"retro/internal/store"
)

const (
	day = 24 * time.Hour
	// unanalysedGrace is how many times longer a log with unread signals is kept.
	unanalysedGrace = 3
	proposalLife    = 30 * day
)

// Sweep removes the logs that retention no longer covers, in every project by
// that project's settings, and keeps a digest of each.
func (s *Service) Sweep(ctx context.Context) error {
	old, err := s.store.LogsUnchangedSince(s.now().Add(-day)) // the shortest retention
	if err != nil || len(old) == 0 {
		return err
	}
	unlock, err := s.store.LockHistory(0)
	if err != nil {
		return nil // another sweep or an import is at work, and there will be a next time
	}
	defer unlock()
	sw, err := s.newSweep()
	if err != nil {
		return err
	}
	for _, log := range old {
		if ctx.Err() != nil {
			break
		}
		err = errors.Join(err, sw.consider(log))
	}
	return errors.Join(err, s.store.DropLeftovers(s.now().Add(-proposalLife)))
}

type sweep struct {
	*Service
	waiting  map[store.ID]bool
	analysed map[store.ID]progress
	policies map[string]policy // by project
}

type policy struct {
	config.Settings
	shelf *lesson.Shelf
}

func (s *Service) newSweep() (sw sweep, err error) {
	sw = sweep{Service: s, waiting: map[store.ID]bool{}, policies: map[string]policy{}}
	q, err := s.queue("")
	if err != nil {
		return sw, err
	}
	waiting, err := q.Waiting()
	for _, w := range waiting {
		sw.waiting[w.ID] = true
	}
	if err == nil {
		sw.analysed, err = s.analysed()
	}
	return sw, err
}

// policy of a session with no project is the person's own settings, and the lessons here.
func (sw sweep) policy(root string) policy {
	p, known := sw.policies[root]
	if !known {
		if p.Settings = sw.config.Load(root); root == "" {
			p.shelf = lesson.Open(sw.root, sw.settings().Dir)
		} else {
			p.shelf = lesson.Open(root, p.Dir)
		}
		sw.policies[root] = p
	}
	return p
}

func (sw sweep) consider(log store.Log) error {
	if sw.waiting[log.ID] {
		return nil
	}
	info := sw.store.Info(log.ID)
	p := sw.policy(info.Project)
	days := sw.now().Sub(log.Written).Hours() / 24
	// A settings file that cannot be read may be the one that says to keep them.
	if p.KeepSessions || len(p.Problems) > 0 || days <= float64(p.RetentionDays) || p.shelf.Cites(string(log.ID)) {
		return nil
	}
	steps, err := sw.store.Steps(log.ID)
	if err != nil {
		return err
	}
	if days <= float64(unanalysedGrace*p.RetentionDays) && history.Summarise(log.ID, steps, sw.analysed[log.ID].upto).Signals > 0 {
		return nil
	}
	return sw.History().Retire(log, steps)
}
