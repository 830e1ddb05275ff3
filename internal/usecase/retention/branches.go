package retention

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"retro/internal/config"
	"retro/internal/gitinfo"
	"retro/internal/project"
	"retro/internal/store"
	"retro/internal/textfile"
)

// branches is what protects logs on the branches whose work is not in the checkout.
type branches struct {
	settings []config.Settings
	lessons  []string // the text of each open one
}

func (b branches) keep(days float64) bool {
	return slices.ContainsFunc(b.settings, func(s config.Settings) bool {
		return s.KeepSessions || len(s.Problems) > 0 || days <= float64(s.RetentionDays)
	})
}

func (b branches) cite(id store.ID) bool {
	return slices.ContainsFunc(b.lessons, func(text string) bool { return strings.Contains(text, string(id)) })
}

// hasBranches reports whether the project may have work that is not in its checkout.
func hasBranches(ctx context.Context, root string) bool {
	if !project.HasObjects(root) {
		return false
	}
	commits, err := gitinfo.Unmerged(ctx, root)
	return err != nil || len(commits) > 0
}

// readBranches asks git. It passes over the lessons that are closed in a checkout, given by file name.
func readBranches(ctx context.Context, source config.Source, root string, closed map[string]bool) (branches, error) {
	if !project.HasObjects(root) {
		return branches{}, nil
	}
	r := branchReader{source: source, root: root, closed: closed, read: map[string]string{}}
	commits, err := gitinfo.Unmerged(ctx, root)
	for i := 0; i < len(commits) && err == nil; i++ {
		err = r.add(ctx, commits[i])
	}
	if err != nil && !errors.Is(err, exec.ErrNotFound) { // without git, what was last seen must do
		return branches{}, fmt.Errorf("the logs of %s are kept, since its branches cannot be read: %w", root, err)
	}
	return r.branches, nil
}

type branchReader struct {
	branches
	source config.Source
	root   string
	closed map[string]bool
	read   map[string]string // by git's id: most branches have the same files
}

func (r *branchReader) add(ctx context.Context, commit string) error {
	files, err := gitinfo.Files(ctx, r.root, commit, config.FileName)
	if err != nil {
		return err
	}
	settings := r.source.Load()
	if id := files[config.FileName]; id != "" {
		text, err := r.text(ctx, id)
		if err != nil {
			return err
		}
		settings = r.source.With([]byte(text))
		r.settings = append(r.settings, settings)
	}
	if filepath.IsAbs(settings.Dir) {
		return nil // the lessons are on no branch
	}
	dir := filepath.ToSlash(settings.Dir)
	files, err = gitinfo.Files(ctx, r.root, commit, dir+"/lessons", dir+"/evidence")
	for name, id := range files {
		of := path.Base(name)
		if path.Ext(name) != ".md" { // further evidence lies in a folder named after its lesson
			of = path.Base(path.Dir(name)) + ".md"
		}
		_, done := r.read[id]
		if _, isOpen := files[dir+"/lessons/"+of]; done || !isOpen || r.closed[of] {
			continue
		}
		raw, err := r.text(ctx, id)
		if err != nil {
			return err
		}
		text, _ := textfile.Decode([]byte(raw))
		r.lessons = append(r.lessons, text)
	}
	return err
}

func (r *branchReader) text(ctx context.Context, id string) (text string, err error) {
	if _, done := r.read[id]; !done {
		r.read[id], err = gitinfo.Text(ctx, r.root, id)
	}
	return r.read[id], err
}
