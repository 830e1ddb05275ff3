// Package forget erases all that retro keeps of a session or a project, for
// good. It never changes the host's transcripts and memories, or a project's files.
//
// Sessions are marked first and erased after, so a run that was killed is finished by the next.
package forget

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"retro/internal/history"
	"retro/internal/project"
	"retro/internal/queue"
	"retro/internal/store"
	"retro/internal/usecase/lessons"
	"retro/internal/workspace"
)

// Erased says what was done, and what was not retro's to erase.
type Erased struct {
	Root     string   // the project, if it is known
	Sessions int      // how many had not been forgotten before
	Citing   []string // the lesson files that still name any of the sessions
	// Proposals are the files of changes to memory that stay, since it is unknown whether the session proposed them.
	Proposals []string
	// HasJournal is set if the project has changes to memory, whose text stays even if the session proposed them.
	HasJournal bool
	// SharedMemory is a memory folder whose proposals and journal stay, since another project uses it too.
	SharedMemory string
	// Earlier has the other projects that had Root's path before, and stay.
	Earlier []string
}

// Session erases one session, of any project.
func Session(ctx context.Context, ws workspace.Workspace, given string) (Erased, error) {
	id, err := store.ParseID(given)
	if err != nil {
		return Erased{}, fmt.Errorf("%w. To erase a project, use --project", err)
	}
	ws.Store = ws.Store.At(store.Place{})
	all, err := ws.History().Catalogue(ws.Root)
	if err != nil {
		return Erased{}, err
	}
	delete(all.Projects, queue.Prompts)
	root, known := all.Projects[id]
	if !known && !ws.Store.Session(id).IsForgotten() {
		return Erased{}, unknownSession(id, all)
	}
	j := job{ws: ws, all: all, root: root, ids: history.WithEarlier(id)}
	erased := Erased{Root: root, Sessions: j.countNew(), Citing: j.citing()}
	if err := j.run(ctx, func() error { return nil }); err != nil {
		return erased, err
	}
	memories := j.memories()
	erased.HasJournal = slices.ContainsFunc(memories, func(dir string) bool { return !project.IsGone(ws.Store.JournalDir(dir)) })
	erased.Proposals, err = ws.Store.Proposals().Anonymous(func(dir string) bool { return root == "" || slices.Contains(memories, dir) })
	if err != nil || root == "" || project.IsGone(root) {
		return erased, err
	}
	return erased, syncLessons(ws, root)
}

// memories returns the project's memory folders, also from before a move.
func (j job) memories() (dirs []string) {
	if j.root == "" {
		return nil
	}
	for _, root := range j.places() {
		dirs = append(dirs, j.memoriesOf(root)...)
	}
	return dirs
}

func unknownSession(id store.ID, all history.Catalogue) error {
	hint := "give its whole id, as scan --json and the report show it"
	for _, other := range slices.Sorted(maps.Keys(all.Projects)) {
		if len(id) >= 4 && strings.HasPrefix(strings.ToLower(string(other)), strings.ToLower(string(id))) {
			hint = "did you mean " + string(other) + "?"
			break
		}
	}
	return fmt.Errorf("there is no session %s, so nothing was erased: %s", id, hint)
}

// syncLessons prepares again what the hook is given from the project's logs.
func syncLessons(ws workspace.Workspace, root string) error {
	found, err := ws.Places().Find(root, root)
	if err != nil || found.Root != root || !found.Store.Project(root).HasFiles() {
		return err
	}
	ws = ws.At(root)
	ws.Store = found.Store
	return lessons.Sync(ws)
}

// A job erases some sessions of one project.
type job struct {
	ws    workspace.Workspace // which shares no project's history
	all   history.Catalogue
	root  string
	ids   []store.ID
	paths []string // whose mention goes too
}

func (j job) countNew() (n int) {
	for _, id := range j.ids {
		if _, exists := j.all.Projects[id]; exists && !j.ws.Store.Session(id).IsForgotten() && !history.IsEarlier(id) {
			n++
		}
	}
	return n
}

// run erases the sessions, and then calls finish with the locks still held.
func (j job) run(ctx context.Context, finish func() error) error {
	st := j.ws.Store
	for _, name := range [...]store.Lock{store.HistoryLock, store.LessonsLock} {
		unlock, err := st.Lock(name, workspace.LockWait)
		if err != nil {
			return fmt.Errorf("nothing was erased: %w", err)
		}
		defer unlock()
	}
	words := slices.Clone(j.paths)
	for _, id := range j.ids {
		words = append(words, string(id))
	}
	err := j.all.MarkForgotten(ctx, j.ids)
	if err == nil { // these need to know the sessions' project and chronicles, which their own files say
		err = errors.Join(j.eraseChronicles(), j.eraseNudges(), st.EraseMentions(words))
	}
	if err == nil {
		err = st.EraseForgotten(workspace.LockWait)
	}
	if err == nil {
		err = finish()
	}
	if err != nil {
		return fmt.Errorf("not all was erased, so run this again: %w", err)
	}
	return nil
}

// readers returns the roots of the projects that count the sessions as theirs.
func (j job) readers() []string {
	if j.root == "" {
		return nil
	}
	registry, _ := j.ws.Store.Registry() // without it none shares its history
	roots := []string{j.root}
	for _, other := range registry.Sharing(registry.NameOf(j.root)) {
		roots = append(roots, other.Root)
	}
	return roots
}

// eraseNudges removes the failure that a nudge would quote, which may be one of these sessions'.
func (j job) eraseNudges() (err error) {
	for _, root := range j.readers() {
		err = errors.Join(err, j.ws.Store.Project(root).SaveWorst(""))
	}
	return err
}
