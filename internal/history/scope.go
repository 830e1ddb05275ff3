package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/digest"
	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/session"
	"retro/internal/store"
)

// A Scope says whose history is wanted.
type Scope struct {
	Root        string // the project
	All         bool   // every project
	Transcripts string // if set, read the transcripts under it, all as Root's, and not the hosts' own
}

func (s Scope) covers(root string) bool { return root != "" && (s.All || root == s.Root) }

// among returns those of the digests that are in scope.
func (s Scope) among(digests []digest.Digest) []digest.Digest {
	return slices.DeleteFunc(digests, func(d digest.Digest) bool { return !s.covers(d.Project) })
}

// A source is a transcript with the session and project that it belongs to.
type source struct {
	stored
	id      store.ID
	project string
	home    string // its own project, of which project may only share the history
	info    store.Info
	before  time.Time // if set, only the steps before it are this session's
	// forgotten is set if it is read only to keep its steps from its forks.
	forgotten bool
}

// own returns those of the transcript's steps that are this session's.
func (s source) own(steps []session.Step) []session.Step {
	return slices.DeleteFunc(steps, func(step session.Step) bool { return !s.before.IsZero() && !step.Time.Before(s.before) })
}

// earlierSuffix makes an id for the part of a session from before the hooks saw
// it. It cannot go into the session's own log, whose steps are numbered.
const earlierSuffix = "-earlier"

// sources finds the transcripts in scope, and adds every one that it meets to a census.
func (h History) sources(scope Scope, coverage *Coverage, all census) ([]source, error) {
	var dir string
	if scope.Transcripts != "" {
		var err error
		dir, err = filepath.Abs(scope.Transcripts)
		if err == nil {
			_, err = os.Stat(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("--transcripts: %w", err)
		}
	}
	found := h.archived(dir)
	coverage.Looked = append(coverage.Looked, found.dirs...)
	for _, s := range found.skipped { // whose it is, only its place can say
		if scope.All || dir != "" || strings.HasPrefix(s.File, projectDir(s.host, scope.Root)) || slices.Contains(found.dirs, filepath.Clean(s.File)) {
			coverage.Skipped = append(coverage.Skipped, s.Skip)
		}
	}

	forgotten, err := h.Store.Forgotten()
	if err != nil {
		return nil, fmt.Errorf("which sessions were forgotten is unknown: %w", err)
	}
	var sources []source
	owners := h.owners(scope.Root)
	for _, t := range found.sessions {
		s, err := h.source(t)
		switch {
		case scope.Transcripts != "":
			s.project, s.home = scope.Root, scope.Root
		case s.info.Project != "":
			s.project, s.home = s.info.Project, s.info.Project
		default:
			s.home = owners.of(t)
			s.project = h.Store.Owner(s.home)
		}
		if forgotten.Has(store.ID(t.ID)) {
			if scope.covers(s.project) {
				sources = append(sources, source{stored: t, forgotten: true})
			}
			continue
		}
		all.add(s.project, t.ID, t.Modified)
		switch {
		case s.project == "": // it names no folder, so no scope has it
		case !scope.covers(s.project):
			coverage.Elsewhere++
		case err != nil:
			coverage.Skipped = append(coverage.Skipped, host.SkipFile(t.file(), err))
		default:
			sources = append(sources, s)
		}
	}
	for _, s := range h.earlierParts(sources) {
		s.forgotten = forgotten.Has(s.id)
		sources = append(sources, s)
	}
	sortAroundForgotten(sources)
	return sources, nil
}

// earlierParts returns what the resumed sessions did before the hooks saw them.
func (h History) earlierParts(sources []source) (parts []source) {
	for _, s := range sources {
		if s.info.Resumed && s.info.Swept == 0 {
			s.id, s.before, s.info = s.id+earlierSuffix, h.Store.Session(s.id).Started(), store.Info{}
			if !s.before.IsZero() {
				parts = append(parts, s)
			}
		}
	}
	return parts
}

// source fails for a session whose Info cannot be read, which must not pass for a new one.
func (h History) source(s stored) (source, error) {
	id, err := store.ParseID(s.ID)
	if err != nil {
		return source{}, fmt.Errorf("its name: %w", err)
	}
	info, err := h.Store.Session(id).Info()
	if err != nil {
		return source{}, errors.New("retro's own file on it cannot be read: " + err.Error())
	}
	return source{stored: s, id: id, info: info}, nil
}

func isGone(dir string) bool { return project.IsGone(dir) }

func isWithin(dir, place string) bool { return project.IsWithin(dir, place) }
