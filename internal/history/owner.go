package history

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/project"
	"retro/internal/store"
)

// owners finds the project of a stored session that the data folder does not know.
type owners struct {
	registry store.Registry
	root     string            // the project that is being asked about
	places   []string          // in which a folder that is gone was root's
	roots    map[string]string // by a session's folder
}

func (h History) owners(root string) owners {
	registry, _ := h.Store.Registry() // without it each project is at its first path
	o := owners{registry: registry, root: root, places: project.Worktrees(root), roots: map[string]string{}}
	if project.IsGone(root) {
		o.places = append(o.places, root)
	}
	return o
}

// of returns the root of a session's project, or "".
func (o owners) of(s stored) string {
	own := projectDir(s.host, o.root)
	isFiledHere := own != "" && filepath.Dir(s.file()) == own
	if s.Dir == "" {
		if isFiledHere {
			return o.root
		}
		return ""
	}
	if dir, root := o.afterMoves(s); root != "" {
		if project.IsGone(dir) {
			return root
		}
		return o.around(dir, "")
	}
	found := o.around(s.Dir, s.Owner)
	if isFiledHere && s.host.ArchiveDir(s.Dir) != own && project.IsGone(s.Dir) { // the person renamed the host's folder too
		return o.root
	}
	return found
}

// afterMoves returns where a session's folder is now and the project that took it there, if one did.
func (o owners) afterMoves(s stored) (dir, root string) {
	var best store.Former
	for _, k := range o.registry {
		for _, former := range k.Former {
			if project.IsWithin(s.Dir, former.Root) && wasAt(k, former, s.Began) && isLikelier(former, best, s.Began) {
				best, dir, root = former, k.Root+strings.TrimPrefix(s.Dir, former.Root), k.Root
			}
		}
	}
	return dir, root
}

// wasAt reports whether a former path was the project's at a time, and not that of the folder that has it now.
func wasAt(k *store.Known, former store.Former, at time.Time) bool {
	if project.IsGone(former.Root) || project.Identify(former.Root).Is(k.Identity) {
		return true
	}
	return at.Before(former.Until) && at.Before(project.Born(former.Root))
}

// isLikelier prefers the nearer folder, and of two projects that had one path, the first to leave it after a time.
func isLikelier(a, b store.Former, at time.Time) bool {
	if a.Root != b.Root {
		return len(a.Root) > len(b.Root)
	}
	return at.Before(a.Until) && (a.Until.Before(b.Until) || !at.Before(b.Until))
}

// around returns the project around dir. A folder that is gone can no longer say
// whose it was, so it is root's if it lay in one of root's worktrees, or in root
// when that is gone too.
func (o owners) around(dir, maker string) string {
	if found, ok := o.roots[dir]; ok {
		return found
	}
	found := project.Root(dir)
	if isGone(found) {
		found = project.Root(cmp.Or(maker, found))
		if slices.ContainsFunc(o.places, func(place string) bool { return isWithin(found, place) }) {
			found = o.root
		}
	}
	o.roots[dir] = found
	return found
}
