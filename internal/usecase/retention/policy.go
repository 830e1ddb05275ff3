package retention

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"retro/internal/config"
	"retro/internal/lesson"
	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/textfile"
	"retro/internal/usecase/lessons"
)

// A policy is what protects one project's logs.
type policy struct {
	store.Protection
	unknown  bool // so every log is kept
	branches func() (branches, error)
	// lessons also covers the evidence that only this machine has. Both are slow, so they are asked last.
	lessons func() (cites func(session string) bool, err error)
	err     error
}

func (p *policy) keeps(id store.ID, days float64) bool {
	return p.unknown || p.Keep || days <= float64(p.Days) || p.cites(id)
}

func (p *policy) cites(id store.ID) bool {
	_, found := slices.BinarySearch(p.Cited, id)
	return found
}

// policy returns a project's policy. That of the sessions with no project is the person's own settings.
//
// This process's variables are in force only where the project's own server had
// the same. Any other, its or the project's, can only keep a log longer.
func (sw *sweep) policy(ctx context.Context, root string) *policy {
	if p := sw.policies[root]; p != nil {
		return p
	}
	p := &policy{branches: func() (branches, error) { return branches{}, nil }}
	sw.policies[root] = p
	process := sw.ws.Config.Load()
	ours := variablesOf(process)
	var theirs variables
	if root != "" {
		theirs, p.err = sw.ws.Store.Project(root).Variables()
	}
	p.unknown = p.err != nil || len(process.Problems) > 0
	source := sw.ws.Config.WithVariables(ours.sharedWith(theirs))
	if root == "" {
		own := source.Load()
		p.Keep, p.Days = own.KeepSessions, own.RetentionDays
	} else {
		sw.learn(ctx, p, root, source, []string{ours[dirKey], theirs[dirKey]})
	}
	p.Keep, p.Days = p.Keep || ours.keep() || theirs.keep(), max(p.Days, ours.days(), theirs.days())
	return p
}

// learn fills in p from the project's folder and from what was last seen there, and saves what is new.
// Lessons may also be in otherDirs.
func (sw *sweep) learn(ctx context.Context, p *policy, root string, source config.Source, otherDirs []string) {
	p.lessons = sync.OnceValues(func() (func(string) bool, error) {
		ws := sw.ws
		ws.Config = source
		ws = ws.At(root)
		ws.Store = ws.Store.At(store.Place{Name: sw.registry.NameOf(root), Root: root, Checkout: root})
		return lessons.Cited(ws)
	})
	files := sw.ws.Store.Project(root)
	saved, savedAt, err := files.Protection()
	isSaved := !savedAt.IsZero()
	// Work since then may have brought settings or lessons that were never seen.
	isCurrent := isSaved && !slices.ContainsFunc(sw.logs[root], func(log store.Log) bool { return !log.Written.Before(savedAt) })
	if err != nil && !errors.Is(err, store.ErrDamaged) { // a damaged one is as good as none, and is replaced
		p.unknown, p.err = true, err
		return
	}
	if !sw.isInPlace(root) {
		own := source.Load()
		p.Protection, p.unknown = saved, p.unknown || !isCurrent || saved.Branches
		p.Keep = p.Keep || own.KeepSessions
		if !saved.Filed {
			p.Days = max(p.Days, own.RetentionDays)
		}
		return
	}
	seen := sw.look(root, source, otherDirs)
	p.Protection, p.unknown = seen.over(saved), p.unknown || seen.unreadable || seen.broken && !isSaved
	p.branches = sync.OnceValues(func() (branches, error) { return readBranches(ctx, source, root, seen.closed) })
	switch {
	case p.unknown || len(sw.logs[root]) == 0 && !isSaved && len(p.Cited) == 0:
	case !isCurrent || p.Keep != saved.Keep || p.Days != saved.Days || p.Filed != saved.Filed || !slices.Equal(p.Cited, saved.Cited):
		p.Branches = hasBranches(ctx, root)
		p.err = files.SaveProtection(p.Protection)
	}
}

// isInPlace reports whether the folder at root is the project, and not another
// folder or the empty place of a disk that is not mounted.
func (sw *sweep) isInPlace(root string) bool {
	if project.IsGone(root) {
		return false
	}
	if k := sw.registry.At(root); k != nil && k.Identity.Folder != "" {
		return k.Identity.Is(project.Identify(root))
	}
	// Without an identity, a folder that is younger than every session cannot be theirs.
	born := project.Born(root)
	return len(sw.logs[root]) == 0 || slices.ContainsFunc(sw.logs[root], func(log store.Log) bool {
		return !born.After(sw.ws.Store.Session(log.ID).InfoWritten())
	})
}

// A sighting is what a project's checkouts hold today.
type sighting struct {
	store.Protection
	closed     map[string]bool // the file names of the lessons that are not open
	hasLessons bool
	partial    bool // a worktree is out of sight
	broken     bool // a lesson's file, which may have lost its evidence
	unreadable bool // a folder or a file that may protect any log
}

// look reads the settings and the lessons of the project's root and of each of its worktrees.
func (sw *sweep) look(root string, source config.Source, otherDirs []string) sighting {
	seen := sighting{closed: map[string]bool{}}
	citable := slices.Concat(sw.logs[root], sw.logs[""])
	for _, other := range sw.registry.Sharing(sw.registry.NameOf(root)) {
		citable = append(citable, sw.logs[other.Root]...)
	}
	for _, checkout := range append(project.Worktrees(root), root) {
		if project.IsGone(checkout) {
			seen.partial = true
			continue
		}
		settings := source.Load(checkout, root)
		// A bare repository has no files, and must not add the default to what its worktrees say.
		if settings.File != "" && !seen.Filed {
			seen.Days = 0
		}
		if settings.File != "" || !seen.Filed {
			seen.Days = max(seen.Days, settings.RetentionDays)
		}
		seen.Keep, seen.Filed = seen.Keep || settings.KeepSessions, seen.Filed || settings.File != ""
		seen.unreadable = seen.unreadable || len(settings.Problems) > 0
		seen.addLessons(checkout, settings.Dir, citable)
		for _, dir := range otherDirs {
			if dir != "" && dir != settings.Dir { // it may not be the project's, so it withdraws nothing
				other := sighting{closed: map[string]bool{}}
				other.addLessons(checkout, dir, citable)
				seen.Cited = append(seen.Cited, other.Cited...)
				seen.broken, seen.unreadable = seen.broken || other.broken, seen.unreadable || other.unreadable
			}
		}
	}
	return seen
}

func (s *sighting) addLessons(checkout, dir string, citable []store.Log) {
	files := lesson.Open(checkout, dir)
	s.hasLessons = s.hasLessons || len(files.Lessons) > 0
	for _, l := range files.Lessons {
		if !l.Status.IsOpen() {
			s.closed[filepath.Base(l.Path())] = true
		}
	}
	for _, b := range files.Broken {
		_, isFault := errors.AsType[*fs.PathError](b.Err)
		s.broken = true
		s.unreadable = s.unreadable || isFault || errors.Is(b.Err, textfile.ErrNotRegular) || filepath.Ext(b.Path) == ""
	}
	for _, log := range citable {
		if files.Cites(string(log.ID)) {
			s.Cited = append(s.Cited, log.ID)
		}
	}
}

// over returns the protection in force, given the one that was saved. Files
// that are missing withdraw nothing, since another branch may have them.
func (s sighting) over(saved store.Protection) store.Protection {
	p := s.Protection
	if saved.Filed && (!s.Filed || s.partial) {
		p.Keep, p.Days, p.Filed = p.Keep || saved.Keep, max(p.Days, saved.Days), true
	}
	if !s.hasLessons || s.partial || s.broken {
		p.Cited = slices.Concat(p.Cited, saved.Cited)
	}
	p.Cited = slices.Compact(slices.Sorted(slices.Values(p.Cited)))
	return p
}
