package store

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/project"
	"retro/internal/rawjson"
	"retro/internal/session"
)

const registryFile = "projects.jsonl"

// serialMark joins a path to a number, to name a project whose path is already
// another's name. No clean path has it.
const serialMark = "//"

// A Registry says where each project is. The other files know a project by a
// name, which is its first path and never changes, so a move rewrites none of
// them. A project that is not listed is at the path that names it.
//
// A Store turns names into roots as it reads, and roots into names as it writes.
type Registry []*Known

// Known is a project in the Registry.
type Known struct {
	Name     string
	Root     string // where it was last seen
	Identity project.Identity
	Former   []Former
	Group    string // projects with the same one share their history, and nothing else
}

// Former is a path that a project has left.
type Former struct {
	Root  string
	Until time.Time // when that was noticed
}

// A Place is a project as one session or command finds it.
type Place struct {
	Name     string
	Root     string
	Checkout string // Root, or a linked worktree
}

// Find returns the first project that matches, or nil.
func (r Registry) Find(matches func(*Known) bool) *Known {
	if i := slices.IndexFunc(r, matches); i >= 0 {
		return r[i]
	}
	return nil
}

// Named returns the project with a name, or nil.
func (r Registry) Named(name string) *Known {
	return r.Find(func(k *Known) bool { return k.Name == name })
}

// At returns the project that was last seen at root, or nil.
func (r Registry) At(root string) *Known {
	return r.Find(func(k *Known) bool { return k.Root == root })
}

// NameOf returns the name of the project at root, or the one that it would get.
func (r Registry) NameOf(root string) string {
	if k := r.At(root); k != nil {
		return k.Name
	}
	name := root
	for n := 2; r.Named(name) != nil; n++ {
		name = root + serialMark + strconv.Itoa(n)
	}
	return name
}

// RootOf returns where the project with a name is.
func (r Registry) RootOf(name string) string {
	if k := r.Named(name); k != nil {
		return k.Root
	}
	if at := strings.LastIndex(name, serialMark); at > 0 {
		return name[:at]
	}
	return name
}

// Sharing returns the other projects with which the named one shares its history.
func (r Registry) Sharing(name string) (others Registry) {
	own := r.Named(name)
	for _, k := range r {
		if own != nil && own.Group != "" && k.Group == own.Group && k != own {
			others = append(others, k)
		}
	}
	return others
}

// Registry returns the projects, as they were when the store first needed them. Do not change them.
func (s Store) Registry() (Registry, error) { return s.registry() }

// At returns the store as seen from a place. The sessions of the projects that
// share its history are read as its own. From the zero Place none is shared.
func (s Store) At(here Place) Store {
	s.here = here
	return s
}

// Assuming returns the store with a registry that need not have been saved.
func (s Store) Assuming(r Registry) Store {
	s.registry = func() (Registry, error) { return r, nil }
	return s
}

// ReadRegistry reads the projects anew. It passes over a damaged line.
func (s Store) ReadRegistry() (r Registry, err error) {
	text, err := readFrom(s.path(registryFile), 0)
	for line := range strings.Lines(text) {
		k := new(Known)
		if _, err := rawjson.Fields(line, k.set); err == nil && k.Name != "" && k.Root != "" {
			r = append(r, k)
		}
	}
	return r, err
}

// UpdateRegistry changes the registry under a lock, in one write, and returns the result.
func (s Store) UpdateRegistry(wait time.Duration, change func(*Registry)) (Registry, error) {
	unlock, err := s.Lock(registryLock, wait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, err := s.ReadRegistry()
	if err != nil {
		return nil, err
	}
	before := r.text()
	change(&r)
	if r.text() == before { // another process was faster
		return r, nil
	}
	return r, s.replaceDurably(s.path(registryFile), r.text())
}

func (r Registry) text() string {
	var text strings.Builder
	for _, k := range r {
		text.WriteString(k.line())
	}
	return text.String()
}

func (k *Known) set(key string, v rawjson.Value) {
	switch key {
	case "project":
		k.Name = v.Text()
	case "root":
		k.Root = v.Text()
	case "folder":
		k.Identity.Folder = v.Text()
	case "repo":
		k.Identity.Repo = v.Text()
	case "group":
		k.Group = v.Text()
	case "former":
		v.Each(func(root string, until rawjson.Value) {
			k.Former = append(k.Former, Former{root, session.ParseTime(until.Text())})
		})
	}
}

func (k *Known) line() string {
	var o, former rawjson.Object
	o.Text("project", k.Name).Text("root", k.Root).Optional("folder", k.Identity.Folder).Optional("repo", k.Identity.Repo).Optional("group", k.Group)
	for _, f := range k.Former {
		former.Text(f.Root, session.FormatTime(f.Until))
	}
	if len(k.Former) > 0 {
		o.Raw("former", former.Value())
	}
	return string(o.Value()) + "\n"
}

// known is Registry for translating. If the file cannot be read, each project
// is taken to be at its first path, and whoever looks for a place reports it.
func (s Store) known() Registry {
	r, _ := s.registry()
	return r
}

func (s Store) nameOf(root string) string {
	if root == "" {
		return ""
	}
	if root == s.here.Root {
		return s.here.Name
	}
	return s.known().NameOf(root)
}

func (s Store) rootOf(name string) string {
	if name == "" {
		return ""
	}
	if name == s.here.Name || s.known().Sharing(s.here.Name).Named(name) != nil {
		return s.here.Root
	}
	return s.known().RootOf(name)
}

// translator is rootOf for a file of many lines, which name few projects.
func (s Store) translator() func(name string) string {
	roots := map[string]string{}
	return func(name string) string {
		if _, done := roots[name]; !done {
			roots[name] = s.rootOf(name)
		}
		return roots[name]
	}
}

// Owner returns the root of the project as whose history that of the project at root is read.
func (s Store) Owner(root string) string { return s.rootOf(s.nameOf(root)) }
