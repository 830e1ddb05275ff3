package memory

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
)

func (s *snapshot) planRevert(c *change) error {
	r := s.history.undoable(c.Name)
	if r == nil {
		return fmt.Errorf("retro has applied no change to %q that is left to revert: list_memories gives the history", excerpt(c.Name, maxName))
	}
	if err := s.checkUntouched(c, r); err != nil {
		return err
	}
	c.undoes, c.after = r, r.Before
	if c.before != nil && c.after != nil {
		c.after = &version{Data: r.Before.Data, Mode: c.before.Mode} // a chmod since is not retro's to undo
	}

	loaded := c.mustLoad
	c.mustLoad = nil // a revert is allowed even if the index is then too long
	complete := s.undoEdits(c, r)
	switch {
	case c.after == nil && !complete:
		s.removeEntries(c) // its line was reworded, and would be left pointing at nothing
	case c.after == nil:
		s.warnOfLinks(c)
	case !complete:
		c.warnf("its line in MEMORY.md was edited since, and stays as it is")
	}
	if pushed := s.index.missing(loaded); len(pushed) > 0 {
		c.warnf("this pushes %q past the limit of MEMORY.md", excerpt(pushed[0].text, 60))
	}
	if indexRefs := s.indexRefs()[c.Name]; c.after != nil && len(indexRefs) > 0 && !s.anyLoads(indexRefs, s.index.usage().loaded) {
		c.warnf("its line in MEMORY.md is past the limit, so no session sees it")
	}
	if r.OwnIndex && s.index.String() == "" {
		s.hasIndex = false
	}
	return nil
}

// checkUntouched refuses to undo r over what someone wrote since, because no
// journal holds that.
func (s *snapshot) checkUntouched(c *change, r *record) error {
	if s.memories[c.Name] == nil {
		if r.After != "" {
			return fmt.Errorf("%q was removed after retro's last change to it, so there is nothing to revert: propose it as new", c.Name)
		}
		return s.checkInside(c.Name)
	}
	n, err := s.changeable(c.Name)
	switch {
	case err != nil:
		return err
	case n.file.sum() == r.After:
		return nil
	case n.contentSum() == r.ContentSum:
		c.warnf("its frontmatter was rewritten since retro's change, and that is undone too")
		return nil
	}
	return fmt.Errorf("%q was edited after retro's last change to it, and a revert would lose that: use strengthen or delete", c.Name)
}

// checkInside refuses to restore a memory to a subfolder that has become a link.
func (s *snapshot) checkInside(name string) error {
	root, _ := filepath.EvalSymlinks(s.Dir)
	for dir := path.Dir(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(s.path(dir)); err == nil && resolved != filepath.Join(root, dir) {
			return fmt.Errorf("%s is now a symbolic link, and retro changes no memory outside the folder: make it a folder again", s.path(dir))
		}
	}
	return nil
}

// undoEdits reverses r's edits to the index, and reports whether it could
// reverse them all.
func (s *snapshot) undoEdits(c *change, r *record) bool {
	// If someone has given the memory a line again, the removed one stays out.
	relisted := slices.ContainsFunc(s.indexRefs()[c.Name], func(p indexRef) bool { return p.role == roleEntry })
	complete := true
	for _, e := range slices.Backward(r.Edits) {
		if e.New == "" {
			if !relisted {
				c.edits = append(c.edits, s.index.restore(e, s.formerPosition(e)))
			}
		} else if done, ok := s.index.undo(e); ok {
			c.edits = append(c.edits, done)
		} else {
			complete = false
		}
	}
	return complete
}

// formerPosition returns where the line that e removed belongs now. Its neighbors
// may have been deleted and restored in any order, so it works out the index
// as it would be with every deletion undone, last first, and looks there.
func (s *snapshot) formerPosition(e edit) int {
	if at := s.index.betweenNeighbors(e); at >= 0 {
		return at
	}
	var removals []edit
	for _, r := range s.history.records {
		if r.Action == ActionDelete {
			removals = append(removals, r.Edits...)
		}
	}

	undeleted := &index{lines: slices.Clone(s.index.lines)}
	restored := map[rawString]*line{}
	for _, removal := range removals {
		if at := undeleted.find(removal.Old, removal.At); at >= 0 && restored[removal.Old] == nil {
			restored[removal.Old] = undeleted.lines[at]
			undeleted.lines = slices.Delete(undeleted.lines, at, at+1)
		}
	}
	for _, removal := range slices.Backward(removals) {
		if undeleted.find(removal.Old, removal.At) < 0 {
			undeleted.lines = slices.Insert(undeleted.lines, undeleted.restorePosition(removal), cmp.Or(restored[removal.Old], &line{text: string(removal.Old)}))
		}
	}

	for above := undeleted.find(e.Old, e.At) - 1; above >= 0; above-- {
		if at := slices.Index(s.index.lines, undeleted.lines[above]); at >= 0 {
			return at + 1
		}
	}
	return 0
}
