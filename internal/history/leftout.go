package history

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"retro/internal/place"
	"retro/internal/project"
	"retro/internal/store"
)

// LeftOut is another project whose sessions may be this one's, though retro cannot be sure.
type LeftOut struct {
	Project  string `json:"project"`
	Sessions int    `json:"sessions"`
	Why      string `json:"why"`
	Include  string `json:"include" jsonschema_description:"What the person can run in this project to count those sessions too; approvals are never shared"`
}

// From returns it with a command that can be run outside the project at root.
func (l LeftOut) From(root string) LeftOut {
	l.Include += " --project " + Quote(root)
	return l
}

// A census is the sessions of each project by its root, each with when its transcript last changed, if it has one.
type census map[string]map[string]time.Time

func (c census) add(root, id string, modified time.Time) {
	if c[root] == nil {
		c[root] = map[string]time.Time{}
	}
	c[root][id] = cmp.Or(c[root][id], modified)
}

// Survey counts the project's transcripts that the data folder knows nothing of,
// and finds what is left out of its history. It lists every transcript.
func (h History) Survey(root string) (importable int, leftOut []LeftOut) {
	all := census{}
	sources, _ := h.sources(Scope{Root: root}, new(Coverage), all) // only a folder that was asked for can fail
	for _, s := range sources {
		if !s.forgotten && s.Dir != "" && s.info == (store.Info{}) && !h.Store.Session(s.id).HasLog() {
			importable++
		}
	}
	h.addLogged(all)
	return importable, h.leftOut(root, all)
}

// LeftOut finds what is left out of a project's history among the logs alone.
// It is quick, however many there are, unless it finds something.
func (h History) LeftOut(root string) []LeftOut {
	registry, _ := h.Store.Registry() // without it there is no project to name
	candidates := census{}
	for _, k := range registry {
		candidates[h.Store.Owner(k.Root)] = nil
	}
	if len(h.leftOut(root, candidates)) == 0 {
		return nil
	}
	logged := census{}
	h.addLogged(logged)
	return h.leftOut(root, logged)
}

// addLogged adds the sessions that have a log. One that cannot be read has no project to be counted for.
func (h History) addLogged(to census) {
	ids, _ := h.Store.Logs()
	for _, id := range ids {
		if info, err := h.Store.Session(id).Info(); err == nil {
			to.add(info.Project, string(id), time.Time{})
		}
	}
}

func (h History) leftOut(root string, candidates census) (found []LeftOut) {
	const most = 5
	registry, _ := h.Store.Registry()
	k := kin{store: h.Store, census: candidates, root: root, registry: registry, lineage: project.Lineage(root)}
	k.cited = sync.OnceValue(func() []string { return place.Finder{Store: h.Store, Config: h.Config}.Cited(root) })
	for _, other := range slices.Sorted(maps.Keys(candidates)) {
		if other == "" || other == root {
			continue
		}
		if why := k.relation(other); why != "" {
			found = append(found, LeftOut{other, len(candidates[other]), why, "retro-mcp include " + Quote(other)})
		}
	}
	slices.SortStableFunc(found, func(a, b LeftOut) int { return b.Sessions - a.Sessions })
	return found[:min(len(found), most)]
}

// kin tells which projects may be the one at root.
type kin struct {
	store    store.Store
	census   census
	root     string
	registry store.Registry
	lineage  []string
	cited    func() []string
}

// relation says why the project at other may be root's, or is "".
func (k kin) relation(other string) string {
	known, lineage := k.registry.At(other), project.Lineage(other)
	sameName := other[strings.LastIndexAny(other, `/\`)+1:] == filepath.Base(k.root) // it may be another system's path
	switch {
	case known != nil && isGone(other) && slices.ContainsFunc(known.Former, func(f store.Former) bool { return f.Root == k.root }):
		return "another folder had this path before"
	case slices.ContainsFunc(lineage, func(trait string) bool { return slices.Contains(k.lineage, trait) }):
		return "it is a clone or a copy of the same repository"
	case sameName && isGone(other):
		return "it has the same name, and is in a container, on another machine or gone"
	case sameName && (lineage == nil || k.lineage == nil):
		return "it has the same name"
	case slices.Contains(k.cited(), other):
		return "the lessons here cite its sessions"
	case isGone(other) && filepath.Dir(other) == filepath.Dir(k.root) && (known == nil || known.Identity.Folder == "") && k.tookOverFrom(other):
		return "it is gone, and this folder may be its new name"
	}
	return ""
}

// tookOverFrom reports whether the folder was there before the last session at other, and had none of its own until then.
func (k kin) tookOverFrom(other string) bool {
	theirs := k.times(other)
	if len(theirs) == 0 {
		return false
	}
	last := slices.MaxFunc(theirs, time.Time.Compare)
	return !project.Born(k.root).After(last) && !slices.ContainsFunc(k.times(k.root), last.After)
}

// times returns roughly when each of a project's sessions ran.
func (k kin) times(root string) (times []time.Time) {
	for id, modified := range k.census[root] {
		if modified.IsZero() {
			modified = k.store.Session(store.ID(id)).InfoWritten()
		}
		times = append(times, modified)
	}
	return times
}

// Quote writes a path as one word for a shell.
func Quote(path string) string {
	if !strings.ContainsAny(path, " \t\n!\"#$&'()*;<>?[\\]^`{|}~") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Knows reports whether there is any session of the project at root.
func (h History) Knows(root string) bool {
	h.Store = h.Store.At(store.Place{})
	all := census{}
	sources, _ := h.sources(Scope{Root: root}, new(Coverage), all)
	h.addLogged(all)
	registry, _ := h.Store.Registry()
	return slices.ContainsFunc(sources, func(s source) bool { return !s.forgotten }) || len(all[root]) > 0 || registry.At(root) != nil
}
