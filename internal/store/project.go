package store

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"retro/internal/session"
)

const (
	lastRetroFile = "last-retro.txt"
	lastNudgeFile = "last-batch-nudge.txt"
	stampsDir     = "projects"
	lessonsDir    = "lessons"
)

// A Project is what this machine keeps about one project, besides its sessions.
type Project struct {
	Root  string
	name  string
	key   string // under which its files are kept
	store Store
}

// Project returns the files of the project at root.
func (s Store) Project(root string) Project {
	name := s.nameOf(root)
	return Project{root, name, key(name), s}
}

// User returns the files about the lessons that act in all of the person's projects.
func (s Store) User() Project { return Project{key: "user", store: s} }

// UserLessonsDir holds those lessons themselves, as a project's .retro does.
func (s Store) UserLessonsDir() string { return s.path("user") }

// projectsWithLessons returns all that have files about lessons, User too. They have no Root.
func (s Store) projectsWithLessons() (projects []Project, err error) {
	keys, err := names(s.path(lessonsDir))
	slices.Sort(keys)
	for _, key := range keys {
		if p := (Project{key: key, store: s}); isDir(p.lessonsPath("")) {
			projects = append(projects, p)
		}
	}
	return projects, err
}

// Name is the project's name in the Registry.
func (p Project) Name() string { return p.name }

func (p Project) stampsPath() string { return p.store.path(stampsDir, p.key+".json") }

func (p Project) lessonsPath(name string) string { return p.store.path(lessonsDir, p.key, name) }

func (p Project) cachePath(name, ext string) string {
	return p.store.path("cache", name+"-"+p.key+ext)
}

// Extent changes whenever other sessions come to count as the project's, so a cache must depend on it.
func (p Project) Extent() string {
	names := p.Root
	for _, k := range p.store.known().Sharing(p.name) {
		names += "\n" + p.store.rootOf(k.Name) + "\n" + k.Name
	}
	return key(names)
}

// ApprovedAt is when the project's approvals last changed, or the zero time.
func (p Project) ApprovedAt() time.Time { return modified(p.lessonsPath(approvalsFile)) }

// Stamps is when a project last had a retro and a nudge.
type Stamps struct {
	Retro   time.Time `json:"lastRetro,omitzero"`
	Nudge   time.Time `json:"lastNudge,omitzero"`
	Ignored int       `json:"ignored,omitempty"` // nudges since the last retro
}

// Stamps returns the project's stamps. In a folder where no project has any
// yet, the last retro of any project stands in.
func (p Project) Stamps() (stamps Stamps, err error) {
	found, err := readJSON(p.stampsPath(), &stamps)
	if !found && err == nil && !exists(p.store.path(stampsDir)) {
		stamps.Retro = readTime(p.store.path(lastRetroFile))
	}
	return stamps, err
}

// SaveStamps replaces the project's stamps. Hold the QueueLock.
func (p Project) SaveStamps(stamps Stamps) error {
	stamps.Retro, stamps.Nudge = stamp(stamps.Retro), stamp(stamps.Nudge)
	err := p.store.replaceJSON(p.stampsPath(), struct {
		Project string `json:"project"`
		Stamps
	}{p.name, stamps})
	switch {
	case err != nil:
		return err
	case stamps.Nudge.IsZero():
		return p.store.replace(p.store.path(lastRetroFile), session.FormatTime(stamps.Retro))
	}
	return p.store.replace(p.store.path(lastNudgeFile), session.FormatTime(stamps.Nudge))
}

// LastNudge is when any project was last nudged.
func (s Store) LastNudge() time.Time { return readTime(s.path(lastNudgeFile)) }

// FlagUnanalysed notes that the project has had work since its last analysis.
func (p Project) FlagUnanalysed() error {
	_, err := p.store.create(p.lessonsPath("unanalysed.flag"), "")
	return err
}

// TakeUnanalysed takes that note away, and reports whether it was there.
func (p Project) TakeUnanalysed() (bool, error) {
	return p.store.remove(p.lessonsPath("unanalysed.flag"))
}

// WaitingCount returns what SaveWaitingCount kept, if neither ledger has
// changed since. Otherwise it returns the state to save a new count with.
func (p Project) WaitingCount() (n int, state string, ok bool) {
	state = p.Extent() + " " + strconv.FormatInt(p.store.Worthy().Size(), 10) + " " + strconv.FormatInt(p.store.Processed().Size(), 10) + " "
	saved, current := strings.CutPrefix(readHint(p.cachePath("waiting", ".txt")), state)
	n, err := strconv.Atoi(saved)
	return n, state, current && err == nil
}

// SaveWaitingCount caches how many of the project's sessions wait for a retro.
func (p Project) SaveWaitingCount(n int, state string) error {
	return p.store.replace(p.cachePath("waiting", ".txt"), state+strconv.Itoa(n))
}

// Cache returns what SaveCache kept, or nothing. Package cache gives it a format.
func (p Project) Cache(name string) []byte {
	data, _ := os.ReadFile(p.cachePath(name, ".bin")) // it can be worked out again
	return data
}

// SaveCache keeps something that was worked out from the project's logs.
func (p Project) SaveCache(name string, data []byte) error {
	return p.store.replace(p.cachePath(name, ".bin"), string(data))
}

// DropCaches removes what SaveCache kept under a name, for every project.
func (s Store) DropCaches(name string) error {
	return s.removeIn(s.path("cache"), func(file string) bool { return strings.HasPrefix(file, name+"-") })
}
