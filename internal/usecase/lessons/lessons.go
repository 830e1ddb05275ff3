// Package lessons records, lists and decides on a project's lessons, and keeps
// what the hook knows of them in step.
package lessons

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"retro/internal/digest"
	"retro/internal/lesson"
	"retro/internal/rule"
	"retro/internal/store"
	"retro/internal/workspace"
)

// Read returns the checkout's lessons and the person's own, with all that this
// machine knows of them, and writes nothing.
func Read(ws workspace.Workspace, digests []digest.Digest) *lesson.Set {
	here, users := readScope(ws.Project(), checkout(ws), ws.Settings.Dir), readScope(ws.Store.User(), ws.Store.UserLessonsDir(), "")
	set := lesson.NewSet(here.dir, here.seen, lesson.NewSessions(digests))
	set.Approvals, set.HalfLife, set.Now = here.approvals, ws.Settings.HalfLife, ws.Now()
	set.Elsewhere = sync.OnceValue(func() []*lesson.Dir { return openOthers(ws, here.seen.Worktrees) })
	set.AddUser(users.dir, users.seen, users.approvals, sync.OnceValue(func() *lesson.Sessions { return sessionsEverywhere(ws, digests) }))
	set.Problems = slices.Concat(here.problems, users.problems, duplicates(set), stranded(ws, here.dir))
	return set
}

// A scope is what is stored of a project's lessons, or of the person's own.
type scope struct {
	dir       *lesson.Dir
	seen      store.Seen
	approvals lesson.Approvals
	problems  []string
}

func readScope(files store.Project, root, dir string) scope {
	seen, seenErr := files.Seen()
	approvals, approvalsErr := files.Approvals()
	s := scope{dir: lesson.Open(root, dir), seen: seen, approvals: approvals}
	for _, broken := range s.dir.Broken {
		s.problems = append(s.problems, broken.String())
	}
	for _, l := range s.dir.Lessons {
		if l.Fault != nil && l.Status != lesson.Rejected {
			s.problems = append(s.problems, fmt.Sprintf("A part of %s is ignored: %v", l.Path(), l.Fault))
		}
	}
	if approvalsErr != nil {
		s.problems = append(s.problems, fmt.Sprintf("The approvals cannot be read (%v), so accepted lessons need approving again", approvalsErr))
	}
	if seenErr != nil {
		s.problems = append(s.problems, fmt.Sprintf("What this machine has seen of the lessons cannot be read (%v), so it is counted again from the logs", seenErr))
	}
	return s
}

// duplicates names each lesson that is about the same failure as another.
func duplicates(set *lesson.Set) (problems []string) {
	for _, l := range set.Lessons {
		// A team's lesson is not at fault for what one person also keeps.
		if original := set.DuplicateOf(l); original != nil && original.Summary().Scope != rule.UserScope {
			problems = append(problems, fmt.Sprintf("Lesson %s is a duplicate of %s, which has the same signature and takes precedence: reject %s, or delete %s",
				l.ID, original.ID, l.ID, l.Path()))
		}
	}
	return problems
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

// update runs change with the lessons locked. Then it saves what this machine
// has seen, and gives the hook what the lessons now say.
func update(ws workspace.Workspace, digests []digest.Digest, change func(*lesson.Set) error) error {
	return locked(ws, func() error {
		source := sourceOf(ws) // before reading, so that an edit meanwhile leaves it stale
		set := Read(ws, digests)
		err := noteSwitches(ws, set) // first, since change may judge lessons by it
		if err == nil {
			err = change(set)
		}
		if err == nil {
			err = saveSeen(ws, set)
		}
		// After an error the set may hold changes that were never saved.
		if now := sourceOf(ws); err != nil || now.Stamp != source.Stamp {
			source, set = now, Read(ws, digests)
		}
		return errors.Join(err, publish(ws, set, source))
	})
}

func saveSeen(ws workspace.Workspace, set *lesson.Set) error {
	set.NoteCited()
	set.Seen.Worktrees = worktrees(ws, set.Seen.Worktrees)
	return errors.Join(ws.Project().SaveSeen(set.Seen), ws.Store.User().SaveSeen(set.User.Seen))
}

// Review brings the lessons up to date with the logs, and returns them. It writes nothing in the project.
func Review(ws workspace.Workspace, digests []digest.Digest) (reviewed *lesson.Set, err error) {
	err = update(ws, digests, func(set *lesson.Set) error {
		set.Review()
		set.Cap()
		reviewed = set
		return nil
	})
	return reviewed, err
}

// Sync brings what the hook knows in line with the logs and the lesson files,
// which git or a person may have changed. It writes nothing in the project, and
// nothing at all for one that has neither.
func Sync(ws workspace.Workspace) error {
	digests, digestsErr := ws.Digests()
	published, publishedErr := ws.Project().Summaries()
	err := errors.Join(digestsErr, publishedErr)
	if len(published) == 0 && len(digests) == 0 && len(Read(ws, nil).All()) == 0 && ws.Store.User().ApprovedAt().IsZero() {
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
