package history

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/host"
	"retro/internal/project"
	"retro/internal/store"
)

// A Scope says whose history is wanted.
type Scope struct {
	Root        string // the project
	All         bool   // every project
	Transcripts string // if set, read the transcripts under it, all as Root's, and not the host's
}

func (s Scope) covers(root string) bool { return root != "" && (s.All || root == s.Root) }

// A source is a transcript with the session and project that it belongs to.
type source struct {
	host.Stored
	id      store.ID
	project string
	before  time.Time // if set, only the steps before it are this session's
}

// earlierSuffix makes an id for the part of a session from before the hooks saw
// it. It cannot go into the session's own log, whose steps are numbered.
const earlierSuffix = "-earlier"

// sources finds the transcripts in scope.
func (h History) sources(scope Scope, survey *Survey) ([]source, error) {
	dir := h.Host.ArchiveDir("")
	if scope.Transcripts != "" {
		var err error
		if dir, err = filepath.Abs(scope.Transcripts); err == nil {
			_, err = os.Stat(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("--transcripts: %w", err)
		}
	}
	if dir == "" {
		return nil, nil
	}
	survey.Looked = append(survey.Looked, dir)
	found, skipped := h.Host.List(dir)
	own := h.Host.ArchiveDir(scope.Root)
	for _, skip := range skipped { // whose it is, only its place can say
		if scope.All || scope.Transcripts != "" || strings.HasPrefix(skip.File, own) || filepath.Clean(skip.File) == dir {
			survey.Skipped = append(survey.Skipped, skip)
		}
	}

	var sources []source
	projectOf := projectFinder(scope.Root)
	for _, t := range found {
		root := scope.Root
		if scope.Transcripts == "" && (t.Dir != "" || filepath.Dir(t.Files[0]) != own) {
			root = projectOf(t)
		}
		if !scope.covers(root) {
			survey.Elsewhere++
			continue
		}
		if id, err := store.ParseID(t.ID); err != nil {
			survey.Skipped = append(survey.Skipped, host.SkipFile(t.Files[0], fmt.Errorf("its name: %w", err)))
		} else {
			sources = append(sources, source{Stored: t, id: id, project: root})
		}
	}
	for _, s := range sources {
		if h.Store.Info(s.id).Resumed {
			s.id, s.before = s.id+earlierSuffix, h.Store.Started(s.id)
			if !s.before.IsZero() { // or else it was swept
				sources = append(sources, s)
			}
		}
	}
	return sources, nil
}

// projectFinder returns a function from a stored session to its project.
// A folder that is gone can no longer say whose it was, so it is root's if it
// lay in one of root's worktrees, or in root when that is gone too.
func projectFinder(root string) func(host.Stored) string {
	places := project.Worktrees(root)
	if isGone(root) {
		places = append(places, root)
	}
	known := map[string]string{"": ""}
	return func(s host.Stored) string {
		if found, ok := known[s.Dir]; ok {
			return found
		}
		found := project.Root(s.Dir)
		if isGone(found) {
			found = project.Root(cmp.Or(s.Owner, found))
			if slices.ContainsFunc(places, func(place string) bool { return isWithin(found, place) }) {
				found = root
			}
		}
		known[s.Dir] = found
		return found
	}
}

func isGone(dir string) bool {
	_, err := os.Stat(dir)
	return err != nil
}

func isWithin(dir, place string) bool {
	return dir == place || strings.HasPrefix(dir, place+string(filepath.Separator))
}
