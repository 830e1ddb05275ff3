package place

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/textfile"
)

// maxTraces bounds how many sessions are looked up for each kind of trace.
const maxTraces = 100

// A trace is a logged session that points to a folder. Traces are all there is
// to go by for a project whose identity was never taken, as in release 0.1.
type trace struct {
	name     string    // of the session's project
	recorded time.Time // when the session's file was last written
	lessons  string    // the folder of the lesson that cites it; "" if its transcript is filed under this folder
}

// A filer is a host that keeps a project's sessions in a folder named after its path.
type filer interface{ ProjectDir(root string) string }

func (f Finder) tracesIn(root, checkout string) (traces []trace) {
	add := func(ids []store.ID, lessons string) {
		for _, id := range ids[:min(len(ids), maxTraces)] {
			files := f.Store.Session(id)
			if info, err := files.StoredInfo(); err == nil && info.Project != "" {
				traces = append(traces, trace{info.Project, files.InfoWritten(), lessons})
			}
		}
	}
	if lessons, err := project.Inside(checkout, f.Config.Load(checkout, root).Dir); err == nil {
		add(citedIn(lessons), lessons)
	}
	add(sessionsIn(f.filedUnder(root)), "")
	return traces
}

func (f Finder) filedUnder(root string) string {
	if host, ok := f.Config.Folders.(filer); ok {
		return host.ProjectDir(root)
	}
	return ""
}

// adopt returns the project for a folder whose identity is new. That is one from
// elsewhere if the traces show that it moved here. If they show only that the
// person filed another's transcripts under this folder, the two share their history.
func (f Finder) adopt(r *store.Registry, root string, traces []trace) *store.Known {
	own := r.NameOf(root)
	isUsed := r.At(root) != nil || !f.Store.Assuming(*r).Project(root).ApprovedAt().IsZero() ||
		slices.ContainsFunc(traces, func(t trace) bool { return t.name == own && t.lessons != "" })
	traces = slices.DeleteFunc(traces, func(t trace) bool {
		old := r.RootOf(t.name)
		stillThere := !project.IsGone(old) && !project.Born(old).After(t.recorded)
		return old == root || stillThere || t.lessons == "" && f.wasFiledUnder(*r, old, root)
	})
	for _, t := range traces {
		if !isUsed && f.showsMove(*r, t, root) {
			k := listed(r, r.RootOf(t.name))
			f.move(*r, k, root)
			return k
		}
	}
	k := listed(r, root)
	for _, t := range traces {
		if old := r.RootOf(t.name); t.lessons == "" && project.IsGone(old) {
			share(*r, k, listed(r, old))
		}
	}
	return k
}

// wasFiledUnder reports whether the host itself may have put the transcripts of the project at old in root's folder.
func (f Finder) wasFiledUnder(r store.Registry, old, root string) bool {
	paths := []string{old}
	if k := r.At(old); k != nil {
		for _, former := range k.Former {
			paths = append(paths, former.Root)
		}
	}
	return slices.ContainsFunc(paths, func(path string) bool { return f.filedUnder(path) == f.filedUnder(root) })
}

// showsMove reports whether the folder at root is the one in which a trace's
// session ran. A copy or a clone has the same lessons, but it is younger than
// the session, or got its lessons after they were approved.
func (f Finder) showsMove(r store.Registry, t trace, root string) bool {
	if k := r.Named(t.name); k != nil && k.Identity.Folder != "" {
		return false // its identity is known, and is another
	}
	if born := project.Born(root); born.IsZero() || born.After(t.recorded) {
		return false
	}
	approved := f.Store.Assuming(r).Project(r.RootOf(t.name)).ApprovedAt()
	return approved.IsZero() || !project.Born(t.lessons).After(approved)
}

// tookThePath reports whether what was approved under root's name is another
// folder's: this one is younger, and its lessons know none of those sessions.
func (f Finder) tookThePath(r store.Registry, root string, traces []trace) bool {
	name, approved := r.NameOf(root), f.Store.Assuming(r).Project(root).ApprovedAt()
	return !approved.IsZero() && project.Born(root).After(approved) &&
		!slices.ContainsFunc(traces, func(t trace) bool { return t.name == name && t.lessons != "" })
}

// Cited returns the roots of the projects whose sessions the lessons at root cite.
func (f Finder) Cited(root string) (roots []string) {
	registry, _ := f.Store.Registry() // without it each project is at its first path
	for _, t := range f.tracesIn(root, root) {
		if t.lessons != "" {
			roots = append(roots, registry.RootOf(t.name))
		}
	}
	return roots
}

// citedIn returns the sessions that the lesson files in dir name. The hook links
// no YAML, and a word that is no session's id leads nowhere.
func citedIn(dir string) (ids []store.ID) {
	folders, _ := os.ReadDir(dir) // most projects have none
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(dir, folder.Name()))
		for _, file := range files {
			text, _ := textfile.Read(filepath.Join(dir, folder.Name(), file.Name()))
			for _, after := range strings.Split(string(text), "session:")[1:] {
				word := strings.TrimLeft(after, ` "'`)
				if end := strings.IndexAny(word, " \"',}\r\n"); end >= 0 {
					word = word[:end]
				}
				if id, err := store.ParseID(word); err == nil && !slices.Contains(ids, id) {
					ids = append(ids, id)
				}
			}
		}
	}
	return ids
}

// sessionsIn returns the ids after which the files in dir are named.
func sessionsIn(dir string) (ids []store.ID) {
	files, _ := os.ReadDir(dir) // there may have been no session yet
	for _, file := range files {
		if id, err := store.ParseID(strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))); err == nil && !file.IsDir() {
			ids = append(ids, id)
		}
	}
	return ids
}
