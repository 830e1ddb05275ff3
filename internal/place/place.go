// Package place finds which of the data folder's projects a folder is, also
// after a move. It writes nothing into a project and runs no git.
//
// A project is followed only where it is sure to be the same folder, because
// its approvals go with it. Anywhere else the person can have history shared.
package place

import (
	"cmp"
	"os"
	"slices"
	"time"

	"retro/internal/config"
	"retro/internal/project"
	"retro/internal/store"
)

// A Finder finds places in one data folder.
type Finder struct {
	Store  store.Store
	Config config.Source
	Now    time.Time
	Wait   time.Duration // the longest that a change waits for another process
}

// Found is a folder's project.
type Found struct {
	store.Place
	Store store.Store // as seen from there
	IsNew bool        // the saved registry does not say so yet
}

// Find returns the project of what [project.Around] gave, and writes nothing.
// After an error it is the one that the path names.
func (f Finder) Find(root, checkout string) (Found, error) {
	registry, err := f.Store.ReadRegistry()
	here, changed := f.locate(&registry, root, checkout)
	return Found{here, f.Store.Assuming(registry).At(here), changed}, err
}

// Register is Find, and saves what it learned. The result is good after an error too.
func (f Finder) Register(root, checkout string) (Found, error) {
	found, err := f.Find(root, checkout)
	if err != nil || !found.IsNew {
		return found, err
	}
	var here store.Place
	registry, err := f.Store.UpdateRegistry(f.Wait, func(r *store.Registry) { here, _ = f.locate(r, root, checkout) })
	if err != nil {
		return found, err
	}
	return Found{Place: here, Store: f.Store.Assuming(registry).At(here)}, nil
}

// Share makes the projects at two roots share their history, or with on false
// takes the second out of any sharing.
func (f Finder) Share(root, other string, on bool) error {
	_, err := f.Store.UpdateRegistry(f.Wait, func(r *store.Registry) {
		if on {
			share(*r, listed(r, root), listed(r, other))
		} else {
			unshare(*r, listed(r, other))
		}
	})
	return err
}

// Remove takes the project with a name out of the registry.
func (f Finder) Remove(name string) error {
	_, err := f.Store.UpdateRegistry(f.Wait, func(r *store.Registry) {
		if k := r.Named(name); k != nil {
			unshare(*r, k)
			*r = slices.DeleteFunc(*r, func(other *store.Known) bool { return other == k })
		}
	})
	return err
}

// locate brings the registry up to date with the folder at root.
func (f Finder) locate(r *store.Registry, root, checkout string) (here store.Place, changed bool) {
	if project.IsGone(root) {
		if moved := lastToLeave(*r, root); moved != nil && r.At(root) == nil {
			root, checkout = moved.Root, moved.Root
		}
		return store.Place{Name: r.NameOf(root), Root: root, Checkout: checkout}, false
	}
	id := project.Identify(root)
	k := r.At(root)
	if k == nil || !k.Identity.Is(id) && id.Folder != "" {
		k, changed = f.settle(r, root, checkout, id), true
	}
	if id.Folder != "" {
		id.Repo = cmp.Or(id.Repo, k.Identity.Repo) // so that the next repository here is known for another
		changed = changed || k.Identity != id
		k.Identity = id
	}
	return store.Place{Name: k.Name, Root: root, Checkout: checkout}, changed
}

// settle decides which project a folder is that the registry does not have at root, and puts it there.
func (f Finder) settle(r *store.Registry, root, checkout string, id project.Identity) *store.Known {
	if k := r.Find(func(k *store.Known) bool { return k.Identity.Is(id) && !hasTwin(k, root) }); k != nil {
		f.move(*r, k, root)
		return k
	}
	traces := f.tracesIn(root, checkout)
	if k := r.At(root); k != nil && k.Identity.IsNot(id) || f.tookThePath(*r, root, traces) {
		f.displace(*r, listed(r, root))
	}
	return f.adopt(r, root, traces)
}

// hasTwin reports whether the project is still in its place, and root is a
// snapshot of its file system, which repeats every identity.
func hasTwin(k *store.Known, root string) bool {
	there, err := os.Stat(k.Root)
	here, _ := os.Stat(root)
	return err == nil && !os.SameFile(there, here) && project.Identify(k.Root).Is(k.Identity)
}

// move puts a project at root, in place of any other.
func (f Finder) move(r store.Registry, k *store.Known, root string) {
	if other := r.At(root); other != nil {
		f.displace(r, other)
	}
	k.Former = slices.DeleteFunc(k.Former, func(former store.Former) bool { return former.Root == root || former.Root == k.Root })
	k.Former = append(k.Former, store.Former{Root: k.Root, Until: f.Now})
	k.Root = root
}

// displace gives a project whose path another has taken a root by which it can
// be shown and asked for, until it turns up again.
func (f Finder) displace(r store.Registry, k *store.Known) {
	const suffix = " (earlier)"
	label := k.Root + suffix
	for r.At(label) != nil || !project.IsGone(label) {
		label += suffix
	}
	f.move(r, k, label)
}

// listed returns the project at root, and adds it to the registry if it is not there.
func listed(r *store.Registry, root string) *store.Known {
	k := r.At(root)
	if k == nil {
		k = &store.Known{Name: r.NameOf(root), Root: root}
		*r = append(*r, k)
	}
	return k
}

// lastToLeave returns the project that was most lately at root and is elsewhere now, or nil.
func lastToLeave(r store.Registry, root string) (last *store.Known) {
	var until time.Time
	for _, k := range r {
		for _, former := range k.Former {
			if former.Root == root && !former.Until.Before(until) {
				last, until = k, former.Until
			}
		}
	}
	return last
}

// A group is named after one of its members.
func share(r store.Registry, a, b *store.Known) {
	a.Group = cmp.Or(a.Group, a.Name)
	for _, k := range append(r.Sharing(b.Name), b) {
		k.Group = a.Group
	}
}

func unshare(r store.Registry, k *store.Known) {
	rest := r.Sharing(k.Name)
	for _, other := range rest {
		other.Group = rest[0].Name
	}
	k.Group = ""
}
