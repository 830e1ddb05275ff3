// Package lessons records, lists and decides on a project's lessons, and keeps
// what the hook knows of them in step.
package lessons

import (
	"errors"
	"fmt"

	"retro/internal/digest"
	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/workspace"
)

// Read returns the lessons with this machine's approvals, and writes nothing.
func Read(ws workspace.Workspace, digests []digest.Digest) *lesson.Set {
	set := &lesson.Set{
		Dir: lesson.Open(ws.Root, ws.Settings.Dir), Sessions: lesson.NewSessions(digests),
		HalfLife: ws.Settings.HalfLife, Checkout: project.Checkout(ws.WorkDir), Now: ws.Now(),
	}
	for _, broken := range set.Broken {
		set.Problems = append(set.Problems, broken.String())
	}
	approvals, err := ws.Project().Approvals()
	if err != nil {
		set.Problems = append(set.Problems, fmt.Sprintf("The approvals cannot be read (%v), so accepted lessons need approving again", err))
	}
	set.Approvals = approvals
	return set
}

// locked runs job while no other server works on lessons.
func locked(ws workspace.Workspace, job func() error) error {
	unlock, err := ws.Store.Lock(store.LessonsLock, workspace.LockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return job()
}

// update runs change with the lessons locked, and then gives the hook what they now say.
func update(ws workspace.Workspace, digests []digest.Digest, change func(*lesson.Set) error) error {
	return locked(ws, func() error {
		set := Read(ws, digests)
		err := change(set)
		if err != nil {
			set = Read(ws, digests) // it may hold changes that were never saved
		}
		return errors.Join(err, publish(ws, set))
	})
}

// Review brings the lessons up to date with the logs, and returns them. One
// that cannot be saved is among the Problems, and stops nothing.
func Review(ws workspace.Workspace, digests []digest.Digest) (reviewed *lesson.Set, err error) {
	err = update(ws, digests, func(set *lesson.Set) error {
		set.Review()
		set.Cap()
		if err := saveAll(set); err != nil {
			set.Problems = append(set.Problems, err.Error())
		}
		reviewed = set
		return nil
	})
	return reviewed, err
}

func saveAll(set *lesson.Set) (err error) {
	for _, l := range set.Lessons {
		err = errors.Join(err, set.Save(l))
	}
	return err
}

// Sync brings what the hook knows in line with the logs and the lesson files,
// which git or a person may have changed. It writes nothing in the project, and
// nothing at all for one that has neither.
func Sync(ws workspace.Workspace) error {
	digests, digestsErr := ws.Digests()
	published, publishedErr := ws.Project().Summaries()
	err := errors.Join(digestsErr, publishedErr)
	if len(published) == 0 && len(digests) == 0 && len(lesson.Open(ws.Root, ws.Settings.Dir).Lessons) == 0 {
		return err
	}
	return errors.Join(err, update(ws, digests, func(*lesson.Set) error { return nil }))
}

// EndRetro counts a finished retro against the fixes that are still to be made.
func EndRetro(ws workspace.Workspace) error {
	return locked(ws, func() error {
		approvals, err := ws.Project().Approvals()
		if len(approvals) == 0 {
			return err
		}
		lesson.Approvals(approvals).EndRetro()
		return ws.Project().SaveApprovals(approvals)
	})
}
