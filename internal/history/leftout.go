package history

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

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

// others is the sessions of the projects outside a scope, by root.
type others map[string]map[string]bool

func (o others) add(root, id string) {
	if o[root] == nil {
		o[root] = map[string]bool{}
	}
	o[root][id] = true
}

// Survey counts the project's transcripts that the data folder knows nothing of,
// and finds what is left out of its history. It lists every transcript.
func (h History) Survey(root string) (importable int, leftOut []LeftOut) {
	elsewhere := others{}
	sources, _ := h.sources(Scope{Root: root}, new(Coverage), elsewhere) // only a folder that was asked for can fail
	for _, s := range sources {
		if s.Dir != "" && s.info == (store.Info{}) && !h.Store.Session(s.id).HasLog() {
			importable++
		}
	}
	h.addLogged(elsewhere)
	return importable, h.leftOut(root, elsewhere)
}

// LeftOut finds what is left out of a project's history among the logs alone.
// It is quick, however many there are, unless it finds something.
func (h History) LeftOut(root string) []LeftOut {
	registry, _ := h.Store.Registry() // without it there is no project to name
	candidates := others{}
	for _, k := range registry {
		candidates[h.Store.Owner(k.Root)] = nil
	}
	if len(h.leftOut(root, candidates)) == 0 {
		return nil
	}
	logged := others{}
	h.addLogged(logged)
	return h.leftOut(root, logged)
}

// addLogged adds the sessions that have a log. One that cannot be read has no project to be counted for.
func (h History) addLogged(to others) {
	ids, _ := h.Store.Logs()
	for _, id := range ids {
		if info, err := h.Store.Session(id).Info(); err == nil {
			to.add(info.Project, string(id))
		}
	}
}

func (h History) leftOut(root string, candidates others) (found []LeftOut) {
	const most = 5
	registry, _ := h.Store.Registry()
	k := kin{root: root, registry: registry, lineage: project.Lineage(root)}
	k.cited = sync.OnceValue(func() []string { return place.Finder{Store: h.Store, Config: h.Config}.Cited(root) })
	for _, other := range slices.Sorted(maps.Keys(candidates)) {
		if other == "" || other == root {
			continue
		}
		if why := k.relation(other); why != "" {
			found = append(found, LeftOut{other, len(candidates[other]), why, "retro-mcp include " + quote(other)})
		}
	}
	slices.SortStableFunc(found, func(a, b LeftOut) int { return b.Sessions - a.Sessions })
	return found[:min(len(found), most)]
}

// kin tells which projects may be the one at root.
type kin struct {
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
	case isGone(other) && filepath.Dir(other) == filepath.Dir(k.root) && (known == nil || known.Identity.Folder == ""):
		return "it is gone, and this folder may be its new name"
	}
	return ""
}

// quote writes a path as one word for a shell.
func quote(path string) string {
	if !strings.ContainsAny(path, " \t\n!\"#$&'()*;<>?[\\]^`{|}~") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// Knows reports whether there is any session of the project at root.
func (h History) Knows(root string) bool {
	h.Store = h.Store.At(store.Place{})
	elsewhere := others{}
	sources, _ := h.sources(Scope{Root: root}, new(Coverage), elsewhere)
	h.addLogged(elsewhere)
	registry, _ := h.Store.Registry()
	return len(sources) > 0 || len(elsewhere[root]) > 0 || registry.At(root) != nil
}
